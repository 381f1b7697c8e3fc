//! Getting input from frames to ticks.
//!
//! Events arrive once a frame, but a frame may run no tick or several. A hand-written loop loses
//! a key press in the first case and repeats it in the second.
//!
//! Push each event into an [`InputQueue`], and pass [`queue.feed(..)`](InputQueue::feed) to the
//! clock in place of your world. The world implements [`InputHandler`], and is given each event as
//! an [`Input`] just before the step of exactly one tick. [`InputQueue`] has an example.
//!
//! For buttons that are held and a mouse that moves, use a [`ControlQueue`] instead, and keep
//! [`Controls`] in the world.

mod control_queue;
mod controls;
mod motions;
mod queue;
mod resync;

pub use control_queue::ControlQueue;
pub use controls::{Control, Controls};
pub use queue::{Feed, InputQueue, QueueFull};

pub use crate::sim::{Input, InputHandler};
