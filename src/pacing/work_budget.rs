use core::time::Duration;

use crate::source::TimeSource;
use crate::time::saturating_u64;

/// The wall time that a session, a guest or a client gives to one frame's steps.
pub(crate) const WORK_BUDGET: Duration = Duration::from_millis(25);
/// The work aimed for between two readings: some 2,000 times the cost of a usual one.
const READ_EVERY: Duration = Duration::from_micros(64);
/// Bounds the overrun when very cheap steps suddenly become expensive.
const MAX_STRIDE: u64 = 1024;

/// Holds one frame to its work budget, and reads the source only once in a stride of steps.
pub(crate) struct WorkWatch<'a, S> {
    source: &'a S,
    left: Duration,
    /// A small budget is read more often, to stay within a tenth of it.
    read_every: Duration,
    last_reading: Duration,
    stride: u64,
    steps_to_reading: u64,
}

impl<'a, S: TimeSource> WorkWatch<'a, S> {
    /// The first step is always allowed, so a frame always makes progress.
    pub fn start(source: &'a S, now: Duration, budget: Duration) -> Self {
        Self {
            source,
            left: budget,
            read_every: READ_EVERY.min(budget / 16),
            last_reading: now,
            stride: 1,
            steps_to_reading: 1,
        }
    }

    /// Whether there is time for one more step, which it then counts.
    pub fn allows_a_step(&mut self) -> bool {
        if self.steps_to_reading == 0 {
            self.end_stride();
        }
        self.steps_to_reading -= 1;
        !self.left.is_zero()
    }

    #[cold]
    fn end_stride(&mut self) {
        let now = self.source.now();
        let spent = now.saturating_sub(self.last_reading);
        self.last_reading = now;
        self.left = self.left.saturating_sub(spent);

        let aim = self.read_every.min(self.left).as_nanos();
        let fitting = (aim * u128::from(self.stride)).checked_div(spent.as_nanos());
        // It at most doubles, because a few steps or a coarse timer say little about the cost.
        self.stride =
            fitting.map_or(MAX_STRIDE, saturating_u64).clamp(1, MAX_STRIDE.min(2 * self.stride));
        self.steps_to_reading = self.stride;
    }
}
