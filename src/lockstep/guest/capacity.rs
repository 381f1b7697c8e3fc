//! How many steps a second this machine could run, if it had to.

use core::mem;
use core::time::Duration;

use crate::pacing::WORK_BUDGET;

/// In seconds of frames that stepped.
const HALF_LIFE: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Work {
    pub steps: u64,
    pub time: Duration,
    /// Whether it did not get as far as it should.
    pub fell_short: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Capacity {
    /// That of the frame that is being drawn.
    pub work: Work,
    steps: f64,
    secs: f64,
}

impl Capacity {
    pub fn end_a_frame(&mut self, length: Duration) {
        let Work { steps, time, fell_short } = mem::take(&mut self.work);
        if steps == 0 && !fell_short {
            return;
        }
        // Flat out, each frame would step for the whole budget, and then take as long as now to draw.
        let drawing = length.saturating_sub(time).as_secs_f64();
        let share = if fell_short { 1.0 } else { time.div_duration_f64(WORK_BUDGET).min(1.0) };
        let kept = libm::exp2(-length.as_secs_f64() / HALF_LIFE);
        self.steps = self.steps * kept + steps as f64;
        self.secs = self.secs * kept + time.as_secs_f64() + drawing * share;
    }

    pub fn steps_a_second(&self) -> Option<u32> {
        (self.steps > 0.0 || self.secs > 0.0).then_some((self.steps / self.secs) as u32)
    }
}
