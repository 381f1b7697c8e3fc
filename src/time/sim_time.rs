use core::cmp::Ordering;
use core::fmt;
use core::ops::{Add, AddAssign, Sub, SubAssign};

use super::{Tick, TickRate, Ticks, saturating_u64};
use crate::Error;

/// Simulation time: a [`Tick`] and the rate that turns it into seconds.
///
/// Seconds are computed from the tick and never summed, so they do not drift. Game state reads
/// this; what draws reads a [`PresentationInstant`](crate::PresentationInstant).
///
/// ```
/// use tickwarp::{SimTime, Tick, TickRate, Ticks};
///
/// let start = SimTime::new(Tick::ZERO, TickRate::HZ_60);
/// let later = start + Ticks::new(90);
/// assert_eq!((later.as_secs_f64(), later.since(start)), (1.5, Ticks::new(90)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SimTime {
    tick: Tick,
    rate: TickRate,
}

impl SimTime {
    /// The time at which a clock of `rate` is at `tick`.
    pub const fn new(tick: Tick, rate: TickRate) -> Self {
        Self { tick, rate }
    }

    /// The tick.
    pub const fn tick(self) -> Tick {
        self.tick
    }

    /// The rate of the clock that this time is from.
    pub const fn rate(self) -> TickRate {
        self.rate
    }

    /// Seconds since tick 0.
    pub fn as_secs_f64(self) -> f64 {
        self.rate.secs_in(self.tick.get() as f64)
    }

    /// Milliseconds since tick 0.
    pub fn as_millis_f64(self) -> f64 {
        self.rate.secs_in(self.tick.get() as f64 * 1000.0)
    }

    /// The ticks from here to `later`, or none if that has passed.
    ///
    /// They are ticks of this time's rate. A time of another rate counts as the first such tick
    /// that is not before it.
    pub fn until(self, later: Self) -> Ticks {
        self.tick.until(later.tick_at(self.rate))
    }

    /// The ticks from `earlier` to here, or none if that is later. They are counted as
    /// [`until`](Self::until) counts them. `SimTime - SimTime` does not compile.
    #[doc(alias = "sub", alias = "-")]
    pub fn since(self, earlier: Self) -> Ticks {
        self.tick.since(earlier.tick_at(self.rate))
    }

    /// The first step from here in which [`Step::at_rate`](crate::Step::at_rate) runs a system of
    /// `rate`. A world coasts at most `from.tick().until(..)` that.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let now = SimTime::new(Tick::new(7), TickRate::HZ_60);
    /// assert_eq!(now.next_at_rate(TickRate::hz(10)), Tick::new(12));
    /// ```
    pub fn next_at_rate(self, rate: TickRate) -> Tick {
        match self.tick_at(rate) {
            Tick::MAX => Tick::MAX,
            next => Self::new(next, rate).last_tick_at(self.rate),
        }
    }

    /// Whether a clock that reads this can go on with a run that has got to `expected`.
    pub(crate) fn goes_on_from(self, expected: Self) -> Result<(), Error> {
        if expected.rate != self.rate {
            Err(Error::RateMismatch { saved: expected.rate, clock: self.rate })
        } else if expected.tick != self.tick {
            Err(Error::TickMismatch { expected: expected.tick, found: self.tick })
        } else {
            Ok(())
        }
    }

    /// The last tick of `rate` that is not after this time.
    pub(crate) fn last_tick_at(self, rate: TickRate) -> Tick {
        let one = Self::new(Tick::new(1), rate);
        Tick::new(saturating_u64(self.cross(one) / one.cross(self)))
    }

    /// The first tick of `rate` that is not before this time.
    pub(crate) fn tick_at(self, rate: TickRate) -> Tick {
        if rate == self.rate {
            return self.tick;
        }
        let one = Self::new(Tick::new(1), rate);
        Tick::new(saturating_u64(self.cross(one).div_ceil(one.cross(self))))
    }

    /// The point `fraction` of a tick after this time, as whole ticks of `rate` and a fraction.
    pub(crate) fn position_at(self, fraction: f64, rate: TickRate) -> (Tick, f64) {
        let theirs = Self::new(Tick::new(1), rate);
        let (their_tick, own_tick) =
            (theirs.cross(self), Self::new(Tick::new(1), self.rate).cross(theirs));
        let (whole, rest) = (self.cross(theirs) / their_tick, self.cross(theirs) % their_tick);
        let more = (rest as f64 + fraction * own_tick as f64) / their_tick as f64;
        (Tick::new(saturating_u64(whole)) + Ticks::new(more as u64), more % 1.0)
    }

    /// The ticks of `rate` since `earlier`, as a numerator and a denominator. It is exact if the two
    /// times are at most a tick apart.
    pub(crate) fn ticks_since_at(self, earlier: Self, rate: TickRate) -> (u128, u128) {
        let (ticks, seconds) = rate.as_ratio();
        let common = u128::from(self.rate.as_ratio().0) * u128::from(earlier.rate.as_ratio().0);
        let gap = self.cross(earlier).saturating_sub(earlier.cross(self));
        (gap.saturating_mul(ticks.into()), common * u128::from(seconds))
    }

    /// Seconds since `earlier`, negative if that is later.
    ///
    /// It subtracts in integers first, so it is as fine after years of warp as at the start.
    pub fn secs_since(self, earlier: Self) -> f64 {
        if self.rate == earlier.rate {
            let ticks = self.tick.get().abs_diff(earlier.tick.get()) as f64;
            return self.rate.secs_in(if self.tick < earlier.tick { -ticks } else { ticks });
        }
        let (own, other) = (self.cross(earlier), earlier.cross(self));
        let common = f64::from(self.rate.as_ratio().0) * f64::from(earlier.rate.as_ratio().0);
        let secs = own.abs_diff(other) as f64 / common;
        if own < other { -secs } else { secs }
    }

    pub(super) fn cmp_secs(self, other: Self) -> Ordering {
        self.cross(other).cmp(&other.cross(self))
    }

    /// This time's seconds as a numerator, over a denominator that `other` shares.
    fn cross(self, other: Self) -> u128 {
        let factor = u64::from(self.rate.as_ratio().1) * u64::from(other.rate.as_ratio().0);
        u128::from(self.tick.get()) * u128::from(factor)
    }
}

/// By exact seconds, and then by rate.
impl Ord for SimTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.cmp_secs(*other).then_with(|| self.rate.cmp(&other.rate))
    }
}

impl PartialOrd for SimTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Add<Ticks> for SimTime {
    type Output = Self;

    fn add(self, ticks: Ticks) -> Self {
        Self::new(self.tick + ticks, self.rate)
    }
}

impl Sub<Ticks> for SimTime {
    type Output = Self;

    fn sub(self, ticks: Ticks) -> Self {
        Self::new(self.tick - ticks, self.rate)
    }
}

impl AddAssign<Ticks> for SimTime {
    fn add_assign(&mut self, ticks: Ticks) {
        self.tick += ticks;
    }
}

impl SubAssign<Ticks> for SimTime {
    fn sub_assign(&mut self, ticks: Ticks) {
        self.tick -= ticks;
    }
}

impl fmt::Display for SimTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::with_unit(f, self.as_secs_f64(), " s")
    }
}
