//! Making up an error by running a little fast or slow. All times are in seconds.

use core::time::Duration;

/// Players do not notice motion that is this much too fast or slow.
pub(super) const MOST_SLEW: f64 = 0.1;

/// A picture that jumps leaves this much to catch up, since one long delay is often followed by
/// another.
pub(super) const LEFT_BY_A_JUMP: f64 = 0.2;

/// How much of being `behind` to make up in a frame of `delta`, so as to be level in about `within`.
pub(super) fn slewed(behind: f64, delta: f64, within: f64) -> f64 {
    (behind * (delta / within).min(1.0)).clamp(-MOST_SLEW * delta, MOST_SLEW * delta)
}

pub(super) fn duration(secs: f64) -> Duration {
    Duration::try_from_secs_f64(secs).unwrap_or_default()
}
