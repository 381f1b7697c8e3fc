use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Sub, SubAssign};

use crate::Error;

/// A point in simulation time: how many ticks have run.
///
/// Arithmetic saturates, at [`Tick::ZERO`] and [`Tick::MAX`].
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
}

/// A number of ticks.
///
/// Arithmetic saturates, at [`Ticks::ZERO`] and [`Ticks::MAX`].
/// [`TickRate::ticks_in`](crate::TickRate::ticks_in) makes one from a duration.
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

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

counts_in_ticks!(Tick, Ticks);

impl Sum for Ticks {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::ZERO, Add::add)
    }
}
