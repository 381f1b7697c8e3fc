//! The deterministic clock of a game or simulation.
//!
//! It turns wall time into fixed ticks, warps time up to 10⁹×, and gives everything that draws one
//! [`PresentationInstant`], so that mixing up tick time and render time does not compile.
//!
//! ```
//! use std::time::Duration;
//! use tickwarp::prelude::*;
//!
//! let time = ManualSource::new(); // a game passes `InstantSource::new()`
//! let mut clock = SimulationClock::new(time.clone(), TickRate::HZ_60);
//! let mut x = Interpolated::new(0.0);
//!
//! time.advance(Duration::from_millis(75));
//! clock.advance(&mut step_fn(|step| x.set(step.now(), x.get(step.now()) + 1.0)));
//! assert_eq!(clock.tick().get(), 4);
//! assert_eq!(x.sample(clock.render_time()), 3.5);
//! ```
//!
//! Start with the [tutorial](manual::tutorial), which is part of the [`manual`]. The [`prelude`] has
//! the names that most programs need.
//!
//! | To | See |
//! |---|---|
//! | run a whole game, with a pause, warp, saves, a rewind and replays | `session` |
//! | share that game between machines | `lockstep` |
//! | run a frame, pause, warp, save | [`SimulationClock`], [`ClockBuilder`] |
//! | plug in an engine | [`TimeSource`], [`FixedStepper`], [`Presentation`] |
//! | draw between ticks | [`present`] |
//! | time gameplay | [`gameplay`], [`GameClock`] |
//! | take input, replay it, and seek in it | [`input`], [`replay`] |
//! | play with a server, or follow a song | [`sync`] |
//! | find a desync | [`testing`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `InstantSource`. Without it the crate is `no_std`, and needs `alloc`. |
//! | `session` (default) | The `session` and `lockstep` modules. It brings `serde`, postcard and xxhash. |
//! | `serde` | Saved forms for settings, timers, saves and recordings |
//! | `hecs` | The `hecs` module, for hecs 0.11 |
//! | `glam`, `glam033` | [`Interpolate`] for the vectors and quaternions of glam 0.34, or 0.33 |
//! | `mock` | mockall 0.15 mocks of the three traits, in [`testing`] |

#![cfg_attr(not(feature = "std"), no_std)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations, clippy::missing_errors_doc)]
// A session uses parts of the clock, the queue and the past that nothing else does.
#![cfg_attr(not(feature = "session"), allow(dead_code))]

extern crate alloc;

macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, E 4);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
    };
}

mod clock;
mod error;
pub mod gameplay;
#[cfg(feature = "hecs")]
pub mod hecs;
pub mod input;
#[cfg(feature = "session")]
pub mod lockstep;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod pacing;
pub mod prelude;
pub mod present;
pub mod replay;
#[cfg(feature = "session")]
pub mod session;
mod sim;
mod source;
pub mod sync;
pub mod testing;
mod time;

// The clock, its values and the traits that drive it have their home here. The rest have theirs in
// the modules above, and those that are named most are here too.
pub use clock::{ClockBuilder, ClockSave, ClockStatus, FramePlan, FrameReport, SimulationClock};
pub use error::Error;
#[doc(no_inline)]
pub use gameplay::Interval;
#[doc(no_inline)]
pub use input::QueueFull;
pub use pacing::FrameSmoother;
#[doc(no_inline)]
pub use prelude::*;
#[doc(no_inline)]
pub use replay::{Recorder, Recording, Replay};
pub use sim::{FixedStepper, GameClock, Step, StepFn, step_fn};
#[cfg(feature = "std")]
pub use source::InstantSource;
pub use source::{ManualSource, SourceFn, TimeSource, source_fn};
pub use time::{SimTime, Slew, Tick, TickRate, Ticks, TimeScale, UniqueStamp};
