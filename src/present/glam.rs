use ::glam::{DQuat, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec3A, Vec4};

use super::Interpolate;
use super::interpolate::interpolate_linearly;

interpolate_linearly!(f32: Vec2, Vec3, Vec3A, Vec4);
interpolate_linearly!(f64: DVec2, DVec3, DVec4);

/// Turns at a steady speed, the short way round.
impl Interpolate for Quat {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        self.slerp(*next, alpha as f32)
    }
}

/// Turns at a steady speed, the short way round.
impl Interpolate for DQuat {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        self.slerp(*next, alpha)
    }
}
