use core::cmp::Ordering;
use core::fmt;
use core::ops::{Add, AddAssign, Sub, SubAssign};

use super::{Tick, TickRate, Ticks};

/// Simulation time: a [`Tick`] and the rate that turns it into seconds.
///
/// Seconds are computed from the tick and never summed, so they do not drift. Game state reads
/// this; what draws reads a [`PresentationInstant`](crate::PresentationInstant).
///
/// ```
/// use tickwarp::{GameClock, TickRate, Ticks};
///
/// let start = GameClock::new(TickRate::HZ_60).now();
/// assert_eq!((start + Ticks::new(90)).as_secs_f64(), 1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SimTime {
    tick: Tick,
    rate: TickRate,
}

impl SimTime {
    pub(crate) const fn new(tick: Tick, rate: TickRate) -> Self {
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

    /// This time's seconds as a numerator, over a denominator that `other` shares.
    fn cross(self, other: Self) -> u128 {
        let factor = u64::from(self.rate.as_ratio().1) * u64::from(other.rate.as_ratio().0);
        u128::from(self.tick.get()) * u128::from(factor)
    }
}

/// By exact seconds, and then by rate.
impl Ord for SimTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.cross(*other).cmp(&other.cross(*self)).then_with(|| self.rate.cmp(&other.rate))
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
