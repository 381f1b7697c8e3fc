//! A whole game's time in one object. It needs the `session` feature, which is on by default.
//!
//! A [`Session`] owns a world, and is told what the player did. It pauses, warps, rewinds, saves and
//! replays. The world implements [`FixedStepper`](crate::FixedStepper),
//! [`InputHandler`](crate::InputHandler) for [`Control`], and [`Save`].
//!
//! [The manual](crate::manual::session) starts with a whole game.

pub(crate) mod actor;
mod check;
mod error;
pub(crate) mod file;
mod input;
pub(crate) mod packed;
mod save;
mod saving;
mod sharing;
mod state;
mod travel;
mod trips;

pub use check::check_determinism;
pub use error::Error;
pub use save::Save;
pub use state::Session;

#[doc(no_inline)]
pub use crate::input::{Control, Controls};
