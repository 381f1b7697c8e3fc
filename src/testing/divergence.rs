use core::fmt;

use super::scenario::Scenario;
use crate::time::{Tick, Ticks};

/// Where and how a world failed a determinism check. Its message suggests the likely cause.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::testing::DeterminismCheck;
///
/// struct Game(u32);
///
/// impl FixedStepper for Game {
///     fn step(&mut self, _: &mut Step) {}
/// }
///
/// let mut games = 0..; // as with a global counter, no two games are alike
/// let new_game = || Game(games.next().unwrap());
/// let check = DeterminismCheck::new(TickRate::HZ_60, Ticks::new(9), new_game, |game, _| game.0);
/// assert_eq!(check.run().unwrap_err().scenario(), "stepped a second time");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Divergence {
    #[cfg(feature = "serde")]
    pub(super) diff: Option<super::Diff>,
    pub(super) scenario: Scenario,
    pub(super) tick: Tick,
    pub(super) fault: Fault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    Differs,
    /// The states are alike, but the world has halted at other ticks.
    HaltsDiffer,
    /// The world would not go on from the tick.
    NeverReady,
    /// From the tick, a coast fell short of what `coast_limit` had promised.
    BrokenPromise {
        promised: Ticks,
        taken: Ticks,
    },
}

impl Divergence {
    pub(super) fn new(scenario: Scenario, tick: Tick, fault: Fault) -> Self {
        Self {
            #[cfg(feature = "serde")]
            diff: None,
            scenario,
            tick,
            fault,
        }
    }

    /// For a run that did not start at tick 0.
    #[cfg(feature = "session")]
    pub(crate) fn later_by(self, ticks: Ticks) -> Self {
        Self { tick: self.tick + ticks, ..self }
    }

    /// The first few fields that differ, if it came from
    /// [`run_and_diff`](super::DeterminismCheck::run_and_diff). The left values are those of the run
    /// that was stepped.
    #[cfg(feature = "serde")]
    pub fn differences(&self) -> &[super::Difference] {
        self.diff.as_ref().map_or(&[], super::Diff::differences)
    }

    /// The first tick at which the states were seen to differ.
    ///
    /// A fault in the step whose [`tick`](crate::Step::tick) is T shows at T + 1.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// How time was being delivered, in words for a person.
    pub fn scenario(&self) -> &'static str {
        self.scenario.name()
    }

    fn likely_cause(&self) -> &'static str {
        match self.scenario {
            Scenario::SteppedAgain => {
                "Both runs were stepped alike, so the world or its digest reads something other \
                 than ticks and inputs: hash-map iteration order, the wall clock, a global \
                 counter, an address, or an unseeded random generator."
            }
            Scenario::Harmless { is_in_every_tick: true, .. } => {
                "That was done before every step, and should have changed nothing. A wake is \
                 probably missed: something changes a sleeping thing and does not wake it, or \
                 wakes it too late. Or a thing acts whenever it is woken, or a cache is out of date."
            }
            Scenario::Harmless { .. } => {
                "That changes nothing before every step, but does before only some. A thing that \
                 is woken for nothing probably does not ask again for its next wake."
            }
            Scenario::RoundTrips | Scenario::UnevenRoundTrips => {
                "A field is probably left out of the save, or changed by loading it."
            }
            _ => {
                "Stepping alone repeats, so `coast` probably does not leave the state that as \
                 many steps would: it accumulates floats, or jumps over a timer or an event, \
                 perhaps because `coast_limit` allows too much."
            }
        }
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tick, scenario) = (self.tick, self.scenario());
        match self.fault {
            Fault::Differs => write!(
                f,
                "the state at tick {tick} differs from a run stepped tick by tick, in the scenario \
                 \"{scenario}\". {}",
                self.likely_cause()
            ),
            Fault::HaltsDiffer => write!(
                f,
                "by tick {tick} the world has halted at other ticks than in a run stepped tick by \
                 tick, in the scenario \"{scenario}\". {}",
                self.likely_cause()
            ),
            Fault::NeverReady => write!(
                f,
                "the world is never ready for tick {tick}, in the scenario \"{scenario}\". \
                 If it is a `Replay`, it has reached its end or no longer matches its recording: \
                 play it alone, and read its `outcome`. Otherwise give the world its inputs up \
                 front, so that `is_ready` holds for the whole run."
            ),
            Fault::BrokenPromise { promised, taken } => write!(
                f,
                "`coast_limit` promises too much at tick {tick}, in the scenario \"{scenario}\": \
                 it allowed a coast of {promised} ticks, but `coast` took {taken}."
            ),
        }?;
        #[cfg(feature = "serde")]
        if let Some(diff) = &self.diff {
            write!(f, "\nIn the stepped run and in this one, {diff}")?;
        }
        Ok(())
    }
}

/// The same as `Display`, since `unwrap` in a test prints this one.
impl fmt::Debug for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Divergence {}
