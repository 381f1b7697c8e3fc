use alloc::vec::Vec;

use crate::Error;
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
    pub fn new(tick: Tick, digest: u64) -> Self {
        Self { tick, digest: digest as i64 }
    }

    /// Ends a run whose world panicked on its way to `tick`, and so had no state there.
    pub fn unreached(tick: Tick) -> Self {
        Self::new(tick, 0)
    }
}

impl<E> Recording<E> {
    /// Whether it can be played from `now`, in a state whose digest is `digest`.
    pub(super) fn starts_from(
        &self,
        now: SimTime,
        digest: impl FnOnce() -> u64,
    ) -> Result<(), Error> {
        now.goes_on_from(self.start())?;
        let is_equal = self.checkpoints[0] == Checkpoint::new(now.tick(), digest());
        if is_equal { Ok(()) } else { Err(Error::ReplayDiverged { tick: now.tick() }) }
    }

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

    /// The same recording with other events, as for a game whose input type has changed.
    ///
    /// # Errors
    /// The first that `convert` gives.
    pub fn try_map<F, X>(
        self,
        mut convert: impl FnMut(E) -> Result<F, X>,
    ) -> Result<Recording<F>, X> {
        let Self { rate, inputs, checkpoints } = self;
        let inputs =
            inputs.into_iter().map(|input| Ok(input.with(()).with(convert(input.into_event())?)));
        Ok(Recording { rate, inputs: inputs.collect::<Result<_, X>>()?, checkpoints })
    }
}
