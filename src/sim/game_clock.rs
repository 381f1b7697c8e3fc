use super::{FixedStepper, Marks, Step};
use crate::time::{ChangeRate, RateChange, SimTime, Tick, TickRate, Ticks, UniqueStamp};

/// The deterministic clock: what gameplay reads in place of `Instant::now()`.
///
/// It counts ticks and knows no wall time. It is a plain value, one per world. A
/// [`SimulationClock`](crate::SimulationClock) owns one and moves it as wall time passes; a test
/// moves one by hand.
///
/// Code that reads a global clock can keep one in a `static Mutex`, and call
/// [`advance_sim_step`](Self::advance_sim_step) in each step. `now().as_millis_f64()` then replaces
/// `performance.now()`.
///
/// ```
/// use tickwarp::{GameClock, TickRate};
///
/// let mut clock = GameClock::new(TickRate::HZ_64);
/// clock.advance_sim_step();
/// assert_eq!(clock.now().as_millis_f64(), 15.625);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::Saved", into = "saved::Saved")
)]
pub struct GameClock {
    now: SimTime,
    stamps_taken: u64,
}

impl GameClock {
    /// A clock at tick 0.
    pub const fn new(rate: TickRate) -> Self {
        Self::starting_at(SimTime::new(Tick::ZERO, rate))
    }

    /// A clock at `now`, to [run](Self::run_until) a copy of a world that is at that time.
    pub const fn starting_at(now: SimTime) -> Self {
        Self::at(now, 0)
    }

    pub(crate) const fn at(now: SimTime, stamps_taken: u64) -> Self {
        Self { now, stamps_taken }
    }

    /// The time since the last reset.
    pub const fn now(&self) -> SimTime {
        self.now
    }

    /// A new id for something made at this tick.
    pub fn unique_now(&mut self) -> UniqueStamp {
        UniqueStamp::next(&mut self.stamps_taken, self.now)
    }

    /// Moves one tick on, and starts the stamp sequence again.
    ///
    /// At [`Tick::MAX`] it does neither, so that stamps stay unique.
    pub fn advance_sim_step(&mut self) {
        self.skip(Ticks::ONE);
    }

    /// Goes back to tick 0 and the first stamp: a new game, or a fresh test.
    pub fn reset(&mut self) {
        *self = Self::new(self.now().rate());
    }

    /// Runs one tick of `world`, then advances. If the world is not
    /// [ready](FixedStepper::is_ready), or at [`Tick::MAX`], it does nothing.
    pub fn step<W: FixedStepper + ?Sized>(&mut self, world: &mut W) {
        if self.can_step(world) {
            self.run_one(world);
        }
    }

    pub(crate) fn can_step<W: FixedStepper + ?Sized>(&self, world: &W) -> bool {
        self.now.tick() < Tick::MAX && world.is_ready(self.now.tick())
    }

    /// Runs a tick below `Tick::MAX`.
    #[inline]
    pub(crate) fn run_one<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> Marks {
        let marks = self.within_the_tick(|step| world.step(step));
        *self = Self::at(SimTime::new(Tick::new(self.now.tick().get() + 1), self.now.rate()), 0);
        marks
    }

    /// Lends the step that leaves the present tick, and stays at that tick.
    #[inline]
    pub(crate) fn within_the_tick(&mut self, run: impl FnOnce(&mut Step)) -> Marks {
        /// Hands the stamps back even if the step panics, so that none is given out twice.
        struct Lent<'a>(Step, &'a mut u64);

        impl Drop for Lent<'_> {
            fn drop(&mut self) {
                *self.1 = self.0.stamps_taken;
            }
        }

        let (now, stamps_taken) = (self.now, self.stamps_taken);
        let mut lent = Lent(
            Step { now, outer_now: now, stamps_taken, marks: Marks::default() },
            &mut self.stamps_taken,
        );
        run(&mut lent.0);
        lent.0.marks
    }

    pub(crate) fn skip(&mut self, ticks: Ticks) {
        if ticks > Ticks::ZERO && self.now().tick() < Tick::MAX {
            self.now += ticks;
            self.stamps_taken = 0;
        }
    }

    pub(crate) fn stamps_taken(&self) -> u64 {
        self.stamps_taken
    }
}

/// The stamp sequence goes on, so stamps stay unique even if the rate is changed back.
impl ChangeRate for GameClock {
    fn change_rate(&mut self, change: RateChange) {
        self.now.change_rate(change);
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{GameClock, SimTime, Tick, TickRate};
    use crate::sim::format;

    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename = "GameClock")]
    pub(super) struct Saved {
        rate: TickRate,
        tick: Tick,
        #[serde(deserialize_with = "format::counter")]
        sequence: u64,
    }

    impl From<GameClock> for Saved {
        fn from(clock: GameClock) -> Self {
            let now = clock.now();
            Self { rate: now.rate(), tick: now.tick(), sequence: clock.stamps_taken() }
        }
    }

    impl From<Saved> for GameClock {
        fn from(saved: Saved) -> Self {
            Self::at(SimTime::new(saved.tick, saved.rate), saved.sequence)
        }
    }
}
