use core::hash::{Hash, Hasher};

use crate::time::{ChangeRate, RateChange, SimTime, Tick, Ticks};

/// When a thing was born and when it ended, so that it is drawn for exactly that long.
///
/// The picture is up to a tick behind the simulation. A shot that is removed in the step in which
/// it hits vanishes short of its target, and a new thing appears before whatever made it has got
/// there. So [`end`](Self::end) a thing, leave it out of gameplay from then on, draw it while it
/// [`is_visible`](Self::is_visible), and remove it once it [`is_removable`](Self::is_removable).
///
/// Its times may be of any rate, and are compared as seconds.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
/// let mut shot = Lifetime::existing();
/// clock.advance_by(Duration::from_millis(150), &mut step_fn(|step| shot.end(step.now())));
/// assert!(!shot.is_alive());
/// assert!(shot.is_visible(clock.render_time())); // it is still flying to where it hit
/// assert_eq!(shot.removable_at(), Some(Tick::new(1)));
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "saved::Saved")
)]
pub struct Lifetime {
    /// The first state that has it. `None` if every state has.
    from: Option<SimTime>,
    /// The first state in which it has ended, which is not before `from`.
    until: Option<SimTime>,
    /// The seconds by which changes of rate have moved `until` on, so that what has vanished is not
    /// drawn again. Not state: it is neither compared nor saved.
    #[cfg_attr(feature = "serde", serde(skip))]
    postponed_secs: f32,
}

impl Lifetime {
    /// The life of something that is made in the step whose time is `now`.
    pub fn new(now: SimTime) -> Self {
        Self { from: Some(now + Ticks::ONE), ..Self::existing() }
    }

    /// The life of something that is there from the start.
    pub const fn existing() -> Self {
        Self { from: None, until: None, postponed_secs: 0.0 }
    }

    /// Ends it in the step whose time is `now`. Only the first call counts. What ends in the step
    /// of its birth, or before, is never visible.
    pub fn end(&mut self, now: SimTime) {
        self.until = self.until.or(Some(now + Ticks::ONE).max(self.from));
    }

    /// Whether it takes part in the game: false as soon as [`end`](Self::end) was called.
    pub const fn is_alive(&self) -> bool {
        self.until.is_none()
    }

    /// Takes a birth or an end that is later than `now` as past. This is for a thing that lives on
    /// when the clock jumps back to `now`, and would otherwise wait for its old tick.
    pub fn make_past(&mut self, now: SimTime) {
        let is_later = |time: &SimTime| time.secs_since(now) > 0.0;
        self.from.take_if(|from| is_later(from));
        if self.until.as_ref().is_some_and(is_later) {
            *self = Self { until: Some(now), ..Self::existing() };
        }
    }

    /// The first step that may remove it unseen, as a tick of the rate that it was ended at. `None`
    /// while it is alive.
    pub fn removable_at(&self) -> Option<Tick> {
        self.until.map(SimTime::tick)
    }

    /// Whether the step whose time is `now` may remove it unseen.
    pub fn is_removable(&self, now: SimTime) -> bool {
        self.coast_limit(now) == Ticks::ZERO
    }

    /// How far a world may coast `from` a time of any rate, before this is to be removed.
    pub fn coast_limit(&self, from: SimTime) -> Ticks {
        self.until.map_or(Ticks::MAX, |until| from.until(until))
    }

    /// Whether a picture shows it, given whether that `has_reached` some seconds before a time.
    pub(crate) fn is_shown(&self, has_reached: impl Fn(f64, SimTime) -> bool) -> bool {
        self.from.is_none_or(|from| has_reached(0.0, from))
            && !self.until.is_some_and(|until| has_reached(self.postponed_secs.into(), until))
    }
}

/// It is drawn exactly as before. Only its removal moves on to a tick of the new rate.
impl ChangeRate for Lifetime {
    fn change_rate(&mut self, change: RateChange) {
        let exact =
            |from: SimTime| Some(change.applied(from)).filter(|new| new.secs_since(from) == 0.0);
        self.from = self.from.and_then(exact).or(self.from);
        if let Some(until) = &mut self.until {
            let before = *until;
            until.change_rate(change);
            // A millionth more, so that rounding never shows it late.
            self.postponed_secs += until.secs_since(before).max(0.0) as f32 * 1.000_001;
        }
    }
}

impl PartialEq for Lifetime {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.until) == (other.from, other.until)
    }
}

impl Eq for Lifetime {}

impl Hash for Lifetime {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.from, self.until).hash(hasher);
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Lifetime, SimTime, Tick};
    use crate::Error;
    use crate::sim::format::require;

    #[derive(serde::Deserialize)]
    #[serde(rename = "Lifetime")]
    pub(super) struct Saved {
        from: Option<SimTime>,
        until: Option<SimTime>,
    }

    impl TryFrom<Saved> for Lifetime {
        type Error = Error;

        fn try_from(Saved { from, until }: Saved) -> Result<Self, Error> {
            // A change of rate can leave an end at the last tick, and a birth of the old rate past it.
            let is_in_order = |(from, until): (SimTime, SimTime)| {
                until.secs_since(from) >= 0.0 || until.tick() == Tick::MAX
            };
            require(from.zip(until).is_none_or(is_in_order), "a lifetime ends before it begins")?;
            Ok(Self { from, until, ..Self::existing() })
        }
    }
}
