//! The values that time is measured in.

mod display;
mod moment;
#[cfg(feature = "serde")]
mod origin;
mod rate;
mod rate_change;
#[cfg(feature = "serde")]
pub(crate) mod saved;
mod scale;
mod sim_time;
mod slew;
mod stamp;
mod tick;

use core::time::Duration;

use display::pad;
pub(crate) use display::with_unit;
pub use moment::Moment;
pub use rate::TickRate;
pub use rate_change::{ChangeRate, RateChange};
pub use scale::TimeScale;
pub use sim_time::SimTime;
pub use slew::Slew;
pub use stamp::UniqueStamp;
pub use tick::{Tick, Ticks};

/// Nanoseconds in a second, and the parts that a scale or a tick is cut into.
pub(crate) const BILLION: u64 = 1_000_000_000;

/// The largest fraction that stays below 1 as an `f32`.
pub(crate) const JUST_UNDER_ONE: f64 = 1.0 - f32::EPSILON as f64 / 2.0;

/// The quotient and the remainder. Nearly all dividends fit in 64 bits, where division is far
/// cheaper, and by a constant is only a multiplication.
#[inline]
pub(crate) fn div_rem(dividend: u128, divisor: u64) -> (u128, u64) {
    match u64::try_from(dividend) {
        Ok(narrow) => (u128::from(narrow / divisor), narrow % divisor),
        Err(_) => (dividend / u128::from(divisor), (dividend % u128::from(divisor)) as u64),
    }
}

pub(crate) fn saturating_u64(wide: u128) -> u64 {
    u64::try_from(wide).unwrap_or(u64::MAX)
}

pub(crate) fn saturating_duration(nanos: u128) -> Duration {
    let billion = u128::from(BILLION);
    u64::try_from(nanos / billion)
        .map_or(Duration::MAX, |secs| Duration::new(secs, (nanos % billion) as u32))
}
