use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, Mul, Rem, Sub, SubAssign};

use crate::Error;

/// A point in simulation time: how many ticks have run.
///
/// Add or subtract [`Ticks`] to move it. That saturates, at [`Tick::ZERO`] and [`Tick::MAX`].
/// For the distance between two points, use [`until`](Self::until) or [`since`](Self::since):
/// `Tick - Tick` does not compile.
///
/// ```
/// use tickwarp::{Tick, Ticks};
///
/// let due = Tick::new(100) + Ticks::new(20);
/// assert_eq!(Tick::new(110).until(due), Ticks::new(10));
/// assert_eq!(Tick::new(130).until(due), Ticks::ZERO);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Tick(u64);

impl Tick {
    /// Where a new clock starts.
    pub const ZERO: Self = Self(0);
    /// Where a clock stops. No step leaves this tick, so what is due here never fires.
    pub const MAX: Self = Self(u64::MAX);

    /// The point `number` ticks after [`Tick::ZERO`].
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The tick's number.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The ticks from here to `later`, or none if that has passed.
    pub const fn until(self, later: Self) -> Ticks {
        Ticks(later.0.saturating_sub(self.0))
    }

    /// The ticks from `earlier` to here, or none if that is later.
    #[doc(alias = "sub", alias = "-")]
    pub const fn since(self, earlier: Self) -> Ticks {
        earlier.until(self)
    }
}

/// A number of ticks.
///
/// [`TickRate::ticks_in`](crate::TickRate::ticks_in) makes one from a duration. Arithmetic
/// saturates, at [`Ticks::ZERO`] and [`Ticks::MAX`]. Division rounds down, and like an integer's
/// it panics if the divisor is zero.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{TickRate, Ticks};
///
/// const HOUR: Ticks = TickRate::HZ_60.ticks_in(Duration::from_secs(30));
/// const DAY: Ticks = HOUR.saturating_mul(24);
/// assert_eq!((DAY / 24, HOUR * 2, u64::from(DAY % 7)), (HOUR, Ticks::from(3600), 3));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Ticks(u64);

impl Ticks {
    /// No ticks.
    pub const ZERO: Self = Self(0);
    /// A single tick.
    pub const ONE: Self = Self(1);
    /// The largest count.
    pub const MAX: Self = Self(u64::MAX);

    /// `count` ticks.
    pub const fn new(count: u64) -> Self {
        Self(count)
    }

    /// The count.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// `self + more`, for a constant.
    #[must_use]
    pub const fn saturating_add(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0))
    }

    /// `self * times`, for a constant.
    #[must_use]
    pub const fn saturating_mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }

    /// The count, if something can repeat that often.
    pub(crate) fn checked_period(self) -> Result<Self, Error> {
        if self == Self::ZERO { Err(Error::PeriodZero) } else { Ok(self) }
    }
}

macro_rules! counts_in_ticks {
    ($($name:ident),*) => {$(
        impl Add<Ticks> for $name {
            type Output = Self;

            fn add(self, ticks: Ticks) -> Self {
                Self(self.0.saturating_add(ticks.0))
            }
        }

        impl Sub<Ticks> for $name {
            type Output = Self;

            fn sub(self, ticks: Ticks) -> Self {
                Self(self.0.saturating_sub(ticks.0))
            }
        }

        impl AddAssign<Ticks> for $name {
            fn add_assign(&mut self, ticks: Ticks) {
                *self = *self + ticks;
            }
        }

        impl SubAssign<Ticks> for $name {
            fn sub_assign(&mut self, ticks: Ticks) {
                *self = *self - ticks;
            }
        }

        impl From<u64> for $name {
            fn from(number: u64) -> Self {
                Self(number)
            }
        }

        impl From<$name> for u64 {
            fn from(ticks: $name) -> Self {
                ticks.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

counts_in_ticks!(Tick, Ticks);

impl Mul<u64> for Ticks {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        self.saturating_mul(times)
    }
}

impl Div<u64> for Ticks {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        Self(self.0 / parts)
    }
}

impl Rem<u64> for Ticks {
    type Output = Self;

    fn rem(self, parts: u64) -> Self {
        Self(self.0 % parts)
    }
}

impl Sum for Ticks {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::ZERO, Add::add)
    }
}
