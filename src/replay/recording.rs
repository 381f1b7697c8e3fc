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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Checkpoint {
    pub tick: Tick,
    /// Signed, because TOML has no larger integers.
    digest: i64,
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

#[cfg(feature = "serde")]
mod saved {
    use alloc::vec::Vec;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Checkpoint, Input, Recording, Tick, TickRate};
    use crate::Error;
    use crate::sim::format::{Version, require};

    /// The span and count come first, so that a list that lost an end is noticed.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Recording")]
    struct Saved<I, C> {
        version: Version<1>,
        rate: TickRate,
        start: Tick,
        end: Tick,
        input_count: u64,
        inputs: I,
        checkpoints: C,
    }

    impl<E: Serialize> Serialize for Recording<E> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved {
                version: Version,
                rate: self.rate,
                start: self.start().tick(),
                end: self.end().tick(),
                input_count: self.inputs.len() as u64,
                inputs: &self.inputs,
                checkpoints: &self.checkpoints,
            }
            .serialize(serializer)
        }
    }

    impl<'de, E: Deserialize<'de>> Deserialize<'de> for Recording<E> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            validate(Saved::deserialize(deserializer)?).map_err(de::Error::custom)
        }
    }

    fn validate<E>(saved: Saved<Vec<Input<E>>, Vec<Checkpoint>>) -> Result<Recording<E>, Error> {
        let Saved { rate, start, end, input_count, inputs, checkpoints, .. } = saved;
        let span = checkpoints.first().zip(checkpoints.last());
        require(
            inputs.len() as u64 == input_count,
            "the recording is truncated or altered: it does not hold `input_count` inputs",
        )?;
        require(
            span.is_some_and(|(first, last)| (first.tick, last.tick) == (start, end)),
            "the recording is truncated or altered: its digests do not run from `start` to `end`",
        )?;
        require(
            checkpoints.is_sorted_by(|a, b| a.tick < b.tick),
            "the recording's digests are out of order",
        )?;
        require(inputs.is_sorted_by_key(Input::tick), "the recording's inputs are out of order")?;
        require(
            inputs.iter().all(|input| (start..end).contains(&input.tick())),
            "the recording has an input outside its ticks",
        )?;
        Ok(Recording { rate, inputs, checkpoints })
    }
}
