use core::fmt;

use crate::Error;

/// A factor from 0.9 to 1.1 on wall time, to stay level with a peer. Exact to a millionth.
///
/// It is separate from the player's [`TimeScale`](crate::TimeScale): the two multiply, and only
/// the scale moves the stall guard. With `serde` it is a plain number.
///
/// ```
/// use tickwarp::Slew;
///
/// let ticks_ahead: f64 = 3.0;
/// let slew = Slew::from_f64((1.0 - 0.01 * ticks_ahead).clamp(0.9, 1.1))?;
/// assert_eq!(slew.as_f64(), 0.97);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slew {
    millionths: u32,
}

impl Slew {
    /// A factor of 1, the default.
    pub const NONE: Self = Self { millionths: 1_000_000 };

    /// `factor`, rounded to six decimal places.
    ///
    /// # Errors
    /// If that is not a number from 0.9 to 1.1.
    pub const fn from_f64(factor: f64) -> Result<Self, Error> {
        // The cast turns NaN and negatives into 0, which is out of range.
        match (factor * 1e6 + 0.5) as u32 {
            millionths @ 900_000..=1_100_000 => Ok(Self { millionths }),
            _ => Err(Error::SlewOutOfRange),
        }
    }

    /// The factor, where 1 is no slew.
    pub const fn as_f64(self) -> f64 {
        self.millionths as f64 / 1e6
    }

    pub(crate) fn millionths(self) -> u128 {
        u128::from(self.millionths)
    }
}

impl Default for Slew {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for Slew {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::with_unit(f, self.as_f64(), "×")
    }
}
