//! Recording a run, playing it back, and travelling in it.
//!
//! A deterministic world depends only on its starting state and its inputs, so those are all that
//! a replay needs.
//!
//! A [`Recorder`] wraps a world and notes each input with its tick. Every so often it also notes a
//! *digest*: a hash of the world's state. The result is a [`Recording`], which can be saved. A
//! [`Replay`] feeds it to a new world at any frame rate or speed, and stops at the first digest
//! that differs. [`Replay`] has an example.
//!
//! A [`Timeline`] also keeps copies of the world, so that it can seek to any tick of its past.

pub(crate) mod head;
mod keyframe;
mod log;
pub(crate) mod past;
mod player;
mod recorder;
mod recording;
#[cfg(feature = "serde")]
mod saved;
pub(crate) mod store;
pub(crate) mod tape;
mod timeline;

pub use keyframe::Keyframe;
pub use past::{Past, Rewindable, SeekProgress};
pub use player::Replay;
pub use recorder::Recorder;
pub use recording::Recording;
pub use timeline::Timeline;
