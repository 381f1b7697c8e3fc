use alloc::collections::VecDeque;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::time::Duration;

use super::frame::Serial;
use crate::time::{SimTime, Ticks};

/// Things that a step wants seen or heard once: sounds, particles, rumble.
///
/// A sound that is played in a step comes a tick before the picture shows its cause, and comes
/// again after a rollback. So keep a `Cues` in the world and [`raise`](Self::raise) cues there. A
/// [`CueReader`](super::CueReader) gives each one when the picture gets to it.
///
/// Cues are not game state. `Clone` keeps them, but all `Cues` are equal and hash alike, and a save
/// holds only the limits. Use a new one for a new game.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
/// let (mut sounds, mut speaker) = (Cues::new(), CueReader::new());
///
/// clock.advance_by(Duration::from_millis(150), &mut step_fn(|step| sounds.raise(step.now(), "bang")));
/// assert_eq!(speaker.read(&sounds, clock.render_time()).next(), None);
///
/// clock.advance_by(Duration::from_millis(50), &mut step_fn(|_| {}));
/// assert_eq!(speaker.read(&sounds, clock.render_time()).next(), Some("bang"));
/// ```
pub struct Cues<E> {
    /// In order of time, and then of raising.
    pub(super) kept: VecDeque<Cue<E>>,
    /// How many have left the front of `kept`. With these, each cue has a position in the run.
    pub(super) forgotten: u64,
    pub(super) limits: Retention,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Cues"))]
pub(super) struct Retention {
    pub max_age: Duration,
    pub max_count: u32,
}

impl Retention {
    pub fn kept_at_any_age(self) -> usize {
        self.max_count as usize / 64
    }
}

#[derive(Clone)]
pub(super) struct Cue<E> {
    /// Tells a cue and its clones from any other, so that a reader sees where a rollback began.
    pub serial: Serial,
    /// When the picture shows the step that raised it.
    pub time: SimTime,
    pub value: E,
}

impl<E> Cues<E> {
    /// Keeps the cues of the last 10 s of simulation time, which covers any rollback, and at most
    /// 4,096. It keeps the latest 64 however old they are, so rare cues are heard at any warp.
    pub const fn new() -> Self {
        Self::with_limits(Duration::from_secs(10), 4096)
    }

    /// Keeps cues for `max_age` of simulation time, and at most the latest `max_count`. A 64th of
    /// that count is kept at any age. A reader counts the others as
    /// [missed](super::CueReader::missed).
    pub const fn with_limits(max_age: Duration, max_count: u32) -> Self {
        Self { kept: VecDeque::new(), forgotten: 0, limits: Retention { max_age, max_count } }
    }

    /// Adds a cue in the step whose time is `now`, which may be of any rate.
    pub fn raise(&mut self, now: SimTime, cue: E) {
        let Retention { max_age, max_count } = self.limits;
        while self.kept.front().is_some_and(|oldest| {
            self.kept.len() >= max_count as usize
                || self.kept.len() >= self.limits.kept_at_any_age()
                    && now.secs_since(oldest.time) > max_age.as_secs_f64()
        }) {
            self.kept.pop_front();
            self.forgotten += 1;
        }
        if max_count == 0 {
            self.forgotten += 1;
            return;
        }
        // Only a cue from a slower system can be later.
        let time = now + Ticks::ONE;
        let later =
            self.kept.iter().rev().take_while(|cue| cue.time.secs_since(time) > 0.0).count();
        self.kept.insert(self.kept.len() - later, Cue { serial: Serial::next(), time, value: cue });
    }

    /// Takes back the cues that the step whose time is `now` raised, and all later ones. This is for
    /// a rollback that does not restore the `Cues` with the world. A reader knows those that are
    /// raised again.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let (mut sounds, start) = (Cues::new(), clock.time());
    /// clock.run_ticks(Ticks::new(5), &mut step_fn(|step| sounds.raise(step.now(), "step")));
    /// sounds.forget_from(start + Ticks::ONE);
    /// assert_eq!(CueReader::new().read(&sounds, clock.render_time()).count(), 1);
    /// ```
    pub fn forget_from(&mut self, now: SimTime) {
        self.kept.truncate(self.kept.partition_point(|cue| cue.time.secs_since(now) <= 0.0));
    }

    pub(super) fn at_position(&self, position: u64) -> Option<&Cue<E>> {
        self.kept.get(position.checked_sub(self.forgotten)?.try_into().ok()?)
    }
}

impl<E: Clone> Clone for Cues<E> {
    fn clone(&self) -> Self {
        Self { kept: self.kept.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.kept.clone_from(&source.kept);
        (self.forgotten, self.limits) = (source.forgotten, source.limits);
    }
}

impl<E> Default for Cues<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> PartialEq for Cues<E> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<E> Eq for Cues<E> {}

impl<E> Hash for Cues<E> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<E: fmt::Debug> fmt::Debug for Cues<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.kept).finish()
    }
}

impl<E: fmt::Debug> fmt::Debug for Cue<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {}", self.value, self.time)
    }
}

#[cfg(feature = "serde")]
impl<E> serde::Serialize for Cues<E> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.limits.serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de, E> serde::Deserialize<'de> for Cues<E> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { limits: Retention::deserialize(deserializer)?, ..Self::new() })
    }
}
