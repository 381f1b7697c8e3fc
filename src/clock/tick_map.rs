//! A map from wall time to ticks, as the clock stands between two frames.

use core::ops::Range;
use core::time::Duration;

use super::SimulationClock;
use super::accumulator::Accumulator;
use super::conditioner::Slewing;
use super::settings::Settings;
use super::slow_start::SlowStart;
use crate::source::TimeSource;
use crate::time::{Moment, Tick, Ticks, saturating_duration};

/// It takes the settings to hold at all times, before and after the last frame.
#[derive(Clone, Debug)]
pub(crate) struct TickMap {
    settings: Settings,
    /// The source's last reading.
    reading: Duration,
    /// The wall time in nanoseconds that frames have covered with no discard.
    covered: Range<u128>,
    /// How much of that smoothing has still to pass on.
    lag: i128,
    slewing: Slewing,
    /// Slewed nanoseconds of that which the accumulator has still to get.
    held: i128,
    /// Slewed nanoseconds to come that will not count.
    wait: u128,
    slow_start: Option<SlowStart>,
    accumulator: Accumulator,
    /// The tick that the accumulator is filling.
    horizon: Tick,
}

impl<S: TimeSource> SimulationClock<S> {
    /// Where the clock is at this very time, between ticks. It reads the source, and counts the
    /// time since the last frame and the ticks that are owed.
    ///
    /// A server answers each input with this, for the client's [`InputLead`](crate::sync::InputLead).
    pub fn moment(&self) -> Moment {
        self.moment_at(self.source.now())
    }

    /// [`Self::moment`] for a source that reads `now`.
    pub(crate) fn moment_at(&self, now: Duration) -> Moment {
        // An engine's own deltas may be ahead of its source.
        self.tick_map().locate(now.max(self.frame_end()))
    }

    /// The source's time up to which frames have taken wall time.
    pub(crate) fn frame_end(&self) -> Duration {
        saturating_duration(self.wall.position_nanos())
    }

    pub(crate) fn tick_map(&self) -> TickMap {
        TickMap {
            settings: self.settings,
            reading: self.wall.reading(),
            covered: self.wall.unbroken_since_nanos()..self.wall.position_nanos(),
            lag: self.conditioner.lag_nanos().into(),
            slewing: self.conditioner.slewing(),
            held: self.rhythm.held_nanos().into(),
            wait: self.conditioner.wait.into(),
            slow_start: self.wall.slow_start.filter(|_| !self.wall.is_given_deltas),
            accumulator: self.accumulator,
            horizon: self.tick() + self.outstanding_ticks(),
        }
    }
}

impl TickMap {
    /// The tick in which wall time now is. It is ahead of the clock's while ticks are still to run.
    pub fn horizon(&self) -> Tick {
        self.horizon
    }

    /// Whether a source that reads `now` has gone back, so that this map does not hold for it.
    pub fn is_after(&self, now: Duration) -> bool {
        now < self.reading
    }

    /// Whether frames have turned the wall time `at` into ticks.
    pub fn has_passed(&self, at: Duration) -> bool {
        self.nanos_ahead(at) <= 0
    }

    /// Where the wall time `at` falls. A time before a discard falls where that discard did.
    pub fn locate(&self, at: Duration) -> Moment {
        let ahead = if self.settings.paused { 0 } else { self.nanos_ahead(at) };
        let (mut then, scale) = (self.accumulator, self.settings.scale);
        if ahead >= 0 {
            let ticks = match self.slow_start {
                Some(slow) => slow.add(&mut then, ahead.unsigned_abs(), scale),
                None => then.add(ahead.unsigned_abs(), scale),
            };
            return Moment::within(self.horizon + ticks, then.billionths());
        }
        match then.take_back(ahead.unsigned_abs(), scale) {
            back if back > Ticks::new(self.horizon.get()) => Moment::default(),
            back => Moment::within(self.horizon - back, then.billionths()),
        }
    }

    /// The wall time from `now` until the horizon's tick is complete, if time is running.
    pub fn time_to_next_tick(&self, now: Duration) -> Option<Duration> {
        self.settings.is_running().then(|| {
            let missing = match self.slow_start {
                Some(slow) => slow.nanos_to_next_tick(self.accumulator, self.settings.scale),
                None => self.accumulator.nanos_to_next_tick(self.settings.scale),
            };
            let wall = self.slewing.nanos_for(missing + self.wait, self.settings.slew);
            // The lag is left out, since only further frames can pass it on.
            saturating_duration(
                wall.saturating_sub(now.as_nanos().saturating_sub(self.covered.end)),
            )
        })
    }

    /// The slewed nanoseconds from what the accumulator has got to the wall time `at`.
    fn nanos_ahead(&self, at: Duration) -> i128 {
        let wall =
            at.as_nanos().max(self.covered.start) as i128 - self.covered.end as i128 + self.lag;
        let slewed = self.slewing.clone().apply(wall.unsigned_abs(), self.settings.slew);
        wall.signum() * slewed as i128 + self.held
    }
}
