use core::{fmt, mem};

use super::{FixedStepper, Step};
use crate::time::{SimTime, Tick, TickRate, Ticks, UniqueStamp};

/// The deterministic clock: what gameplay reads in place of `Instant::now()`.
///
/// It counts ticks and knows no wall time. It is a plain value, one per world. A
/// [`SimulationClock`](crate::SimulationClock) owns one and moves it as wall time passes; a test
/// moves one by hand.
///
/// ```
/// use tickwarp::{GameClock, TickRate};
///
/// let mut clock = GameClock::new(TickRate::HZ_64);
/// clock.advance_sim_step();
/// assert_eq!(clock.now().as_millis_f64(), 15.625);
/// ```
#[derive(PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "saved::Saved", into = "saved::Saved")
)]
pub struct GameClock {
    // Lent to the world in place, so that the stamps of a step that panics stay taken.
    step: Step,
}

impl GameClock {
    /// A clock at tick 0.
    pub const fn new(rate: TickRate) -> Self {
        Self::at(SimTime::new(Tick::ZERO, rate), 0)
    }

    pub(crate) const fn at(now: SimTime, stamps_taken: u64) -> Self {
        Self { step: Step { now, stamps_taken, halted: false } }
    }

    /// The time since the last reset.
    #[inline]
    pub const fn now(&self) -> SimTime {
        self.step.now
    }

    /// A new id for something made at this tick.
    #[inline]
    pub fn unique_now(&mut self) -> UniqueStamp {
        self.step.unique_now()
    }

    /// Moves one tick on, and starts the stamp sequence again.
    ///
    /// At [`Tick::MAX`] it does neither, so that stamps stay unique.
    #[inline]
    pub fn advance_sim_step(&mut self) {
        self.skip(Ticks::ONE);
    }

    /// Goes back to tick 0 and the first stamp: a new game, or a fresh test.
    pub fn reset(&mut self) {
        *self = Self::new(self.now().rate());
    }

    /// Runs one tick of `world`, then advances. At [`Tick::MAX`] it does nothing.
    ///
    /// It does not ask [`is_ready`](FixedStepper::is_ready), and there is no frame to halt.
    #[inline]
    pub fn step<W: FixedStepper + ?Sized>(&mut self, world: &mut W) {
        if self.now().tick() < Tick::MAX {
            self.step_until_halt(world);
        }
    }

    /// Runs a tick below `Tick::MAX`, and tells whether the world halted.
    #[inline]
    pub(crate) fn step_until_halt<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> bool {
        let now = self.now();
        self.step.halted = false;
        world.step(&mut self.step);
        self.step.now = SimTime::new(Tick::new(now.tick().get() + 1), now.rate());
        self.step.stamps_taken = 0;
        mem::take(&mut self.step.halted)
    }

    #[inline]
    pub(crate) fn skip(&mut self, ticks: Ticks) {
        if ticks > Ticks::ZERO && self.now().tick() < Tick::MAX {
            self.step.now += ticks;
            self.step.stamps_taken = 0;
        }
    }

    pub(crate) fn stamps_taken(&self) -> u64 {
        self.step.stamps_taken
    }
}

// By hand, because a `Step` must not be `Clone`: a copy would repeat its stamps.
impl Clone for GameClock {
    fn clone(&self) -> Self {
        Self::at(self.now(), self.stamps_taken())
    }
}

impl fmt::Debug for GameClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameClock")
            .field("now", &self.now())
            .field("sequence", &self.stamps_taken())
            .finish()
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
