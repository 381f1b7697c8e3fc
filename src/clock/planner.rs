//! The way from a frame's delta to its plan: smoothing, pause, slew, the accumulator, the guard.

use core::time::Duration;

use super::FramePlan;
use super::accumulator::{Accumulator, div_rem};
use super::limits::{Guard, Limits};
use crate::pacing::FrameSmoother;
use crate::time::{Slew, TickRate, Ticks, TimeScale};

const MILLION: u64 = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Planner {
    /// The source's time in nanoseconds, up to which frames have been planned.
    planned_to: u128,
    accumulator: Accumulator,
    guard: Guard,
    scale: TimeScale,
    paused: bool,
    slew: Slew,
    /// Millionths of a nanosecond that the slew has made and not yet passed on.
    slew_rest: u64,
    smoother: Option<FrameSmoother>,
}

impl Planner {
    pub(super) fn new(rate: TickRate, limits: Limits, smoothing: bool, now: Duration) -> Self {
        let accumulator = Accumulator::new(rate);
        Self {
            planned_to: now.as_nanos(),
            guard: Guard::new(limits, TimeScale::REAL_TIME, &accumulator),
            accumulator,
            scale: TimeScale::REAL_TIME,
            paused: false,
            slew: Slew::NONE,
            slew_rest: 0,
            smoother: smoothing.then(FrameSmoother::new),
        }
    }

    /// Takes in a frame while [`Self::is_plain`], unless it asks for more than one tick.
    #[inline]
    pub fn ask_if_short(&mut self, delta: Duration) -> Option<Ticks> {
        if delta.as_secs() > 0 {
            return None;
        }
        let asked = self.accumulator.add_short_at_real_time(delta.subsec_nanos())?;
        self.planned_to = self.planned_to.wrapping_add(u128::from(delta.subsec_nanos()));
        Some(asked)
    }

    /// The whole ticks that a frame asks for, and how many of them it may have.
    #[inline(always)]
    pub fn plan(&mut self, delta: Duration) -> (Ticks, FramePlan) {
        self.planned_to = self.planned_to.wrapping_add(delta.as_nanos());
        if self.paused {
            return (Ticks::ZERO, FramePlan::default());
        }
        let mut nanos = delta.as_nanos();
        if self.smoother.is_some() || self.slew != Slew::NONE {
            nanos = self.smooth_and_slew(delta);
        }
        let asked = self.accumulator.add(nanos);
        (asked, self.guard.plan(asked, nanos))
    }

    fn smooth_and_slew(&mut self, delta: Duration) -> u128 {
        let mut nanos = delta.as_nanos();
        if let Some(smoother) = &mut self.smoother {
            nanos = smoother.smooth(delta).as_nanos();
            nanos = self.keep_cadence(nanos).unwrap_or(nanos);
        }
        (nanos, self.slew_rest) = self.slewed(nanos);
        nanos
    }

    /// When a frame is a whole number of ticks long, the accumulator can sit on a tick's edge,
    /// where the least noise gives frames of 0 and 2 ticks. This moves a little time into or out
    /// of the frame, on the smoother's account, so that it runs the usual number. Once the
    /// account is spent one odd frame passes, and the repayment carries it clear of the edge.
    fn keep_cadence(&mut self, nanos: u128) -> Option<u128> {
        let tick = self.accumulator.nanos_per_tick()?;
        let usual = (nanos + tick / 2).checked_div(tick)?;
        if !(1..=4).contains(&usual) || nanos.abs_diff(usual * tick) > tick / 8 {
            return None;
        }
        let (least, too_much) =
            (self.nanos_until(usual as u8)?, self.nanos_until(usual as u8 + 1)?);
        let kept = nanos.max(least).min(too_much - 1);
        let extra = i64::try_from(kept as i128 - nanos as i128).ok()?;
        let allowance = i64::try_from(tick / 2).ok()?;
        self.smoother.as_mut()?.try_give(extra, allowance).then_some(kept)
    }

    fn slewed(&self, nanos: u128) -> (u128, u64) {
        div_rem(nanos * self.slew.millionths() + u128::from(self.slew_rest), MILLION)
    }

    /// The least wall time that makes `ticks` whole ticks, or `None` at scale 0.
    fn nanos_until(&self, ticks: u8) -> Option<u128> {
        let slewed = self.accumulator.nanos_until(ticks)? * u128::from(MILLION);
        Some(slewed.saturating_sub(u128::from(self.slew_rest)).div_ceil(self.slew.millionths()))
    }

    /// The nanoseconds from the source's `now` until a frame would ask for a tick.
    pub fn nanos_to_next_tick(&self, now: Duration) -> Option<u128> {
        let unplanned = now.as_nanos().saturating_sub(self.planned_to);
        self.nanos_until(1).filter(|_| !self.paused).map(|nanos| nanos.saturating_sub(unplanned))
    }

    /// Whether the frames so far cover the source's time `at`.
    pub fn has_planned(&self, at: Duration) -> bool {
        at.as_nanos() <= self.planned_to
    }

    /// Where the source's time `at` falls: whole ticks after the current one, and billionths.
    pub fn locate(&self, at: Duration) -> (Ticks, u32) {
        if self.paused {
            return self.accumulator.after(0);
        }
        let owed = self.smoother.as_ref().map_or(0, FrameSmoother::owed_nanos);
        let accumulated_to = self.planned_to.saturating_add_signed(-i128::from(owed));
        match at.as_nanos().checked_sub(accumulated_to) {
            Some(ahead) => self.accumulator.after(self.slewed(ahead).0),
            None => {
                let behind = (accumulated_to - at.as_nanos()).min(Duration::MAX.as_nanos());
                (Ticks::ZERO, self.accumulator.before(self.slewed(behind).0))
            }
        }
    }

    /// Says at which of the source's times the next frame begins.
    #[inline]
    pub fn begin_frame_at(&mut self, at: Duration) {
        self.planned_to = at.as_nanos();
    }

    /// Lets go of all wall time before `now`.
    pub fn discard_until(&mut self, now: Duration) {
        // An engine that gives its own deltas may have a source that stands still.
        self.planned_to = self.planned_to.max(now.as_nanos());
        if let Some(smoother) = &mut self.smoother {
            smoother.forgive();
        }
    }

    pub fn empty(&mut self) {
        self.accumulator.empty();
        self.slew_rest = 0;
    }

    #[inline]
    pub fn alpha(&self) -> f64 {
        self.accumulator.alpha()
    }

    #[inline]
    pub fn scale(&self) -> TimeScale {
        self.scale
    }

    pub fn set_scale(&mut self, scale: TimeScale) {
        self.scale = scale;
        self.accumulator.set_scale(scale);
        self.guard = Guard::new(self.guard.limits, scale, &self.accumulator);
    }

    #[inline]
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    pub fn slew(&self) -> Slew {
        self.slew
    }

    pub fn set_slew(&mut self, slew: Slew) {
        self.slew = slew;
    }

    /// Running at 1×, with no slew and no smoothing.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.scale == TimeScale::REAL_TIME
            && !self.paused
            && self.slew == Slew::NONE
            && self.smoother.is_none()
    }
}
