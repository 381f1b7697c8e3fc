use core::hash::{Hash, Hasher};
use core::time::Duration;

use crate::time::{BILLION, ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks, TimeScale};

/// In-world time: simulation time times a dilation that the game changes, for slow motion and
/// hit-stop.
///
/// Dilation is game state, and changes what a tick does. Warp is not, and changes only how soon
/// ticks run. The sum is kept in integers, so stepping and coasting agree to the nanosecond.
/// It stops at [`Tick::MAX`] dilated ticks.
///
/// A dilation of zero freezes the action. End that from a timer that is not dilated. To give one entity a
/// slow motion of its own, give it a `GameTime` too, and set that to `world.dilation() * own` in each
/// step. Draw with [`elapsed_at`](Self::elapsed_at) and [`dilated_at`](Self::dilated_at).
///
/// It counts in the ticks of the time that it was made at. A time of another rate counts as its
/// seconds.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{GameClock, GameTime, TickRate, Ticks, TimeScale};
///
/// let start = GameClock::new(TickRate::HZ_60).now();
/// let mut time = GameTime::new(start);
/// time.set_dilation(start + Ticks::new(60), TimeScale::from_f64(0.25)?);
/// assert_eq!(time.elapsed(start + Ticks::new(120)), Duration::from_millis(1250));
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "saved::Saved", into = "saved::Saved")
)]
pub struct GameTime {
    /// When the dilation last changed.
    since: SimTime,
    /// Billionths of a dilated tick that had passed by then.
    banked: u128,
    dilation: TimeScale,
    /// For drawing the tick before `since`. Not state: it is neither compared nor saved.
    earlier_dilation: TimeScale,
}

impl GameTime {
    const LAST: u128 = u64::MAX as u128 * BILLION as u128;

    /// In-world time that reads zero at `start`, undilated.
    pub const fn new(start: SimTime) -> Self {
        Self {
            since: start,
            banked: 0,
            dilation: TimeScale::REAL_TIME,
            earlier_dilation: TimeScale::ZERO,
        }
    }

    /// The dilation in force.
    pub const fn dilation(&self) -> TimeScale {
        self.dilation
    }

    /// Changes the dilation from `now` on, which includes the tick that leaves `now`.
    ///
    /// The past is not rewritten: a time before the last change counts as that change's time,
    /// here and in every method that takes a `SimTime`.
    pub fn set_dilation(&mut self, now: SimTime, dilation: TimeScale) {
        if dilation == self.dilation {
            return;
        }
        let passed = self.since.until(now);
        if passed > Ticks::ZERO {
            self.banked = self.billionths(self.since + passed);
            self.since += passed;
            self.earlier_dilation = self.dilation;
        }
        self.dilation = dilation;
    }

    /// The in-world time that has passed by `now`, rounded down to a nanosecond.
    pub fn elapsed(&self, now: SimTime) -> Duration {
        self.since.rate().duration_of_billionths(self.billionths(now))
    }

    /// The in-world seconds that one tick takes, for systems that integrate.
    pub fn delta_secs_f64(&self) -> f64 {
        self.since.rate().secs_in(self.dilation.as_f64())
    }

    /// [`delta_secs_f64`](Self::delta_secs_f64) as an `f32`.
    pub fn delta_secs_f32(&self) -> f32 {
        self.delta_secs_f64() as f32
    }

    /// In-world time in whole ticks, for timers that should slow down with the world.
    ///
    /// Give such a timer only dilated times.
    ///
    /// ```
    /// use tickwarp::{Cooldown, GameClock, GameTime, TickRate, Ticks, TimeScale};
    ///
    /// let now = GameClock::new(TickRate::HZ_60).now();
    /// let mut time = GameTime::new(now);
    /// time.set_dilation(now, TimeScale::from_f64(0.5)?);
    ///
    /// let mut gun = Cooldown::new(Ticks::new(10));
    /// gun.try_trigger(time.dilated(now));
    /// assert!(!gun.is_ready(time.dilated(now + Ticks::new(19))));
    /// assert_eq!(time.tick_reaching(gun.ready_at()), Some(now.tick() + Ticks::new(20)));
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn dilated(&self, now: SimTime) -> SimTime {
        self.whole_ticks(self.billionths(now))
    }

    /// The first tick, since the dilation last changed, at which [`dilated`](Self::dilated)
    /// reaches `due`: how far a world may coast. `None` if at this dilation it never does.
    pub fn tick_reaching(&self, due: Tick) -> Option<Tick> {
        let missing = (u128::from(due.get()) * u128::from(BILLION)).saturating_sub(self.banked);
        let ticks = match self.dilation.billionths() {
            0 if missing > 0 => return None,
            0 => 0,
            per_tick => u64::try_from(missing.div_ceil(per_tick)).ok()?,
        };
        self.since.tick().get().checked_add(ticks).map(Tick::new)
    }

    /// The billionths of a dilated tick that have passed by `now`.
    fn billionths(&self, now: SimTime) -> u128 {
        let rate = self.since.rate();
        let (tick, fraction) =
            if now.rate() == rate { (now.tick(), 0.0) } else { now.position_at(0.0, rate) };
        if tick < self.since.tick() { self.banked } else { self.billionths_after(tick, fraction) }
    }

    /// The same, by `fraction` of a tick after one of its own ticks.
    pub(crate) fn billionths_after(&self, tick: Tick, fraction: f64) -> u128 {
        let part = |dilation: TimeScale, share: f64| {
            ((dilation.billionths() as f64 * share + 0.5) as u128).min(dilation.billionths())
        };
        if tick < self.since.tick() {
            let is_last_before = tick + Ticks::ONE == self.since.tick();
            let short = if is_last_before { 1.0 - fraction } else { 1.0 };
            return self.banked.saturating_sub(part(self.earlier_dilation, short));
        }
        let ticks = u128::from(self.since.tick().until(tick).get());
        (self.banked + ticks * self.dilation.billionths() + part(self.dilation, fraction))
            .min(Self::LAST)
    }

    pub(crate) fn rate(&self) -> TickRate {
        self.since.rate()
    }

    pub(crate) fn whole_ticks(&self, billionths: u128) -> SimTime {
        SimTime::new(Tick::new((billionths / u128::from(BILLION)) as u64), self.since.rate())
    }

    fn state(&self) -> (SimTime, u128, TimeScale) {
        (self.since, self.banked, self.dilation)
    }
}

/// The time that has passed stays. Timers on its dilated time change as others do.
impl ChangeRate for GameTime {
    fn change_rate(&mut self, change: RateChange) {
        let since = change.applied(self.since);
        // A count of billionths can be too wide to convert in one piece.
        let banked = self.billionths(since);
        let fraction = (banked % u128::from(BILLION)) as f64 / BILLION as f64;
        let (ticks, fraction) = self.whole_ticks(banked).position_at(fraction, since.rate());
        let banked = u128::from(ticks.get()) * u128::from(BILLION)
            + (fraction * BILLION as f64 + 0.5) as u128;
        // What lies just before a later `since` already had the present dilation.
        let has_moved = since.secs_since(self.since) > 0.0;
        let earlier_dilation = if has_moved { self.dilation } else { self.earlier_dilation };
        *self = Self { since, banked: banked.min(Self::LAST), earlier_dilation, ..*self };
    }
}

impl PartialEq for GameTime {
    fn eq(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}

impl Eq for GameTime {}

impl Hash for GameTime {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state().hash(hasher);
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{BILLION, GameTime, SimTime, TimeScale};
    use crate::Error;
    use crate::sim::format::{self, require};

    /// The sum is in two parts because TOML has no 128-bit integers.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename = "GameTime")]
    pub(super) struct Saved {
        since: SimTime,
        ticks: u64,
        #[serde(deserialize_with = "format::billionths")]
        billionths: u32,
        dilation: TimeScale,
    }

    impl From<GameTime> for Saved {
        fn from(time: GameTime) -> Self {
            Self {
                since: time.since,
                ticks: time.whole_ticks(time.banked).tick().get(),
                billionths: (time.banked % u128::from(BILLION)) as u32,
                dilation: time.dilation,
            }
        }
    }

    impl TryFrom<Saved> for GameTime {
        type Error = Error;

        fn try_from(saved: Saved) -> Result<Self, Error> {
            let banked =
                u128::from(saved.ticks) * u128::from(BILLION) + u128::from(saved.billionths);
            require(banked <= Self::LAST, "in-world time is past the last tick")?;
            Ok(Self { banked, dilation: saved.dilation, ..Self::new(saved.since) })
        }
    }
}
