//! Even out: with smoothing, frames of equal length run equal numbers of ticks.
//!
//! When a frame is a whole number of ticks long, the accumulator can sit on a tick's edge, where
//! the least noise gives frames of one tick fewer and one tick more. So a little time is held back
//! or given early, and repaid slowly. When no more can be held, one odd frame passes, and the
//! repayment carries the accumulator clear of the edge.

use super::accumulator::Accumulator;
use super::settings::Settings;
use crate::pacing::{Pace, REPAY_FRAMES};
use crate::time::TimeScale;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rhythm {
    /// Nanoseconds held back. Negative when they were given early.
    held: i64,
}

impl Rhythm {
    pub fn held_nanos(self) -> i64 {
        self.held
    }

    /// The time to add to `accumulator` for a frame of `nanos`.
    #[inline(always)]
    pub fn even_out(
        &mut self,
        nanos: u128,
        pace: Pace,
        accumulator: &Accumulator,
        settings: &Settings,
    ) -> u128 {
        if self.held == 0 && accumulator.is_well_under_a_tick(pace.period as u32, settings.scale) {
            return nanos;
        }
        // An empty frame, or one of seconds, is part of no rhythm.
        let Ok(frame @ 1..) = i32::try_from(nanos).map(i64::from) else { return nanos };
        let (pace, scale) = (pace.slewed(settings.slew), settings.scale);
        // Giving this much would leave the clock level with wall time.
        let level = frame + self.held + pace.lag;
        let mut given = frame + self.held / REPAY_FRAMES;
        if !accumulator.makes_the_usual_one_tick(given as u32, pace.period as u32, scale) {
            given = Beat::of(pace.period, accumulator, scale)
                .map_or(given, |beat| beat.keep(given, level));
        }
        let given = given.min(level + pace.max_lag).max(level - pace.max_lag).max(0);
        self.held += frame - given;
        given.unsigned_abs().into()
    }
}

/// The usual whole number of ticks in a frame, as nanoseconds.
struct Beat {
    length: i64,
    /// The frames that would take that many ticks out of the accumulator now.
    shortest: i64,
    longest: i64,
}

impl Beat {
    /// The frame nearest to `wanted` that keeps the beat, unless that strays too far from `level`.
    fn keep(self, wanted: i64, level: i64) -> i64 {
        let kept = wanted.min(self.longest).max(self.shortest);
        let allowed_lag = (self.length / 2).max((level - wanted).abs());
        if (level - kept).abs() <= allowed_lag { kept } else { wanted }
    }

    /// `None` unless `period` is about a whole number of ticks.
    fn of(period: i64, accumulator: &Accumulator, scale: TimeScale) -> Option<Self> {
        let ticks_per_nano = accumulator.ticks_per_nano(scale);
        let ticks = period as f64 * ticks_per_nano;
        let usual = (ticks + 0.5) as i64 as f64;
        // At high rates, the error of the period is more than a small part of a tick.
        let is_whole = usual >= 1.0 && (ticks - usual).abs() <= (ticks / 64.0).max(1.0 / 8.0);
        is_whole.then(|| {
            let tick = 1.0 / ticks_per_nano;
            let edge = (usual - accumulator.fraction()) * tick;
            // The bounds round inwards, with room for the error of the floats.
            Self {
                length: (usual * tick) as i64,
                shortest: (edge + 0.999_999) as i64,
                longest: (edge + tick - 0.5) as i64,
            }
        })
    }
}
