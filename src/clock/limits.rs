//! Limit: how much one frame may do.

use core::time::Duration;

use super::FramePlan;
use super::accumulator::Accumulator;
use crate::time::{BILLION, TickRate, Ticks, TimeScale, div_rem, saturating_u64};

/// The limits as the builder sets them. `None` is a default that depends on the rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choices {
    pub stall_guard: Option<StallGuard>,
    pub max_warp_frame: Duration,
    pub max_step_rate: Option<u64>,
    pub work_budget: Option<Duration>,
    pub catch_up: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StallGuard {
    Steps(Ticks),
    Time(Duration),
}

/// The limits at one tick rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub chosen: Choices,
    pub max_owed: Ticks,
    max_steps: Ticks,
    max_step_rate: u64,
    max_delta_nanos: u128,
    /// The time that was cut from frames, so that it is counted in whole ticks.
    cut: Accumulator,
    /// The time of frames above 1×, as it would count at 1×.
    unwarped: Accumulator,
}

impl Limits {
    pub fn new(chosen: Choices, rate: TickRate) -> Self {
        let (max_steps, max_delta_nanos) = match chosen.stall_guard {
            Some(StallGuard::Steps(steps)) => (steps, u128::MAX),
            Some(StallGuard::Time(time)) => (rate.ticks_covering(time), time.as_nanos()),
            None => (rate.ticks_covering(Duration::from_millis(125)).max(Ticks::new(8)), u128::MAX),
        };
        let max_step_rate = rate.ticks_covering(Duration::from_secs(2)).get().max(122_880);
        Self {
            chosen,
            max_owed: rate.ticks_within(chosen.catch_up),
            max_steps,
            max_step_rate: chosen.max_step_rate.unwrap_or(max_step_rate),
            max_delta_nanos,
            cut: Accumulator::new(rate),
            unwarped: Accumulator::new(rate),
        }
    }

    #[inline]
    pub fn work_budget(&self, scale: TimeScale) -> Option<Duration> {
        self.chosen
            .work_budget
            .or((scale > TimeScale::REAL_TIME).then_some(self.chosen.max_warp_frame))
    }

    /// How many ticks a frame of `nanos` must run or owe, if the clock catches up. Above 1× that is
    /// only those of 1×, or a second of warp would cost minutes of fast-forward.
    #[inline]
    pub fn least_to_cover(&mut self, nanos: u128, scale: TimeScale) -> Ticks {
        if scale > TimeScale::REAL_TIME && self.max_owed > Ticks::ZERO {
            return self.unwarped.add(nanos, TimeScale::REAL_TIME);
        }
        Ticks::MAX
    }

    /// The part of a frame that `max_delta` leaves, and the ticks in the rest.
    #[inline]
    pub fn cut(&mut self, nanos: u128, scale: TimeScale) -> (u128, Ticks) {
        if nanos <= self.max_delta_nanos || scale > TimeScale::REAL_TIME {
            return (nanos, Ticks::ZERO);
        }
        let most = (self.max_delta_nanos * u128::from(BILLION)).checked_div(scale.billionths());
        let kept = nanos.min(most.unwrap_or(nanos));
        (kept, self.cut.add(nanos - kept, scale))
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
