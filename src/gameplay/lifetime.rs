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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

impl Lifetime {
    /// The life of something that is made in the step whose time is `now`.
    pub fn new(now: SimTime) -> Self {
        Self { from: Some(now + Ticks::ONE), until: None }
    }

    /// The life of something that is there from the start.
    pub const fn existing() -> Self {
        Self { from: None, until: None }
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

    /// The first step that may remove it unseen, as a tick of the rate that it was ended at. A
    /// coast stops there. `None` while it is alive.
    pub fn removable_at(&self) -> Option<Tick> {
        self.until.map(SimTime::tick)
    }

    /// Whether the step whose time is `now` may remove it unseen.
    pub fn is_removable(&self, now: SimTime) -> bool {
        self.removal(now).is_some_and(|tick| tick <= now.tick())
    }

    /// [`Self::removable_at`], in the ticks of `now`.
    pub(crate) fn removal(&self, now: SimTime) -> Option<Tick> {
        self.until.map(|until| until.tick_at(now.rate()))
    }

    /// Whether a picture that `has_reached` some times shows it.
    pub(crate) fn is_shown(&self, has_reached: impl Fn(SimTime) -> bool) -> bool {
        self.from.is_none_or(&has_reached) && !self.until.is_some_and(has_reached)
    }
}

impl ChangeRate for Lifetime {
    fn change_rate(&mut self, change: RateChange) {
        self.from.change_rate(change);
        self.until.change_rate(change);
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Lifetime, SimTime};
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
            require(until.is_none() || from <= until, "a lifetime ends before it begins")?;
            Ok(Self { from, until })
        }
    }
}
