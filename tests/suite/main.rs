//! The library's tests, in one binary so that they link once. All run on mock time.
//!
//! The folders are those of `src`, and `saves` for the saved forms of them all. `changes` plays all
//! parts together through each change of time, and `inside_a_tick` asks when within a tick things happen.

mod allocation;
mod changes;
mod common;
mod inside_a_tick;
mod layering;
mod manual;

mod time {
    mod values;
}

mod sim {
    mod game_clock;
    mod other_rates;
    mod parts;
}

mod gameplay {
    mod cadence;
    mod game_time;
    mod rate_change;
    mod scheduler;
    #[cfg(feature = "serde")]
    mod sleepers;
    mod timers;
}

mod present {
    mod angle;
    mod correction;
    mod cues;
    mod damped;
    mod history;
    mod interpolation;
    mod lifetimes;
    mod render_time;
    mod whole_picture;
}

mod pacing {
    mod smoothing;
    mod waiting;
    mod work_budget;
}

mod clock {
    mod accounts;
    mod driver;
    mod edges;
    mod jumps;
    mod model;
    mod owed;
    mod plan;
    mod properties;
    mod speed;
    mod wall_time;
}

mod input {
    mod controls;
    mod kill_cam;
    mod queue;
}

mod replay {
    pub mod recordings;
    mod timeline;
}

#[allow(clippy::incompatible_msrv, reason = "only the library supports Rust 1.85")]
mod sync {
    #[cfg(feature = "serde")]
    mod bare_ticks;
    #[cfg(feature = "serde")]
    mod client;
    mod following_source;
    #[cfg(feature = "serde")]
    mod game;
    pub mod input_lead;
    mod moment;
    pub mod playout;
    #[cfg(feature = "serde")]
    mod prediction;
    #[cfg(feature = "serde")]
    mod readings;
    #[cfg(feature = "serde")]
    mod scenes;
}

#[cfg(feature = "session")]
mod session {
    #[cfg_attr(not(feature = "hecs"), allow(dead_code, reason = "`saves` uses the rest"))]
    pub mod file_reader;
    mod files;
    mod memory;
    mod model;
    mod pause;
    pub mod town;
    mod trips;
}

#[cfg(feature = "session")]
mod lockstep {
    mod coming_and_going;
    mod common;
    mod model;
    mod packet_reader;
    mod packets;
    mod play;
    #[path = "../../../benches/lockstep/room.rs"]
    mod room;
    mod slow_machines;
    #[path = "../../../benches/lockstep/village.rs"]
    mod village;
}

#[cfg(feature = "hecs")]
mod hecs {
    mod lifetimes;
    mod world;
}

mod testing {
    mod determinism_check;
    #[cfg(feature = "serde")]
    mod diff;
    mod frame_patterns;
    mod links;
    #[cfg(feature = "mock")]
    mod mocks;
}

#[cfg(all(feature = "session", feature = "hecs"))]
mod saves {
    mod formats;
    mod forms;
    mod golden;
    mod hardening;
    mod readers;
}
