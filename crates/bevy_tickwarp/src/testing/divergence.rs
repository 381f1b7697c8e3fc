use std::fmt;

use bevy_utils::prelude::ShortName;
use tickwarp::{Error, Tick, Ticks};

use super::scenario::Scenario;

/// Where and how an app failed [`check_app`](super::check_app). Its message suggests the likely cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct AppDivergence {
    pub(super) scenario: Scenario,
    pub(super) tick: Tick,
    pub(super) played: Ticks,
    pub(super) fault: Fault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    /// With the first registered type that does.
    Differs(Option<&'static str>),
    Stuck,
    CannotSeek(Error),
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
        let (tick, scenario, cause) = (self.tick, self.scenario(), self.scenario.likely_cause());
        match self.fault {
            _ if self.scenario == Scenario::FrameInput => f.write_str(cause),
            Fault::Stuck => write!(
                f,
                "the app does not go on from tick {tick}, in the scenario \"{scenario}\". It pauses \
                 itself in every frame, or its timeline has a fault. Check fewer ticks, or play it alone."
            ),
            Fault::CannotSeek(error) => {
                write!(f, "a seek failed at tick {tick}, in the scenario \"{scenario}\": {error}")
            }
            Fault::Differs(in_type) => {
                write!(f, "the state at tick {tick} differs from a run of one tick a frame")?;
                in_type.iter().try_for_each(|name| write!(f, ", in `{}`", ShortName(name)))?;
                write!(f, ", in the scenario \"{scenario}\". {cause}")
            }
        }
    }
}

/// The same as `Display`, since `unwrap` in a test prints this one.
impl fmt::Debug for AppDivergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for AppDivergence {}
