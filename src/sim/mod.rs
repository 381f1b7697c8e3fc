//! The deterministic side. Nothing here may see wall or presentation time.

mod cooldown;
#[cfg(feature = "serde")]
pub(crate) mod format;
mod game_clock;
mod game_time;
mod input;
mod interval;
mod replay;
mod scheduler;
mod span;
mod step;
mod stepper;

pub use cooldown::Cooldown;
pub use game_clock::GameClock;
pub use game_time::GameTime;
pub use input::{Input, InputHandler};
pub use interval::Interval;
pub use replay::{Recorder, Recording, Replay};
pub use scheduler::{Scheduler, TimerId};
use span::{checked_period, progress, remaining};
pub use step::Step;
pub(crate) use stepper::offer_coast;
pub use stepper::{FixedStepper, StepFn, step_fn};
