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
    /// The rest, and the half-lives since it last grew.
    fading: Option<(Offset<T>, f64)>,
}

/// A difference, as two values, since `T` may have no subtraction.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Offset<T> {
    drawn: T,
    real: T,
}

impl<T: Interpolate + Clone> Correction<T> {
    /// A correction with nothing absorbed. What it absorbs halves in each `half_life`.
    pub const fn new(half_life: Duration) -> Self {
        Self { half_life, fresh: None, fading: None }
    }

    /// Takes in a jump. `before` and `after` are the value at one instant, in the world as it was
    /// and as it is now. Neither has been through [`apply`](Self::apply).
    pub fn absorb(&mut self, before: T, after: T) {
        self.fresh = Some(Offset { drawn: before, real: after }.plus(self.fresh.as_ref()));
    }

    /// The value to draw, in a frame that has lasted `delta`. Call it once in each frame.
    pub fn apply(&mut self, value: T, delta: Duration) -> T {
        if let Some((offset, age)) = self.fading.as_mut().filter(|_| !delta.is_zero()) {
            let halvings = delta.div_duration_f64(self.half_life);
            offset.drawn = offset.real.interpolate(&offset.drawn, libm::exp2(-halvings));
            *age += halvings;
        }
        self.fading.take_if(|(_, age)| *age > LIFE);
        if let Some(fresh) = self.fresh.take() {
            self.fading = Some((fresh.plus(self.fading.as_ref().map(|old| &old.0)), 0.0));
        }
        match &self.fading {
            Some((offset, _)) => offset.added_to(&value),
            None => value,
        }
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

    fn plus(self, other: Option<&Self>) -> Self {
        match other {
            Some(other) => Self { drawn: other.added_to(&self.drawn), ..self },
            None => self,
        }
    }
}
