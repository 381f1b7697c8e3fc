use core::time::Duration;

use crate::sim::Run;
use crate::time::{SimTime, Slew, Tick, Ticks, TimeScale};

/// What a frame may do. [`SimulationClock::plan`](crate::SimulationClock::plan) makes it.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// clock.set_time_scale(TimeScale::of(100_000.0));
/// let plan = clock.plan(Duration::from_millis(10));
/// assert_eq!((plan.wanted.get(), plan.budget.get()), (60_000, 1229));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FramePlan {
    /// How many ticks the frame may cover, owed ones included.
    pub wanted: Ticks,
    /// How many of those may be stepped one by one. The rest may only be coasted.
    pub budget: Ticks,
}

/// What a frame did.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let report = clock.advance_by(Duration::from_secs(1), &mut step_fn(|_| {})); // a stall
/// assert_eq!((report.ran().get(), report.dropped.get()), (8, 52));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FrameReport {
    /// Ticks run one by one.
    pub stepped: Ticks,
    /// Ticks jumped in closed form.
    pub coasted: Ticks,
    /// Ticks that were asked for, were not run, and are not owed to a later frame.
    pub dropped: Ticks,
    /// Whether the world ended the frame with [`Step::halt`](crate::Step::halt).
    pub halted: bool,
    /// Whether the clock reached the tick given to
    /// [`pause_at`](crate::SimulationClock::pause_at), and paused.
    pub arrived: bool,
    /// The frame's wall time as measured. It is given while paused too, so that a camera can
    /// orbit a paused world.
    pub real_delta: Duration,
    /// `real_delta` after [smoothing](crate::ClockBuilder::smoothing), and equal to it without.
    /// It is the instant's [`delta`](crate::PresentationInstant::delta). Pause, slew and the time
    /// scale do not change it.
    pub smoothed_delta: Duration,
}

impl FrameReport {
    pub(super) fn of(Run { stepped, coasted, halted, .. }: Run) -> Self {
        Self { stepped, coasted, halted, ..Self::default() }
    }

    /// Ticks stepped or coasted.
    pub fn ran(&self) -> Ticks {
        self.stepped + self.coasted
    }
}

/// The state of a clock at one moment, for an overlay or a log.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClockStatus {
    /// The current tick.
    pub tick: Tick,
    /// The current simulation time.
    pub time: SimTime,
    /// Whether the clock is paused.
    pub paused: bool,
    /// The tick at which it will pause, if any.
    pub pause_at: Option<Tick>,
    /// The scale that was asked for.
    pub time_scale: TimeScale,
    /// The scale that the last frame delivered.
    pub achieved_time_scale: f64,
    /// The scale that was delivered over about the last half second of play, which is steady enough
    /// to show. It is 0 while paused.
    pub average_time_scale: f64,
    /// The slew in force.
    pub slew: Slew,
    /// How far the frame is between the last two ticks.
    pub alpha: f64,
    /// Ticks dropped since the clock was started, reset, restored or loaded. It saturates.
    pub dropped_ticks: Ticks,
    /// Ticks that later frames will run besides their own. See
    /// [`owe`](crate::SimulationClock::owe).
    pub owed_ticks: Ticks,
}
