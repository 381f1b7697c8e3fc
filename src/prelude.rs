//! The names that most programs need: `use tickwarp::prelude::*;`.
//!
//! It can be imported beside the preludes of Bevy and macroquad. That is why it leaves out
//! [`Interval`](crate::Interval) and [`Error`](crate::Error), whose names those crates use too.

#[cfg(feature = "session")]
#[doc(no_inline)]
pub use crate::session::{Save, Session};
#[cfg(feature = "std")]
#[doc(no_inline)]
pub use crate::source::InstantSource;
#[doc(no_inline)]
pub use crate::{
    clock::{ClockBuilder, ClockSave, FrameReport, SimulationClock},
    gameplay::{Cadence, Cooldown, GameTime, Lifetime, Scheduler, TimerId},
    input::{Control, ControlQueue, Controls, Input, InputHandler, InputQueue},
    present::{
        Angle, CueReader, Cues, Damped, History, Interpolate, Interpolated, Linear, Presentation,
        PresentationInstant, interpolate_fields, present_fn,
    },
    sim::{FixedStepper, GameClock, Step, step_fn},
    source::{ManualSource, TimeSource},
    testing::check_determinism,
    time::{SimTime, Tick, TickRate, Ticks, TimeScale, UniqueStamp},
};
