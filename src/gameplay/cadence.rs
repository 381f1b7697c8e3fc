use crate::time::{ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks};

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
        let firings =
            passed.last_tick_at(self.rate).get().saturating_add(1).saturating_sub(self.next);
        self.next += firings;
        firings
    }

    /// [`take_due`](Self::take_due) for a held trigger: call it in each tick in which the trigger
    /// is held, and in no other.
    ///
    /// The first shot comes as soon as the cadence is ready, and none is saved up while the trigger
    /// is released. Releasing and pressing again never beats the rate.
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
        let tick = now.last_tick_at(self.start.rate());
        if self.next_due() < tick {
            *self = Self::ready(SimTime::new(tick, self.start.rate()), self.rate);
        }
        self.take_due(now)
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

/// Its next firing moves by the rule, and its own rate stays exact.
impl ChangeRate for Cadence {
    fn change_rate(&mut self, change: RateChange) {
        if self.start.rate() != change.new_rate() {
            *self = Self::ready(
                change.applied(SimTime::new(self.next_due(), self.start.rate())),
                self.rate,
            );
        }
    }
}
