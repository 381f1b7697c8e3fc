//! Input from frames to ticks. Keys and the game's own events take one path, so a timeline records both.

mod buttons;
mod events;

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use tickwarp::Step;

pub use buttons::FixedInput;
pub(crate) use buttons::{Button, Gatherer};
pub(crate) use events::{Event, Events};
pub use events::{InputWriter, TickInput};

/// An input of any of the app's types.
pub(crate) type Recorded = Arc<dyn AnyInput>;

pub(crate) trait AnyInput: Any + Send + Sync {
    /// Gives it to the tick that `step` is about to run.
    fn deliver(&self, world: &mut World, step: &mut Step);
}

/// Which of the inputs that wait are to be handed out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    All,
    /// In a pause.
    ThoseWithAHandler,
}
