//! The deterministic side. Nothing here may see wall or presentation time.

#[cfg(feature = "serde")]
pub(crate) mod format;
mod game_clock;
mod input;
mod parts;
mod run;
mod step;
mod stepper;

pub use game_clock::GameClock;
pub use input::{Input, InputHandler};
pub(crate) use run::Run;
pub(crate) use step::Marks;
pub use step::Step;
pub(crate) use stepper::offer_coast;
pub use stepper::{FixedStepper, StepFn, step_fn};
