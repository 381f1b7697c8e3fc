//! One frame, from wall time to ticks.
//!
//! Every frame takes the one path in [`frame`], through these stages. Each is a small value that
//! hands its result to the next. Only the rhythm looks ahead: it reads the accumulator, and does not
//! change it.
//!
//! | Stage | File | Turns | Into |
//! |---|---|---|---|
//! | measure | [`wall`] | a reading of the source | the frame's delta |
//! | condition | [`conditioner`] | that delta | the time that counts, after pause, smoothing and slew |
//! | cut | [`limits`] | that time | what `max_delta` leaves of it |
//! | even out | [`rhythm`] | that time, with smoothing | time that gives equal frames equal ticks |
//! | accumulate | [`accumulator`] | that time | whole ticks asked for, and alpha |
//! | limit | [`limits`] | the ticks asked for | a plan |
//! | run | `sim/run.rs` | the plan | steps and coasts |
//! | account | [`ledger`] | what ran | what is owed or dropped, and the speed achieved |
//!
//! [`viewpoint`] then gives the render time. The stages are handed the settings in each frame and
//! keep nothing that follows from them, so a setter has nothing to bring up to date. [`jumps`] has all
//! that moves the tick outside a frame.

mod accumulator;
mod builder;
mod conditioner;
mod controls;
mod frame;
mod jumps;
mod ledger;
mod limits;
mod open_frame;
mod report;
mod rhythm;
mod save;
mod settings;
mod simulation_clock;
mod slow_start;
mod speedometer;
mod tick_map;
mod viewpoint;
mod wall;

pub use builder::ClockBuilder;
pub use report::{ClockStatus, FramePlan, FrameReport};
pub use save::ClockSave;
pub use simulation_clock::SimulationClock;
pub(crate) use tick_map::TickMap;
