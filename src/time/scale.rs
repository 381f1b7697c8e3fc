use core::fmt;
use core::ops::Mul;

use super::BILLION;
use crate::Error;

/// How fast time runs: from 0 to 10⁹ times real time, exact to nine decimal places.
///
/// With `serde`, a settings file holds it as a plain number.
///
/// ```
/// use tickwarp::TimeScale;
///
/// let slow = TimeScale::from_f64(0.1)?;
/// assert!(slow < TimeScale::REAL_TIME);
/// assert_eq!(slow.to_string(), "0.1×");
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "relative_speed")]
pub struct TimeScale {
    pub(super) billionths: u64,
}

impl TimeScale {
    /// Holds time still.
    pub const ZERO: Self = Self { billionths: 0 };
    /// 1×, the default.
    pub const REAL_TIME: Self = Self { billionths: BILLION };
    /// 10⁹×.
    pub const MAX: Self = Self { billionths: BILLION * BILLION };

    /// `scale`, rounded to nine decimal places.
    ///
    /// # Errors
    /// If it is NaN, infinite, negative, above 10⁹, or positive but would round to 0.
    pub const fn from_f64(scale: f64) -> Result<Self, Error> {
        match scale {
            _ if scale.is_nan() => Err(Error::ScaleNan),
            _ if scale.is_infinite() => Err(Error::ScaleInfinite),
            ..0.0 => Err(Error::ScaleNegative),
            _ if scale > Self::MAX.as_f64() => Err(Error::ScaleTooLarge),
            _ => match Self::as_written(scale) {
                Self::ZERO if scale > 0.0 => Err(Error::ScaleTooSmall),
                rounded => Ok(rounded),
            },
        }
    }

    /// [`from_f64`](Self::from_f64) for a constant.
    ///
    /// ```
    /// use tickwarp::TimeScale;
    ///
    /// const SPEEDS: [TimeScale; 3] = [TimeScale::of(0.5), TimeScale::REAL_TIME, TimeScale::of(1e5)];
    /// assert_eq!(SPEEDS.map(TimeScale::as_f64), [0.5, 1.0, 1e5]);
    /// ```
    ///
    /// # Panics
    /// Where `from_f64` gives an error. In a constant, that is an error at compile time.
    #[track_caller]
    pub const fn of(scale: f64) -> Self {
        match Self::from_f64(scale) {
            Ok(scale) => scale,
            Err(_) => panic!("a time scale must be 0, or a number from 1e-9 to 1e9"),
        }
    }

    /// Above a few million an `f64` has fewer than nine decimals, and the last ones are noise.
    /// So this takes the shortest decimal that gives the same float.
    const fn as_written(scale: f64) -> Self {
        let (whole, mut parts) = (scale as u64, 1);
        loop {
            let fraction = ((scale - whole as f64) * parts as f64 + 0.5) as u64;
            let rounded = Self { billionths: whole * BILLION + fraction * (BILLION / parts) };
            if parts == BILLION || rounded.as_f64() == scale {
                return rounded;
            }
            parts *= 10;
        }
    }

    /// The scale as a number, where 1 is real time.
    pub const fn as_f64(self) -> f64 {
        // One rounding while the count is exact as a float.
        if self.billionths < 1 << f64::MANTISSA_DIGITS {
            self.billionths as f64 / 1e9
        } else {
            (self.billionths / BILLION) as f64 + (self.billionths % BILLION) as f64 / 1e9
        }
    }

    /// Anything above [`MAX`](Self::MAX) counts as that.
    pub(crate) fn from_billionths(billionths: u64) -> Self {
        Self { billionths }.min(Self::MAX)
    }

    pub(crate) fn billionths(self) -> u128 {
        u128::from(self.billionths)
    }
}

/// The product, to the nearest billionth. It stops at [`TimeScale::MAX`], and is zero only if a
/// factor is.
impl Mul for TimeScale {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let exact = self.billionths() * other.billionths();
        let nearest = (exact + u128::from(BILLION / 2)) / u128::from(BILLION);
        Self { billionths: nearest.clamp(exact.min(1), Self::MAX.billionths()) as u64 }
    }
}

impl Default for TimeScale {
    fn default() -> Self {
        Self::REAL_TIME
    }
}

impl fmt::Debug for TimeScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TimeScale").field(&self.as_f64()).finish()
    }
}

impl fmt::Display for TimeScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::with_unit(f, self.as_f64(), "×")
    }
}
