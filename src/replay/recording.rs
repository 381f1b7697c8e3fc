use alloc::vec::Vec;

use crate::sim::Input;
use crate::time::{SimTime, Tick, TickRate};

/// The inputs of a run by tick, with digests of its state along the way.
///
/// A [`Recorder`](crate::Recorder) makes one and a [`Replay`](crate::Replay) plays it. With
/// `serde` it has a versioned form, which refuses a truncated recording or a newer version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording<E> {
    pub(super) rate: TickRate,
    pub(super) inputs: Vec<Input<E>>,
    /// Never empty: the first is at the start, and the last at the end.
    pub(super) checkpoints: Vec<Checkpoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Checkpoint {
    pub tick: Tick,
    /// Signed, because TOML has no larger integers.
    pub digest: i64,
}

impl Checkpoint {
    pub fn of<W>(world: &W, now: SimTime, digest: fn(&W, SimTime) -> u64) -> Self {
        Self { tick: now.tick(), digest: digest(world, now) as i64 }
    }
}

impl<E> Recording<E> {
    /// Where a replay's clock must start, and at what rate.
    pub fn start(&self) -> SimTime {
        SimTime::new(self.checkpoints[0].tick, self.rate)
    }

    /// Where a replay ends.
    pub fn end(&self) -> SimTime {
        SimTime::new(self.checkpoints[self.checkpoints.len() - 1].tick, self.rate)
    }

    /// The inputs, in the order that the world took them.
    pub fn inputs(&self) -> &[Input<E>] {
        &self.inputs
    }
}
