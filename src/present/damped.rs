use core::f64::consts::LN_2;
use core::mem;
use core::time::Duration;

use super::Interpolate;

/// A value that eases towards a target, such as a follow camera. It belongs to a presenter.
///
/// It halves its distance to a still target in each half-life. It takes the target to have moved
/// evenly since the last call, and solves that exactly. So it trails a moving target by the same
/// distance at any frame rate and under any jitter, which `x += (target - x) * k` does not.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut camera = Damped::new(0.0, Duration::from_millis(100));
/// camera.follow(80.0, Duration::ZERO); // the target jumps
/// let centre: f64 = *camera.follow(80.0, Duration::from_millis(200));
/// assert!((centre - 60.0).abs() < 1e-9);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damped<T> {
    value: T,
    target: T,
    half_life: Duration,
}

impl<T: Interpolate + Clone> Damped<T> {
    /// A value at rest, which is also its first target. With a half-life of zero it is always at
    /// its target.
    pub fn new(value: T, half_life: Duration) -> Self {
        Self { target: value.clone(), value, half_life }
    }

    /// Moves on by `delta`, in which the target has moved to `target`, and returns the value.
    ///
    /// Pass a frame's [`smoothed_delta`](crate::FrameReport::smoothed_delta). If the target jumped
    /// and did not move, first pass it with a delta of zero.
    pub fn follow(&mut self, target: T, delta: Duration) -> &T {
        let old_target = mem::replace(&mut self.target, target);
        if self.half_life.is_zero() {
            self.value = self.target.clone();
        } else if !delta.is_zero() {
            let decay = LN_2 * delta.div_duration_f64(self.half_life);
            let closed = -libm::expm1(-decay);
            // The value eases towards a mean of the target's path, in which recent points count
            // for more. That is halfway for a short frame, and near the end for a long one.
            let along = ((1.0 - closed / decay) / closed).clamp(0.5, 1.0);
            self.value =
                self.value.interpolate(&old_target.interpolate(&self.target, along), closed);
        }
        &self.value
    }

    /// The value as [`follow`](Self::follow) left it.
    pub const fn value(&self) -> &T {
        &self.value
    }

    /// Changes how closely it follows, from the next call on.
    pub fn set_half_life(&mut self, half_life: Duration) {
        self.half_life = half_life;
    }

    /// Jumps to `value`, and is at rest there.
    pub fn teleport(&mut self, value: T) {
        *self = Self::new(value, self.half_life);
    }

    /// Moves the value and its target alike, as for a floating-origin shift.
    pub fn shift(&mut self, mut by: impl FnMut(&mut T)) {
        by(&mut self.value);
        by(&mut self.target);
    }
}
