//! How many steps the game has lately taken for its ticks.
//!
//! Guests say how many steps they can run, since a coasted tick costs nothing. So the host can tell
//! at once what a speed will cost them, also when the world starts or stops coasting.

use alloc::collections::VecDeque;
use core::time::Duration;

use crate::clock::FrameReport;
use crate::lockstep::wall::Stamp;
use crate::time::{Tick, Ticks};

const MARK_EVERY: Duration = Duration::from_millis(100);
const MOST_MARKS: usize = 2048;
/// A frame of one tick cannot coast. While a game is slowed to those, it tries a longer one this often.
const PROBE_EVERY: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Workload {
    /// Ticks, with the steps up to each. The last is the present.
    marks: VecDeque<(Tick, u64)>,
    marked_at: Stamp,
    steps_a_tick: f64,
    /// When it last knew that figure.
    known_at: Stamp,
}

impl Workload {
    pub fn new(start: Tick) -> Self {
        Self {
            marks: [(start, 0); 2].into(),
            marked_at: Stamp::default(),
            steps_a_tick: 1.0,
            known_at: Stamp::default(),
        }
    }

    /// It rises at once, and at most halves in a frame.
    pub fn steps_a_tick(&self) -> f64 {
        self.steps_a_tick
    }

    pub fn count(&mut self, frame: &FrameReport, end: Tick, is_slowed: bool, now: Stamp) {
        if frame.stepped == Ticks::ZERO {
            return;
        }
        // The step that ends a coast is the cost of the host's frame, and not of the ticks.
        let stepped = frame.stepped.get() - u64::from(frame.coasted > Ticks::ZERO);
        if frame.ran() > Ticks::ONE || !is_slowed {
            let latest = stepped as f64 / frame.ran().get() as f64;
            self.steps_a_tick = latest.max(self.steps_a_tick / 2.0).max(f64::MIN_POSITIVE);
            self.known_at = now;
        } else if now.since(self.known_at) >= PROBE_EVERY {
            self.steps_a_tick = (self.steps_a_tick / 2.0).max(f64::MIN_POSITIVE);
        }

        let steps = self.marks.back().map_or(0, |mark| mark.1) + stepped;
        if now.since(self.marked_at) < MARK_EVERY {
            self.marks.pop_back();
        } else {
            self.marked_at = now;
            self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS - 1));
        }
        self.marks.push_back((end, steps));
    }

    pub fn steps_between(&self, from: Tick, to: Tick) -> f64 {
        self.steps_up_to(to) - self.steps_up_to(from)
    }

    /// Before the oldest mark, it goes on as it does after that.
    fn steps_up_to(&self, tick: Tick) -> f64 {
        let next = self.marks.partition_point(|mark| mark.0 < tick).clamp(1, self.marks.len() - 1);
        let ((start, before), (end, after)) = (self.marks[next - 1], self.marks[next]);
        let share_left = tick.until(end).get() as f64 / start.until(end).get().max(1) as f64;
        after as f64 - share_left * (after - before) as f64
    }
}
