//! From wall time to ticks.

mod accumulator;
mod builder;
mod driver;
mod ledger;
mod limits;
mod planner;
mod report;
mod save;
mod simulation_clock;

pub use builder::ClockBuilder;
pub use report::{ClockStatus, FramePlan, FrameReport};
pub use save::ClockSave;
pub use simulation_clock::SimulationClock;
