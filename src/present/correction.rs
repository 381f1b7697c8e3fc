use core::time::Duration;

use super::Interpolate;

/// After this many half-lives, what is left is finer than an `f32`, and is dropped.
const LIFE: f64 = 24.0;

/// Hides a jump in a drawn value, by fading it out. It belongs to a presenter.
///
/// When a [`Prediction`](crate::sync::Prediction) is corrected, what it draws jumps. Tell this of
/// the jump, and pass the value through it in each frame. Unlike [`Damped`](super::Damped) it adds
/// no lag: with nothing absorbed it gives the value itself.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::present::Correction;
///
/// let half_life = Duration::from_millis(60);
/// let mut correction = Correction::new(half_life);
/// correction.absorb(10.0, 2.0);
/// assert_eq!(correction.apply(2.0, half_life), 10.0); // the jump does not show in its frame
/// assert_eq!(correction.apply(3.0, half_life), 7.0); // the motion does, and half of the jump
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction<T> {
    half_life: Duration,
    /// What has been absorbed since the last frame.
    fresh: Option<Offset<T>>,
    /// The rest, which later jumps are added to.
    fading: Option<Fading<T>>,
    /// What took in jumps for a whole life, and takes no more. So nothing lasts for good, not even
    /// a NaN in a type that cannot tell of one.
    retired: Option<Fading<T>>,
}

/// A difference, as two values, since `T` may have no subtraction.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Offset<T> {
    drawn: T,
    real: T,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fading<T> {
    /// At its full size, since halving it in place would stall on the rounding of large values.
    offset: Offset<T>,
    /// In half-lives: since its last jump, and since its first.
    faded: f64,
    age: f64,
}

impl<T: Interpolate + Clone> Correction<T> {
    /// A correction with nothing absorbed. What it absorbs halves in each `half_life`.
    pub const fn new(half_life: Duration) -> Self {
        Self { half_life, fresh: None, fading: None, retired: None }
    }

    /// Takes in a jump. `before` and `after` are the value at one instant, in the world as it was
    /// and as it is now. Neither has been through [`apply`](Self::apply). A jump from or to a NaN is
    /// ignored.
    pub fn absorb(&mut self, before: T, after: T) {
        if before.is_drawable() && after.is_drawable() {
            let drawn = match &self.fresh {
                Some(earlier) => earlier.added_to(&before),
                None => before,
            };
            self.fresh = Some(Offset { drawn, real: after });
        }
    }

    /// The value to draw, in a frame that has lasted `delta`. Call it once in each frame.
    pub fn apply(&mut self, value: T, delta: Duration) -> T {
        let halvings = if delta.is_zero() { 0.0 } else { delta.div_duration_f64(self.half_life) };
        for slot in [&mut self.fading, &mut self.retired] {
            if let Some(fading) = slot {
                (fading.faded, fading.age) = (fading.faded + halvings, fading.age + halvings);
            }
            slot.take_if(|fading| fading.faded > LIFE);
        }
        if self.retired.is_none() {
            self.retired = self.fading.take_if(|fading| fading.age > LIFE);
        }
        if let Some(mut offset) = self.fresh.take() {
            let mut age = 0.0;
            if let Some(earlier) = &mut self.fading {
                (offset.drawn, age) = (earlier.carry_to(offset.drawn), earlier.age);
            }
            self.fading = Some(Fading { offset, faded: 0.0, age });
        }
        if !value.is_drawable() {
            return value;
        }
        let parts = self.fading.iter_mut().chain(&mut self.retired);
        parts.fold(value, |value, fading| fading.carry_to(value))
    }

    /// Forgets what it has absorbed, for a jump that should show.
    pub fn clear(&mut self) {
        *self = Self::new(self.half_life);
    }
}

impl<T: Interpolate> Offset<T> {
    /// `value + drawn - real`, as the mirror image of `real` in the midpoint of the other two.
    fn added_to(&self, value: &T) -> T {
        value.interpolate(&self.drawn, 0.5).interpolate(&self.real, -1.0)
    }
}

impl<T: Interpolate + Clone> Fading<T> {
    /// `value` with what is left of the offset. The offset moves along with the value, since
    /// rotations only add up in this way over short distances.
    fn carry_to(&mut self, value: T) -> T {
        let drawn = self.offset.added_to(&value);
        self.offset = Offset { drawn, real: value };
        self.offset.real.interpolate(&self.offset.drawn, libm::exp2(-self.faded))
    }
}
