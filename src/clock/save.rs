use crate::Error;
use crate::sim::{GameClock, Step};
use crate::time::{ChangeRate, RateChange, SimTime, Tick, TickRate};

/// What a clock needs in order to play on: a format version, the rate, the tick and the stamp
/// sequence.
///
/// The accumulator, pause, scale and slew are left out: they say how time is delivered, and are
/// not game state. With `serde`, a newer version or an invalid value is refused as it is read.
///
/// ```
/// use tickwarp::{ManualSource, SimulationClock, TickRate, Ticks};
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// clock.commit_ticks(Ticks::new(90));
/// let save = clock.save();
///
/// let mut later = SimulationClock::new(ManualSource::new(), save.time().rate());
/// later.load(&save)?;
/// assert_eq!(later.time(), clock.time());
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClockSave {
    #[cfg(feature = "serde")]
    version: crate::sim::format::Version<1>,
    rate: TickRate,
    tick: Tick,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::sim::format::counter"))]
    sequence: u64,
}

impl ClockSave {
    pub(super) fn of(game: &GameClock) -> Self {
        Self {
            #[cfg(feature = "serde")]
            version: crate::sim::format::Version,
            rate: game.now().rate(),
            tick: game.now().tick(),
            sequence: game.stamps_taken(),
        }
    }

    /// For a save that is made after a tick's inputs and before its step, while the clock is busy
    /// running that tick. It has the stamps that the inputs took.
    pub fn within(step: &Step) -> Self {
        let (now, stamps_taken) = step.progress();
        Self::of(&GameClock::at(now, stamps_taken))
    }

    /// The time at which it was saved.
    pub const fn time(&self) -> SimTime {
        SimTime::new(self.tick, self.rate)
    }

    pub(super) fn game_clock(&self, rate: TickRate) -> Result<GameClock, Error> {
        if self.rate != rate {
            return Err(Error::RateMismatch { saved: self.rate, clock: rate });
        }
        Ok(GameClock::at(self.time(), self.sequence))
    }
}

impl ChangeRate for ClockSave {
    fn change_rate(&mut self, change: RateChange) {
        *self = Self::of(&change.applied(GameClock::at(self.time(), self.sequence)));
    }
}
