use std::fmt;

use tickwarp::{Tick, Ticks};

use super::scenario::Scenario;

/// Where and how an app failed [`check_app`](super::check_app). Its message suggests the likely cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AppDivergence {
    pub(super) scenario: Scenario,
    pub(super) tick: Tick,
    pub(super) played: Ticks,
    pub(super) is_stuck: bool,
}

impl AppDivergence {
    /// The tick of the first state that differs, or of the next. A fault in the step that leaves
    /// tick T shows at T + 1.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// How the app was being run, in words for a person.
    pub fn scenario(&self) -> &'static str {
        self.scenario.name()
    }
}

impl fmt::Display for AppDivergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tick, scenario) = (self.tick, self.scenario());
        if self.is_stuck {
            return write!(
                f,
                "the app does not go on from tick {tick}, in the scenario \"{scenario}\". It pauses \
                 itself in every frame, or its timeline has a fault. Check fewer ticks, or play it alone."
            );
        }
        write!(
            f,
            "the state at tick {tick} differs from a run of one tick a frame, in the scenario \
             \"{scenario}\". {}",
            self.scenario.likely_cause()
        )
    }
}

/// The same as `Display`, since `unwrap` in a test prints this one.
impl fmt::Debug for AppDivergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for AppDivergence {}
