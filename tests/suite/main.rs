//! The library's tests, in one binary so that they link once. All run on mock time.

mod allocation;
mod clock_edges;
mod common;
mod determinism_check;
mod driver;
mod frame_patterns;
mod game_clock;
mod game_time;
#[cfg(all(feature = "serde", feature = "hecs"))]
mod golden;
#[cfg(all(feature = "serde", feature = "hecs"))]
mod hardening;
#[cfg(feature = "hecs")]
mod hecs_world;
mod input;
mod interpolation;
mod layering;
#[cfg(feature = "mock")]
mod mocks;
mod pacing;
mod plan;
mod properties;
mod render_time;
mod replay;
#[cfg(feature = "serde")]
mod saved_forms;
#[cfg(all(feature = "serde", feature = "hecs"))]
mod saved_types;
mod scheduler;
mod smoothing;
mod timers;
mod values;
mod work_budget;
