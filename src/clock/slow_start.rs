//! The wall time between the last frame and a rise of the speed, which counts at the old speed.

use super::accumulator::Accumulator;
use crate::time::{Ticks, TimeScale, saturating_u64};

#[derive(Clone, Copy, Debug)]
pub(super) struct SlowStart {
    nanos: u64,
    /// The mean, if the speed has changed more than once.
    scale: TimeScale,
}

impl SlowStart {
    /// For a change from `old` to `new`, when `nanos` have passed since the last frame.
    pub fn after(
        earlier: Option<Self>,
        nanos: u64,
        old: TimeScale,
        new: TimeScale,
    ) -> Option<Self> {
        let earlier = earlier.filter(|earlier| earlier.nanos <= nanos);
        let Self { nanos: first, scale } = earlier.unwrap_or(Self { nanos: 0, scale: old });
        let sum = u128::from(first) * scale.min(new).billionths()
            + u128::from(nanos - first) * old.min(new).billionths();
        let scale = TimeScale::from_billionths(saturating_u64(sum.checked_div(nanos.into())?));
        (scale < new).then_some(Self { nanos, scale })
    }

    /// Adds the first `nanos` of a frame at `scale`, of which these are the start.
    #[cold]
    pub fn add(self, accumulator: &mut Accumulator, nanos: u128, scale: TimeScale) -> Ticks {
        let slow = nanos.min(self.nanos.into());
        accumulator.add(slow, self.scale) + accumulator.add(nanos - slow, scale)
    }

    /// The least time from the frame's start that completes the tick.
    pub fn nanos_to_next_tick(self, mut accumulator: Accumulator, scale: TimeScale) -> u128 {
        let before = accumulator;
        match accumulator.add(self.nanos.into(), self.scale) {
            Ticks::ZERO => u128::from(self.nanos) + accumulator.nanos_to_next_tick(scale),
            _ => before.nanos_to_next_tick(self.scale),
        }
    }
}
