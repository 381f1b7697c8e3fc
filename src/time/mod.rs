//! The values that time is measured in.

mod display;
mod rate;
mod scale;
mod sim_time;
mod slew;
mod stamp;
mod tick;

use core::time::Duration;

use display::pad;
pub(crate) use display::with_unit;
pub use rate::TickRate;
pub use scale::TimeScale;
pub use sim_time::SimTime;
pub use slew::Slew;
pub use stamp::UniqueStamp;
pub use tick::{Tick, Ticks};

/// Nanoseconds in a second, and the parts that a scale or a tick is cut into.
pub(crate) const BILLION: u64 = 1_000_000_000;

/// The largest fraction that stays below 1 as an `f32`.
pub(crate) const JUST_UNDER_ONE: f64 = 1.0 - f32::EPSILON as f64 / 2.0;

pub(crate) fn saturating_u64(wide: u128) -> u64 {
    u64::try_from(wide).unwrap_or(u64::MAX)
}

pub(crate) fn saturating_duration(nanos: u128) -> Duration {
    let billion = u128::from(BILLION);
    u64::try_from(nanos / billion)
        .map_or(Duration::MAX, |secs| Duration::new(secs, (nanos % billion) as u32))
}
