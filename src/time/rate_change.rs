use super::{SimTime, Tick, TickRate, Ticks};

/// A change of tick rate, to apply to each value that counts in ticks.
///
/// There is one rule: a tick or a count keeps its seconds, **rounded up** to a whole tick of the new
/// rate. So nothing comes early, and no length becomes zero. [`Tick::MAX`] and [`Ticks::MAX`] mean
/// never, and stay as they are. Periods that are not whole ticks at the new rate grow. Only a
/// [`History`](crate::present::History) rounds down, so that the picture never goes back.
///
/// [`SimulationClock::set_rate`](crate::SimulationClock::set_rate) gives one for a running game.
/// For an old save, make one from the save's rate.
///
/// | Value | At a change |
/// |---|---|
/// | `Cadence`, `GameTime` | The rate or the dilation stays exact. |
/// | `Lifetime` | It is drawn exactly as before. |
/// | `Scheduler`, `TimerId` | Convert the ids that you keep. Timers that come to share a tick fire in order of scheduling. |
/// | `Interpolated` | It comes to rest, which moves the picture on by less than an old tick. |
/// | `History` | Of states that come to share a tick, the latest stays. |
/// | `UniqueStamp`, `Cues`, `Controls`, queued input | They need no change. |
/// | a system in `at_rate` | The change skips less than one tick, and a faster system misses the ticks that fall there. |
///
/// ```
/// use tickwarp::gameplay::{ChangeRate, RateChange};
/// use tickwarp::prelude::*;
///
/// let mut old = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// old.commit_ticks(Ticks::new(600));
/// let (mut save, mut gun) = (old.save(), Cooldown::new(Ticks::new(60)));
/// gun.restart(old.time());
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(30));
/// let change = RateChange::new(save.time().rate(), clock.rate());
/// save.change_rate(change);
/// gun.change_rate(change);
/// clock.load(&save)?;
/// assert_eq!((clock.time().as_secs_f64(), gun.remaining(clock.time()).get()), (10.0, 30));
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use = "apply it to the world's timers with `ChangeRate::change_rate`"]
pub struct RateChange {
    from: TickRate,
    to: TickRate,
}

impl RateChange {
    /// The change for values that count in ticks of `from`.
    pub const fn new(from: TickRate, to: TickRate) -> Self {
        Self { from, to }
    }

    /// The old rate.
    pub const fn old_rate(self) -> TickRate {
        self.from
    }

    /// The new rate.
    pub const fn new_rate(self) -> TickRate {
        self.to
    }

    /// `value` after the change.
    pub(crate) fn applied<T: ChangeRate>(self, mut value: T) -> T {
        value.change_rate(self);
        value
    }
}

/// A value that counts in ticks, and can go on at another rate by the rule of [`RateChange`].
///
/// Implement it for a world with a line for each such field. Apply each change once.
///
/// A [`UniqueStamp`](crate::UniqueStamp) is an id, and stays as it is. A
/// [`Recording`](crate::Recording) cannot change, since its inputs and digests belong to its ticks.
///
/// ```
/// use tickwarp::gameplay::{ChangeRate, RateChange};
/// use tickwarp::prelude::*;
///
/// let mut fuse = Ticks::new(60);
/// fuse.change_rate(RateChange::new(TickRate::HZ_60, TickRate::hz(30)));
/// assert_eq!(fuse, Ticks::new(30));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot change its tick rate",
    note = "for a type of your own, implement `ChangeRate` with a line for each field that counts in ticks",
    note = "a `UniqueStamp` needs no change, and a `Recording` plays only at the rate that it was made at, since its inputs and digests belong to those ticks"
)]
pub trait ChangeRate {
    /// Converts it to the new rate.
    fn change_rate(&mut self, change: RateChange);
}

/// It knows its own rate, so only the new one counts.
impl ChangeRate for SimTime {
    fn change_rate(&mut self, change: RateChange) {
        let tick = if self.tick() == Tick::MAX { Tick::MAX } else { self.tick_at(change.to) };
        *self = Self::new(tick, change.to);
    }
}

impl ChangeRate for Tick {
    fn change_rate(&mut self, change: RateChange) {
        *self = change.applied(SimTime::new(*self, change.from)).tick();
    }
}

impl ChangeRate for Ticks {
    fn change_rate(&mut self, change: RateChange) {
        *self = Tick::ZERO.until(change.applied(Tick::ZERO + *self));
    }
}

impl<T: ChangeRate> ChangeRate for Option<T> {
    fn change_rate(&mut self, change: RateChange) {
        self.as_mut_slice().change_rate(change);
    }
}

impl<T: ChangeRate> ChangeRate for [T] {
    fn change_rate(&mut self, change: RateChange) {
        self.iter_mut().for_each(|value| value.change_rate(change));
    }
}
