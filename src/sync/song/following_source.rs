use core::cell::Cell;
use core::time::Duration;

use crate::source::TimeSource;
use crate::sync::slewing::{duration, slewed};

/// The seconds over which an error is corrected.
const CORRECTION: f64 = 0.5;
/// An error of more seconds than this, beyond the coarse source's own step, is a seek or a pause.
const FAR: f64 = 0.05;
/// The step that is assumed until one is seen, which covers a browser's audio element.
const LONGEST_STEP: f64 = 0.25;
/// A source that stands may still read this many seconds back and forth.
const WOBBLE: f64 = 0.002;

/// A smooth [`TimeSource`] that follows a coarse or wobbling one, with the help of a fine one.
///
/// A song's position moves in steps of an audio buffer, and sometimes reads a little back. The
/// machine's clock is smooth, but drifts away from the song. This moves with the fine source, up to
/// 10% fast or slow, so as to stay level with the coarse one.
///
/// It never goes back. When the coarse source stops it stops too, within two steps and 50 ms, and
/// goes on when that has caught up. It jumps with a seek forwards, and stands there until the coarse
/// source moves again. For a seek backwards, make a new one.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
/// use tickwarp::sync::FollowingSource;
///
/// let (song, machine) = (ManualSource::new(), ManualSource::new());
/// let source = FollowingSource::new(song.clone(), machine.clone());
/// machine.advance(Duration::from_millis(4)); // the song's next buffer is not due yet
/// assert_eq!(source.now(), Duration::from_millis(4));
/// ```
#[derive(Clone, Debug)]
pub struct FollowingSource<C, F> {
    coarse: C,
    fine: F,
    state: Cell<State>,
}

#[derive(Clone, Copy, Debug)]
struct State {
    given: Duration,
    fine: Duration,
    coarse: Duration,
    /// What the fine source read when the coarse one last took a step.
    moved_at: Duration,
    /// In seconds: the length of its recent steps, and the part of the error that is still to correct.
    step: f64,
    behind: f64,
    /// Whether the coarse source has stopped or jumped, and has not been seen to go on from there.
    is_standing: bool,
}

impl<C: TimeSource, F: TimeSource> FollowingSource<C, F> {
    /// A source that starts at what `coarse` reads now.
    pub fn new(coarse: C, fine: F) -> Self {
        let (start, now) = (coarse.now(), fine.now());
        let state = State {
            given: start,
            fine: now,
            coarse: start,
            moved_at: now,
            step: LONGEST_STEP / 2.0,
            behind: 0.0,
            is_standing: false,
        };
        Self { coarse, fine, state: Cell::new(state) }
    }
}

impl<C: TimeSource, F: TimeSource> TimeSource for FollowingSource<C, F> {
    fn now(&self) -> Duration {
        let (mut state, coarse, fine) = (self.state.get(), self.coarse.now(), self.fine.now());
        let delta = fine.saturating_sub(state.fine).as_secs_f64();
        state.fine = fine;
        let ahead = coarse.as_secs_f64() - state.given.as_secs_f64();

        if ahead > delta + LONGEST_STEP + FAR {
            state = State { given: coarse, coarse, moved_at: fine, is_standing: true, ..state };
        } else if coarse > state.coarse {
            state.take_a_step(coarse, delta);
        }
        if !state.is_standing {
            state.run(delta);
        }
        self.state.set(state);
        state.given
    }
}

impl State {
    fn take_a_step(&mut self, coarse: Duration, delta: f64) {
        let moved = (coarse - self.coarse).min(self.fine.saturating_sub(self.moved_at));
        let moved = moved.as_secs_f64();
        // It shrinks only as the song moves on, so that wobble does not wear it down.
        self.step = moved.max(self.step - moved / 2.0).min(LONGEST_STEP);
        self.coarse = coarse;
        // The coarse source is nearest to the truth just after a step.
        let overdue = (self.step.min(delta) / 2.0).min(FAR / 10.0);
        let behind = coarse.as_secs_f64() + overdue - self.given.as_secs_f64() - delta;
        if self.is_standing && moved > WOBBLE && coarse > self.given {
            self.given = self.given.saturating_add(duration(behind));
            (self.behind, self.moved_at, self.is_standing) = (behind.min(0.0), self.fine, false);
        } else if moved >= self.step / 2.0 {
            (self.behind, self.moved_at) = (behind, self.fine);
        }
    }

    fn run(&mut self, delta: f64) {
        let correction = match self.behind {
            behind if behind > FAR + self.step => behind,
            behind => slewed(behind, delta, CORRECTION),
        };
        let limit = self.coarse.saturating_add(duration(2.0 * self.step + FAR));
        let free = self.given.saturating_add(duration(delta + correction));
        (self.given, self.is_standing) = (free.min(limit).max(self.given), free > limit);
        self.behind -= correction;
    }
}
