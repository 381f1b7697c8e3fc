//! Arithmetic on a stretch of ticks, which the timers share.

use crate::time::{SimTime, Tick, Ticks};

/// Right even where `start + length` is past the last tick.
pub(super) fn remaining(start: Tick, length: Ticks, now: SimTime) -> Ticks {
    length - start.until(now.tick()) + now.tick().until(start)
}

pub(super) fn progress(ticks_passed: f64, length: Ticks) -> f64 {
    if length == Ticks::ZERO { 1.0 } else { (ticks_passed / length.get() as f64).clamp(0.0, 1.0) }
}
