use core::time::Duration;

use crate::source::TimeSource;
use crate::time::{Ticks, saturating_u64};

/// The work aimed for between two readings: some 2,000 times the cost of a usual one.
const READ_EVERY: Duration = Duration::from_micros(64);
/// Bounds the overrun when very cheap steps suddenly turn dear.
const MAX_STRIDE: u64 = 1024;

/// Tells one frame how many steps it may run before it next looks at the time.
pub(crate) struct WorkWatch {
    left: Duration,
    /// A small budget is read more often, to stay within a tenth of it.
    read_every: Duration,
    last_reading: Duration,
    stride: u64,
}

impl WorkWatch {
    pub fn start(source: &impl TimeSource, budget: Duration) -> Self {
        Self {
            left: budget,
            read_every: READ_EVERY.min(budget / 16),
            last_reading: source.now(),
            stride: 1,
        }
    }

    /// The steps to run now. It begins at one, so a frame always makes progress.
    pub fn stride(&self) -> Ticks {
        Ticks::new(self.stride)
    }

    /// Reads the time after a stride, and tells whether any of the budget is left.
    pub fn has_time_left(&mut self, source: &impl TimeSource) -> bool {
        let now = source.now();
        let spent = now.saturating_sub(self.last_reading);
        self.last_reading = now;
        self.left = self.left.saturating_sub(spent);

        let aim = self.read_every.min(self.left).as_nanos();
        let fitting = (aim * u128::from(self.stride)).checked_div(spent.as_nanos());
        // It at most doubles, because a few steps or a coarse timer say little about the cost.
        self.stride =
            fitting.map_or(MAX_STRIDE, saturating_u64).clamp(1, MAX_STRIDE.min(2 * self.stride));
        !self.left.is_zero()
    }
}
