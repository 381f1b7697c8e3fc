//! Between Bevy's timestep, in whole nanoseconds, and an exact rate.

use std::time::Duration;

use tickwarp::{Error, TickRate};

const BILLION: u128 = 1_000_000_000;

/// The simplest rate whose tick is within 2 ns of `timestep`, which allows for rounding and for
/// an `f32`. So 16,666,667 ns is 60 Hz.
pub(crate) fn rate_of(timestep: Duration) -> Result<TickRate, Error> {
    let nanos = timestep.as_nanos();
    // The convergents of a continued fraction are the best ratios of their size.
    let (mut fraction, mut before, mut ratio) = ((BILLION, nanos), (0, 1), (1, 0));
    while (ratio.1 * BILLION).abs_diff(ratio.0 * nanos) >= 2 * ratio.0 || ratio.1 == 0 {
        let whole = fraction.0 / fraction.1;
        fraction = (fraction.1, fraction.0 % fraction.1);
        (before, ratio) = (ratio, (whole * ratio.0 + before.0, whole * ratio.1 + before.1));
    }
    let part = |number| u32::try_from(number).map_err(|_| Error::RateSyntax);
    TickRate::from_ratio(part(ratio.0)?, part(ratio.1)?)
}

/// What `Time::<Fixed>::from_hz` would give.
pub(crate) fn timestep_of(rate: TickRate) -> Duration {
    Duration::from_secs_f64(rate.tick_secs_f64())
}

/// The nanoseconds that it takes for `ticks` to pass in full.
pub(crate) fn nanos_covering(rate: TickRate, ticks: u128) -> u128 {
    let (count, seconds) = rate.as_ratio();
    (ticks * u128::from(seconds) * BILLION).div_ceil(count.into())
}
