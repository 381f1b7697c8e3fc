//! The names that most programs need: `use tickwarp::prelude::*;`.
//!
//! It can be imported beside the preludes of Bevy and macroquad. That is why it leaves out
//! [`Interval`](crate::Interval) and [`Error`](crate::Error), whose names those crates use too.

pub use crate::clock::{ClockBuilder, ClockSave, FrameReport, SimulationClock};
pub use crate::gameplay::{Cadence, Cooldown, GameTime, Lifetime, Scheduler, TimerId};
pub use crate::input::{Input, InputHandler, InputQueue};
pub use crate::present::{
    Angle, CueReader, Cues, Damped, History, Interpolate, Interpolated, Linear, Presentation,
    PresentationInstant, interpolate_fields, present_fn,
};
pub use crate::sim::{FixedStepper, GameClock, Step, step_fn};
#[cfg(feature = "std")]
pub use crate::source::InstantSource;
pub use crate::source::{ManualSource, TimeSource};
pub use crate::time::{SimTime, Tick, TickRate, Ticks, TimeScale, UniqueStamp};
