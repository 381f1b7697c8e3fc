//! How much one frame may do.

use core::time::Duration;

use super::FramePlan;
use super::accumulator::Accumulator;
use crate::time::{BILLION, Ticks, TimeScale, saturating_u64};

/// The limits as the builder sets them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub max_steps: Ticks,
    pub max_warp_frame: Duration,
    pub max_step_rate: u64,
}

/// The limits at one scale, with all that does not depend on the frame worked out.
#[derive(Clone, Debug)]
pub(super) struct Guard {
    pub limits: Limits,
    max_warp_nanos: u64,
    /// `ceil(max_steps × scale)`, and never below `max_steps`.
    scaled_steps: Ticks,
    /// The ticks in the longest frame that warp honours; none at 1× and below.
    warp_reach: Ticks,
}

impl Guard {
    /// `accumulator` must already run at `scale`.
    pub fn new(limits: Limits, scale: TimeScale, accumulator: &Accumulator) -> Self {
        let max_warp_nanos = saturating_u64(limits.max_warp_frame.as_nanos());
        let (scaled_steps, warp_reach) = if scale <= TimeScale::REAL_TIME {
            (limits.max_steps, Ticks::ZERO)
        } else {
            let steps = u128::from(limits.max_steps.get()) * scale.billionths();
            (
                billionths_rounded_up(steps),
                accumulator.ticks_covering(limits.max_warp_frame.as_nanos()),
            )
        };
        Self { limits, max_warp_nanos, scaled_steps, warp_reach }
    }

    #[inline]
    pub fn plan(&self, asked: Ticks, nanos: u128) -> FramePlan {
        let Limits { max_steps, max_step_rate, .. } = self.limits;
        let usable = saturating_u64(nanos).min(self.max_warp_nanos);
        let by_rate = billionths_rounded_up(u128::from(usable) * u128::from(max_step_rate));
        let budget = self.scaled_steps.min(max_steps.max(by_rate));
        // A frame within `max_warp_frame` never asks for more than its own reach, so the reach of
        // the longest one serves for all.
        FramePlan { wanted: asked.min(budget.max(self.warp_reach)), budget }
    }
}

#[inline]
fn billionths_rounded_up(billionths: u128) -> Ticks {
    // A 64-bit division by a constant is only a multiplication.
    Ticks::new(match u64::try_from(billionths) {
        Ok(narrow) => narrow.div_ceil(BILLION),
        Err(_) => saturating_u64(billionths.div_ceil(u128::from(BILLION))),
    })
}
