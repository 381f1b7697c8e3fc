use core::ops::Range;
use core::time::Duration;

use crate::time::{ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks, saturating_u64};

/// Something that is due at a steady rate, which need not be a whole number of ticks.
///
/// A gun of 800 rounds a minute fires every 4.5 ticks at 60 Hz, which no
/// [`Interval`](crate::Interval) can do. Firing n is due at the first tick at or after
/// `start + n / rate`, so the remainder carries over, and several can be due in one tick.
///
/// It counts in the ticks of `start`. A time of another rate counts as its seconds.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let start = SimTime::new(Tick::ZERO, TickRate::HZ_60);
/// let mut gun = Cadence::new(start, TickRate::ratio(800, 60));
/// assert_eq!(gun.next_due(), Tick::new(5));
/// assert_eq!(gun.take_due(start + Ticks::new(3600)), 800);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cadence {
    start: SimTime,
    rate: TickRate,
    /// The number of the first firing that has not been taken.
    next: u64,
}

impl Cadence {
    /// A cadence that is first due one period after `start`.
    pub const fn new(start: SimTime, rate: TickRate) -> Self {
        Self { start, rate, next: 1 }
    }

    /// A cadence that is due at `start` too, such as a gun that is ready to fire.
    pub const fn ready(start: SimTime, rate: TickRate) -> Self {
        Self { start, rate, next: 0 }
    }

    /// How often it is due.
    pub const fn rate(&self) -> TickRate {
        self.rate
    }

    /// How often it has come due since it was last asked, up to and including `now`. It stops
    /// after 2⁶⁴ − 1 firings.
    pub fn take_due(&mut self, now: SimTime) -> u64 {
        let now = now.last_tick_at(self.start.rate());
        if now < self.start.tick() {
            return 0;
        }
        let passed = SimTime::new(Tick::ZERO + now.since(self.start.tick()), self.start.rate());
        self.take_up_to(passed.last_tick_at(self.rate).get().saturating_add(1))
    }

    /// [`take_due`](Self::take_due) for a held trigger: call it in each tick in which the trigger
    /// is held, and in no other.
    ///
    /// The first shot comes as soon as the cadence is ready, and none is saved up while the trigger
    /// is released. Releasing and pressing again never beats the rate.
    ///
    /// It takes a tick in which it was not called for a release. Time that is dilated above 1× skips
    /// ticks, and so can a change of rate. Use [`take_held_during`](Self::take_held_during) for those.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let at = |tick| SimTime::new(Tick::new(tick), TickRate::HZ_60);
    /// let mut gun = Cadence::ready(at(0), TickRate::ratio(800, 60));
    /// let shots: Vec<_> = (100..115).filter(|tick| gun.take_held(at(*tick)) > 0).collect();
    /// assert_eq!(shots, [100, 105, 109, 114]);
    /// ```
    pub fn take_held(&mut self, now: SimTime) -> u64 {
        self.take_held_during(now..now)
    }

    /// [`take_held`](Self::take_held) for a trigger that is held for all of `span`, which is usually
    /// one step of dilated time. It takes the firings from the span's start to just before its end.
    /// An empty span, as in slow motion, counts as its start.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = GameClock::new(TickRate::HZ_60);
    /// let mut haste = GameTime::new(clock.now());
    /// haste.set_dilation(clock.now(), TimeScale::of(1.5));
    ///
    /// let (mut gun, mut shots) = (Cadence::ready(clock.now(), TickRate::ratio(800, 60)), 0);
    /// clock.run_until(Tick::new(3600), &mut step_fn(|step| {
    ///     let held = haste.dilated(step.now())..haste.dilated(step.now() + Ticks::ONE);
    ///     shots += gun.take_held_during(held);
    /// }));
    /// assert_eq!(shots, 1200);
    /// ```
    pub fn take_held_during(&mut self, span: Range<SimTime>) -> u64 {
        let own = self.start.rate();
        let first = span.start.last_tick_at(own);
        if self.next_due() < first {
            *self = Self::ready(SimTime::new(first, own), self.rate);
        }
        let at_the_start = self.take_due(span.start);
        if span.end.secs_since(span.start) <= 0.0 {
            return at_the_start;
        }
        let length = Tick::ZERO + span.end.tick_at(own).since(self.start.tick());
        at_the_start + self.take_up_to(SimTime::new(length, own).tick_at(self.rate).get())
    }

    /// How long before `now` each of the last `count` firings that were taken came due, oldest
    /// first. Move each particle or shot on by its age, and they leave evenly and not in clumps.
    ///
    /// An age is right to a few nanoseconds. A firing that is after `now` has an age of zero.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let start = SimTime::new(Tick::ZERO, TickRate::hz(50));
    /// let (mut sparks, now) = (Cadence::new(start, TickRate::hz(200)), start + Ticks::ONE);
    /// let count = sparks.take_due(now);
    /// assert!(sparks.ages(count, now).map(|age| age.as_millis()).eq([15, 10, 5, 0]));
    /// ```
    pub fn ages(&self, count: u64, now: SimTime) -> impl Iterator<Item = Duration> + use<> {
        let since_zero = |time: SimTime| time.rate().duration_of(time.tick().since(Tick::ZERO));
        let (passed, rate) = (since_zero(now).saturating_sub(since_zero(self.start)), self.rate);
        (self.next.saturating_sub(count)..self.next)
            .map(move |firing| passed.saturating_sub(rate.duration_of(Ticks::new(firing))))
    }

    /// Takes the firings whose numbers are below `end`.
    fn take_up_to(&mut self, end: u64) -> u64 {
        let firings = end.saturating_sub(self.next);
        self.next += firings;
        firings
    }

    /// The first firing that has not been taken, and at most [`Tick::MAX`].
    pub fn next_due(&self) -> Tick {
        if self.next == u64::MAX {
            return Tick::MAX;
        }
        let wait = SimTime::new(Tick::new(self.next), self.rate).tick_at(self.start.rate());
        self.start.tick() + Ticks::new(wait.get())
    }
}

/// No firing is lost, and its own rate stays exact. If its start is no tick of the new rate, all
/// firings come later by less than a tick and less than a period.
impl ChangeRate for Cadence {
    fn change_rate(&mut self, change: RateChange) {
        let start = change.applied(self.start);
        // The start moves on to a tick, and the firings that it passes are numbered away.
        let (gap, period) = start.ticks_since_at(self.start, self.rate);
        *self = match self.next.checked_sub(saturating_u64(gap / period)) {
            _ if self.next == u64::MAX || start.tick() == Tick::MAX => Self { start, ..*self },
            Some(next) => Self { start, next, ..*self },
            // It would pass some that are still to be taken, so it moves back.
            None => {
                let start = start - Ticks::ONE;
                let (gap, period) = self.start.ticks_since_at(start, self.rate);
                let next = self.next.saturating_add(saturating_u64(gap.div_ceil(period)));
                Self { start, next, ..*self }
            }
        };
    }
}
