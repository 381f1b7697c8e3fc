//! Getting input from frames to ticks.
//!
//! Events arrive once a frame, but a frame may run no tick or several. A hand-written loop loses
//! a key press in the first case and repeats it in the second.
//!
//! Push each event into an [`InputQueue`], and pass [`queue.feed(..)`](InputQueue::feed) to the
//! clock in place of your world. The world implements [`InputHandler`], and is given each event as
//! an [`Input`] just before the step of exactly one tick. [`InputQueue`] has an example.
//!
//! For buttons, sticks and a mouse, use a [`ControlQueue`] instead, and keep
//! [`Controls`] in the world.

mod backlog;
mod control;
mod control_queue;
mod controls;
mod levels;
mod queue;
#[cfg(feature = "serde")]
mod saved;

pub use control::Control;
pub use control_queue::ControlQueue;
pub use controls::Controls;
pub(crate) use levels::Levels;
pub use queue::{Feed, InputQueue, QueueFull};

pub use crate::sim::{Input, InputHandler};
