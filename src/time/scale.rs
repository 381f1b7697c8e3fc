use core::fmt;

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
    billionths: u64,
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
    pub fn from_f64(scale: f64) -> Result<Self, Error> {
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

    /// Above a few million an `f64` has fewer than nine decimals, and the last ones are noise.
    /// So this takes the shortest decimal that gives the same float.
    fn as_written(scale: f64) -> Self {
        let whole = scale as u64;
        let rounded_to = |places: u32| {
            let parts = 10_u64.pow(places);
            let fraction = ((scale - whole as f64) * parts as f64 + 0.5) as u64;
            Self { billionths: whole * BILLION + fraction * (BILLION / parts) }
        };
        (0..9).map(rounded_to).find(|short| short.as_f64() == scale).unwrap_or(rounded_to(9))
    }

    /// The scale as a number, where 1 is real time.
    pub fn as_f64(self) -> f64 {
        // One rounding while the count is exact as a float.
        if self.billionths < 1 << f64::MANTISSA_DIGITS {
            self.billionths as f64 / 1e9
        } else {
            (self.billionths / BILLION) as f64 + (self.billionths % BILLION) as f64 / 1e9
        }
    }

    pub(crate) fn billionths(self) -> u128 {
        u128::from(self.billionths)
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

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::TimeScale;
    use crate::Error;

    impl Serialize for TimeScale {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if serializer.is_human_readable() {
                serializer.serialize_f64(self.as_f64())
            } else {
                serializer.serialize_u64(self.billionths)
            }
        }
    }

    impl<'de> Deserialize<'de> for TimeScale {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let scale = if deserializer.is_human_readable() {
                Self::from_f64(f64::deserialize(deserializer)?)
            } else {
                let scale = Self { billionths: u64::deserialize(deserializer)? };
                (scale <= Self::MAX).then_some(scale).ok_or(Error::ScaleTooLarge)
            };
            scale.map_err(de::Error::custom)
        }
    }
}
