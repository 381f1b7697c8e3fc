use core::f64::consts::LN_2;
use core::mem;
use core::time::Duration;

use super::{Interpolate, PresentationInstant};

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
    followed_at: Option<PresentationInstant>,
}

impl<T: Interpolate + Clone> Damped<T> {
    /// A value at rest, which is also its first target. With a half-life of zero it is always at
    /// its target.
    pub fn new(value: T, half_life: Duration) -> Self {
        Self { target: value.clone(), value, half_life, followed_at: None }
    }

    /// Moves on by one frame, in which the target has moved to `target`, and returns the value.
    ///
    /// At a [cut](PresentationInstant::is_cut) it goes straight to the target. It eases by wall time
    /// in a pause or slow motion, and by the game's time under warp, so it then trails no further
    /// than at 1×.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let (start, mut camera) = (clock.time(), Damped::new(0.0, Duration::from_millis(100)));
    /// clock.set_time_scale(TimeScale::of(1000.0));
    /// for _ in 0..10 {
    ///     clock.advance_by(Duration::from_millis(16), &mut step_fn(|_| {}));
    ///     let ship = 100.0 * clock.render_time().secs_since(start);
    ///     assert!(ship - camera.follow_at(ship, clock.render_time()) < 15.0);
    /// }
    /// ```
    pub fn follow_at(&mut self, target: T, at: PresentationInstant) -> &T {
        let last = self.followed_at.replace(at);
        if at.is_cut() || last.is_some_and(|last| last.era() != at.era()) {
            (self.value, self.target) = (target.clone(), target);
            return &self.value;
        }
        let moved =
            last.map_or_else(|| at.secs_since(at.frame_start()), |last| at.secs_after(last).abs());
        self.ease(target, at.delta().as_secs_f64().max(moved))
    }

    /// [`follow_at`](Self::follow_at) for what has no instant, such as a panel of a menu: moves on
    /// by `delta`. If the target jumped and did not move, first pass it with a delta of zero.
    pub fn follow(&mut self, target: T, delta: Duration) -> &T {
        self.ease(target, delta.as_secs_f64())
    }

    fn ease(&mut self, target: T, secs: f64) -> &T {
        let old_target = mem::replace(&mut self.target, target);
        if self.half_life.is_zero() || !self.value.is_drawable() || !old_target.is_drawable() {
            self.value = self.target.clone();
        } else if secs > 0.0 {
            let decay = LN_2 * secs / self.half_life.as_secs_f64();
            let closed = -libm::expm1(-decay);
            // The value eases towards a mean of the target's path, in which recent points count
            // for more. That is halfway for a short frame, and near the end for a long one.
            let along = ((1.0 - closed / decay) / closed).clamp(0.5, 1.0);
            self.value =
                self.value.interpolate(&old_target.interpolate(&self.target, along), closed);
        }
        &self.value
    }

    /// The value as the last call left it.
    pub const fn value(&self) -> &T {
        &self.value
    }

    /// Changes how closely it follows, from the next call on.
    pub fn set_half_life(&mut self, half_life: Duration) {
        self.half_life = half_life;
    }

    /// Jumps to `value`, and is at rest there.
    pub fn teleport(&mut self, value: T) {
        (self.target, self.value) = (value.clone(), value);
    }

    /// Moves the value and its target alike, as for a floating-origin shift.
    pub fn shift(&mut self, mut by: impl FnMut(&mut T)) {
        by(&mut self.value);
        by(&mut self.target);
    }
}
