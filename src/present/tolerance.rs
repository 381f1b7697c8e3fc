//! How far a rollback may move a cue, for a reader to know it again.

use core::time::Duration;

use super::PresentationInstant;
use crate::time::{SimTime, Ticks};

#[derive(Clone, Copy, Debug)]
pub(super) enum Tolerance {
    Ticks(Ticks),
    /// By any number of ticks, if it was shown lately. Under warp, a round trip is very many.
    Lately(Lately),
}

/// What was shown between one and two spans of wall time ago.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lately {
    span: Duration,
    passed: Duration,
    /// Where the picture was as this span began, and as the last one did.
    marks: [Option<SimTime>; 2],
    last: Option<PresentationInstant>,
}

impl Tolerance {
    pub const fn lately(span: Duration) -> Self {
        Self::Lately(Lately { span, passed: Duration::ZERO, marks: [None; 2], last: None })
    }

    pub fn ticks(self) -> Ticks {
        match self {
            Self::Ticks(ticks) => ticks,
            Self::Lately(_) => Ticks::MAX,
        }
    }

    pub fn start_again(&mut self) {
        if let Self::Lately(lately) = self {
            lately.marks = [None; 2];
        }
    }

    pub fn count_a_frame(&mut self, at: PresentationInstant) {
        if let Self::Lately(Lately { span, passed, marks, last }) = self {
            // A pause or an outage does not count, since it puts the corrections off too.
            *passed = passed.saturating_add(if last.replace(at) != Some(at) {
                at.delta()
            } else {
                Duration::ZERO
            });
            if passed >= span {
                (*passed, *marks) = (Duration::ZERO, [Some(at.frame_start()), marks[0]]);
            }
        }
    }

    /// Whether a cue of `time` that was undone can no longer come back.
    pub fn has_run_out(self, time: SimTime, is_stale: impl Fn(SimTime) -> bool) -> bool {
        match self {
            Self::Ticks(ticks) => is_stale(time + ticks),
            Self::Lately(lately) => lately.marks[1].is_some_and(|mark| time.secs_since(mark) < 0.0),
        }
    }
}
