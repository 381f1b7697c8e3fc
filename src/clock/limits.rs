//! Limit: how much one frame may do.

use core::time::Duration;

use super::FramePlan;
use super::accumulator::Accumulator;
use crate::time::{BILLION, TickRate, Ticks, TimeScale, div_rem, saturating_u64};

/// The limits as the builder sets them. `None` is a default that depends on the rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choices {
    pub max_steps: Option<Ticks>,
    pub max_warp_frame: Duration,
    pub max_step_rate: Option<u64>,
    pub work_budget: Option<Duration>,
    pub catch_up: Duration,
}

/// The limits at one tick rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub chosen: Choices,
    pub max_owed: Ticks,
    max_steps: Ticks,
    max_step_rate: u64,
}

impl Limits {
    pub fn new(chosen: Choices, rate: TickRate) -> Self {
        let max_steps = rate.ticks_covering(Duration::from_millis(125)).max(Ticks::new(8));
        let max_step_rate = rate.ticks_covering(Duration::from_secs(2)).get().max(122_880);
        Self {
            chosen,
            max_owed: rate.ticks_within(chosen.catch_up),
            max_steps: chosen.max_steps.unwrap_or(max_steps),
            max_step_rate: chosen.max_step_rate.unwrap_or(max_step_rate),
        }
    }

    /// What a frame of `nanos` may do of the ticks that it `asked` for.
    #[inline]
    pub fn plan(&self, asked: Ticks, nanos: u128, scale: TimeScale, rate: TickRate) -> FramePlan {
        if scale <= TimeScale::REAL_TIME {
            return FramePlan { wanted: asked.min(self.max_steps), budget: self.max_steps };
        }
        let usable = nanos.min(self.chosen.max_warp_frame.as_nanos());
        let by_scale = rounded_up(u128::from(self.max_steps.get()) * scale.billionths());
        let by_rate = rounded_up(usable.saturating_mul(u128::from(self.max_step_rate)));
        let budget = by_scale.min(by_rate.max(self.max_steps));
        let reach = Accumulator::ticks_covering(rate, usable, scale);
        FramePlan { wanted: asked.min(budget.max(reach)), budget }
    }
}

#[inline]
fn rounded_up(billionths: u128) -> Ticks {
    let (whole, rest) = div_rem(billionths, BILLION);
    Ticks::new(saturating_u64(whole + u128::from(rest > 0)))
}
