use super::span::{KnownRate, Unsaved, progress, remaining};
use crate::time::{ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks};

const NAME: &str = "Cooldown";

/// Something that can happen at most once in so many ticks.
///
/// It stores when it was triggered and counts nothing down, so it needs no update and is right
/// across a coast of any length.
///
/// ```
/// use tickwarp::{Cooldown, GameClock, TickRate, Ticks};
///
/// let now = GameClock::new(TickRate::HZ_60).now();
/// let mut gun = Cooldown::new(Ticks::new(6));
/// assert!(gun.try_trigger(now));
/// assert!(!gun.try_trigger(now + Ticks::new(5)));
/// assert!(gun.try_trigger(now + Ticks::new(6)));
/// ```
///
/// # Panics
/// It counts in the ticks of the first time that it is triggered with. Each method that takes a
/// [`SimTime`] panics at one of another rate, until [`change_rate`](ChangeRate::change_rate).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cooldown {
    duration: Ticks,
    triggered: Option<Tick>,
    #[cfg_attr(feature = "serde", serde(skip))]
    rate: KnownRate,
    /// The trigger before, which is drawn until the picture shows the latest.
    #[cfg_attr(feature = "serde", serde(skip))]
    earlier: Unsaved<Option<Tick>>,
}

impl Cooldown {
    /// A cooldown that is ready. One of zero ticks is always ready.
    pub const fn new(duration: Ticks) -> Self {
        Self { duration, triggered: None, rate: Unsaved(None), earlier: Unsaved(None) }
    }

    /// The wait after each trigger.
    pub const fn duration(&self) -> Ticks {
        self.duration
    }

    /// Whether the wait is over.
    #[track_caller]
    pub fn is_ready(&self, now: SimTime) -> bool {
        self.remaining(now) == Ticks::ZERO
    }

    /// Starts the wait if it is ready, and tells whether it was.
    #[track_caller]
    pub fn try_trigger(&mut self, now: SimTime) -> bool {
        let ready = self.is_ready(now);
        if ready {
            self.restart(now);
        }
        ready
    }

    /// Starts the wait, whether or not it was ready. Calling this in each tick on the ground gives
    /// a jump its coyote time.
    #[track_caller]
    pub fn restart(&mut self, now: SimTime) {
        self.rate.learn(NAME, now.rate());
        if self.triggered != Some(now.tick()) {
            self.earlier.0 = self.triggered;
        }
        self.triggered = Some(now.tick());
    }

    /// Ends the wait, so that it is ready.
    pub fn clear(&mut self) {
        self.triggered = None;
    }

    /// Changes the length, as for haste. A wait that is running then ends `duration` after it
    /// began. One that is over stays over.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let at = |tick| SimTime::new(Tick::new(tick), TickRate::HZ_60);
    /// let mut gun = Cooldown::new(Ticks::new(60));
    /// gun.restart(at(0));
    /// gun.set_duration(at(30), Ticks::new(40));
    /// assert_eq!(gun.remaining(at(30)), Ticks::new(10));
    /// ```
    #[track_caller]
    pub fn set_duration(&mut self, now: SimTime, duration: Ticks) {
        self.rate.learn(NAME, now.rate());
        if duration != self.duration {
            self.triggered = self.triggered.filter(|_| !self.is_ready(now));
            self.duration = duration;
        }
    }

    /// The first tick at which it is ready: 0 before any trigger, and at most [`Tick::MAX`].
    pub fn ready_at(&self) -> Tick {
        self.triggered.map_or(Tick::ZERO, |tick| tick + self.duration)
    }

    /// The ticks left to wait.
    #[track_caller]
    pub fn remaining(&self, now: SimTime) -> Ticks {
        self.rate.check(NAME, now.rate());
        self.triggered.map_or(Ticks::ZERO, |start| remaining(start, self.duration, now))
    }

    /// From 0 when triggered to 1 when ready. To draw it, use [`progress_at`](Self::progress_at).
    #[track_caller]
    pub fn progress(&self, now: SimTime) -> f64 {
        self.rate.check(NAME, now.rate());
        let passed = |start: Tick| start.until(now.tick()).get() as f64;
        self.triggered.map_or(1.0, |start| progress(passed(start), self.duration))
    }

    /// `shown_for` gives the ticks for which a picture has shown a step, and is negative until then.
    pub(crate) fn shown_progress(&self, shown_for: impl Fn(Tick, Option<TickRate>) -> f64) -> f64 {
        let Some(latest) = self.triggered else { return 1.0 };
        let passed = match shown_for(latest, self.rate.0) {
            passed @ 0.0.. => Some(passed),
            _ => self.earlier.0.map(|earlier| shown_for(earlier, self.rate.0)),
        };
        passed.map_or(1.0, |passed| progress(passed, self.duration))
    }
}

impl ChangeRate for Cooldown {
    #[track_caller]
    fn change_rate(&mut self, change: RateChange) {
        self.rate.change(NAME, change);
        self.earlier.0.change_rate(change);
        let ready_at = change.applied(self.ready_at());
        self.duration.change_rate(change);
        // It is the end that keeps its time, unless that never comes.
        let start = |old| {
            if ready_at == Tick::MAX { change.applied(old) } else { ready_at - self.duration }
        };
        self.triggered = self.triggered.map(start);
    }
}
