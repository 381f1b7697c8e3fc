use core::hash::{Hash, Hasher};
use core::mem;

use super::{Interpolate, PresentationInstant};
use crate::time::{ChangeRate, RateChange, SimTime, Tick, Ticks};

/// Simulation state that is drawn smoothly between ticks.
///
/// The simulation reads and writes it with a [`SimTime`], and a presenter samples it with a
/// [`PresentationInstant`]. It remembers the tick in which it changed, so there is no copy pass,
/// and a value at rest costs nothing.
///
/// It knows its last move only by tick number. So [`teleport`](Self::teleport) a value that
/// outlives a reset, a load or a rollback, or that move is drawn again when the tick comes round.
///
/// `Clone` keeps the history. Equality, hashing and serde cover the current value alone.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{Interpolated, ManualSource, SimulationClock, TickRate, step_fn};
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_hz(10)?);
/// let mut x = Interpolated::new(0.0);
/// clock.advance_by(Duration::from_millis(125), &mut step_fn(|step| x.set(step.now(), 10.0)));
/// assert_eq!(x.sample(clock.render_time()), 2.5);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpolated<T> {
    previous: T,
    current: T,
    /// The tick that the last change led to. No change leads to tick 0, so that means at rest.
    reached: Tick,
}

impl<T> Interpolated<T> {
    /// A value at rest, so that a new thing never slides in from the origin.
    pub fn new(value: T) -> Self
    where
        T: Clone,
    {
        Self { previous: value.clone(), current: value, reached: Tick::ZERO }
    }

    /// The simulation's value.
    ///
    /// `now` is proof that the caller is on the simulation's side. It selects nothing: the value
    /// is always the latest one written.
    pub fn get(&self, now: SimTime) -> &T {
        let _ = now;
        &self.current
    }

    /// Moves to `value` over the tick that leaves `now`. It may be called often in one tick.
    ///
    /// Call it in a step. In a coast or between ticks, [`teleport`](Self::teleport).
    pub fn set(&mut self, now: SimTime, value: T) {
        let reached = now.tick() + Ticks::ONE;
        if self.reached == reached {
            self.current = value;
        } else {
            self.previous = mem::replace(&mut self.current, value);
            self.reached = reached;
        }
    }

    /// Jumps to `value`, with no streak from where it was.
    pub fn teleport(&mut self, value: T)
    where
        T: Clone,
    {
        *self = Self::new(value);
    }

    /// Moves both states alike, so that motion stays smooth across a floating-origin shift or the
    /// edge of a wrapping world.
    ///
    /// ```
    /// # let now = tickwarp::GameClock::new(tickwarp::TickRate::HZ_60).now();
    /// let mut x = tickwarp::Interpolated::new(99.0);
    /// x.set(now, 101.0);
    /// x.shift(|x| *x -= 100.0); // drawn from -1 to 1, and not back across the world
    /// assert_eq!(*x.get(now), 1.0);
    /// ```
    pub fn shift(&mut self, mut by: impl FnMut(&mut T)) {
        by(&mut self.previous);
        by(&mut self.current);
    }

    /// The value to draw. One that did not change in the last tick is drawn where it is.
    ///
    /// # Panics
    /// If `at` is delayed or dilated, since only the last tick is remembered.
    #[inline]
    #[track_caller]
    pub fn sample(&self, at: PresentationInstant) -> T
    where
        T: Interpolate + Clone,
    {
        if self.is_moving(at) {
            self.previous.interpolate(&self.current, at.alpha())
        } else {
            self.current.clone()
        }
    }

    /// The value to draw, for one that has nothing in between, such as a flag or an animation.
    /// It is the old value until the picture reaches the new one.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
    /// let mut pose = Interpolated::new("falling");
    /// clock.advance_by(Duration::from_millis(150), &mut step_fn(|step| pose.set(step.now(), "landed")));
    /// assert_eq!(*pose.sample_discrete(clock.render_time()), "falling");
    /// ```
    ///
    /// # Panics
    /// As [`sample`](Self::sample).
    #[track_caller]
    pub fn sample_discrete(&self, at: PresentationInstant) -> &T {
        if self.is_moving(at) { &self.previous } else { &self.current }
    }

    #[inline]
    #[track_caller]
    fn is_moving(&self, at: PresentationInstant) -> bool {
        if at.is_shifted() {
            sampled_at_a_shifted_instant();
        }
        self.reached == at.reached() && at.alpha() < 1.0
    }
}

#[cold]
#[track_caller]
fn sampled_at_a_shifted_instant() -> ! {
    panic!(
        "an `Interpolated` remembers only its last tick, and was sampled at a delayed or dilated \
         instant: pass the frame's own instant, or keep a `History`"
    )
}

/// It comes to rest at its value, since its last move was in a tick of the old rate.
impl<T> ChangeRate for Interpolated<T> {
    fn change_rate(&mut self, _: RateChange) {
        self.reached = Tick::ZERO;
    }
}

impl<T: PartialEq> PartialEq for Interpolated<T> {
    fn eq(&self, other: &Self) -> bool {
        self.current == other.current
    }
}

impl<T: Eq> Eq for Interpolated<T> {}

impl<T: Hash> Hash for Interpolated<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.current.hash(hasher);
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for Interpolated<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.current.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: serde::Deserialize<'de> + Clone> serde::Deserialize<'de> for Interpolated<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}
