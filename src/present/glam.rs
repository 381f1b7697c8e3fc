//! `Interpolate` for each version of glam that has a feature.

macro_rules! interpolate_glam {
    ($glam:ident) => {
        interpolate_linearly!(f32: $glam::Vec2, $glam::Vec3, $glam::Vec3A, $glam::Vec4);
        interpolate_linearly!(f64: $glam::DVec2, $glam::DVec3, $glam::DVec4);
        interpolate_rotation!(f32: $glam::Quat);
        interpolate_rotation!(f64: $glam::DQuat);
    };
}

macro_rules! interpolate_rotation {
    ($scalar:ty: $quaternion:ty) => {
        /// Turns at a steady speed, the short way round.
        impl super::Interpolate for $quaternion {
            #[inline]
            fn interpolate(&self, next: &Self, alpha: f64) -> Self {
                // `slerp` rounds, so by itself it would move a rotation that is at rest.
                match alpha {
                    1.0.. => *next,
                    _ if alpha == 0.0 || self == next || *self == -*next => *self,
                    _ => self.slerp(*next, alpha as $scalar),
                }
            }

            fn is_drawable(&self) -> bool {
                self.is_finite()
            }
        }
    };
}

use super::interpolate::interpolate_linearly;

#[cfg(feature = "glam")]
interpolate_glam!(glam);
#[cfg(feature = "glam033")]
interpolate_glam!(glam033);
