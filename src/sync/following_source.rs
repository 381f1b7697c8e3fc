use core::cell::Cell;
use core::time::Duration;

use super::correction::slewed;
use super::delays::duration;
use crate::source::TimeSource;

/// The seconds over which an error is corrected.
const CORRECTION: f64 = 0.5;
/// An error of more seconds than this, beyond the coarse source's own step, is a seek or a pause.
const FAR: f64 = 0.05;
/// The step that is assumed until one is seen, which covers a browser's audio element.
const LONGEST_STEP: f64 = 0.25;

/// A smooth [`TimeSource`] that follows a coarse or wobbling one, with the help of a fine one.
///
/// A song's position moves in steps of an audio buffer, and sometimes reads a little back. The
/// machine's clock is smooth, but drifts away from the song. This moves with the fine source, up to
/// 10% fast or slow, so as to stay level with the coarse one.
///
/// It never goes back. When the coarse source stops it stops too, within two steps and 50 ms. It
/// jumps with a seek forwards. For a seek backwards, make a new one.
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
        };
        Self { coarse, fine, state: Cell::new(state) }
    }
}

impl<C: TimeSource, F: TimeSource> TimeSource for FollowingSource<C, F> {
    fn now(&self) -> Duration {
        let (mut state, coarse, fine) = (self.state.get(), self.coarse.now(), self.fine.now());
        let delta = fine.saturating_sub(state.fine).as_secs_f64();

        if coarse > state.coarse {
            let moved = (coarse - state.coarse).min(fine.saturating_sub(state.moved_at));
            state.step = moved.as_secs_f64().clamp(0.75 * state.step, LONGEST_STEP);
            state.coarse = coarse;
            // The coarse source is nearest to the truth just after a step. A smaller move is wobble.
            if moved.as_secs_f64() >= state.step / 2.0 {
                let overdue = (state.step.min(delta) / 2.0).min(FAR / 10.0);
                state.behind = coarse.as_secs_f64() + overdue - state.given.as_secs_f64() - delta;
                state.moved_at = fine;
            }
        }
        let correction = match state.behind {
            behind if behind > FAR + state.step => behind,
            behind => slewed(behind, delta, CORRECTION),
        };
        let limit = state.coarse.saturating_add(duration(2.0 * state.step + FAR));
        let given =
            state.given.saturating_add(duration(delta + correction)).min(limit).max(state.given);
        self.state.set(State { given, fine, behind: state.behind - correction, ..state });
        given
    }
}
