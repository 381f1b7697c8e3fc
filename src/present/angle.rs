use core::f64::consts::{PI, TAU};
use core::hash::{Hash, Hasher};

use super::Interpolate;

/// A direction in a plane, which interpolates the short way round.
///
/// With `serde` it is a number of radians.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let halfway = Angle::from_degrees(350.0).interpolate(&Angle::from_degrees(10.0), 0.5);
/// assert!(halfway.degrees().abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Angle {
    /// Never NaN or −0, so that equal angles have equal bits.
    radians: f64,
}

impl Angle {
    /// The direction of `radians`, less any whole turns.
    ///
    /// # Panics
    /// If it is NaN or infinite, which is no direction.
    #[track_caller]
    pub fn from_radians(radians: f64) -> Self {
        assert!(radians.is_finite(), "an `Angle` was made from {radians}, which is no direction");
        let wrapped = match radians % TAU {
            turn if turn > PI => turn - TAU,
            turn if turn <= -PI => turn + TAU,
            turn => turn + 0.0,
        };
        Self { radians: wrapped }
    }

    /// [`from_radians`](Self::from_radians) for degrees.
    ///
    /// # Panics
    /// As `from_radians`.
    #[track_caller]
    pub fn from_degrees(degrees: f64) -> Self {
        Self::from_radians((degrees % 360.0).to_radians())
    }

    /// The angle in radians: above −π, and at most π.
    pub const fn radians(self) -> f64 {
        self.radians
    }

    /// The angle in degrees, from −180 to 180.
    pub fn degrees(self) -> f64 {
        self.radians.to_degrees()
    }
}

/// Half a turn goes the positive way.
impl Interpolate for Angle {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        let turn = Self::from_radians(next.radians - self.radians).radians;
        if alpha < 1.0 { Self::from_radians(self.radians + turn * alpha) } else { *next }
    }
}

impl Eq for Angle {}

impl Hash for Angle {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.radians.to_bits().hash(hasher);
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Angle {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.radians)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Angle {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let radians = f64::deserialize(deserializer)?;
        crate::sim::format::require(radians.is_finite(), "an angle is NaN or infinite")
            .map_err(serde::de::Error::custom)?;
        Ok(Self::from_radians(radians))
    }
}
