//! Wall time as a host or a guest counts it.

use core::mem;
use core::ops::Add;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::time::saturating_u64;

/// Either end counts the other as silent after this long with no packet.
pub(super) const SILENT: Duration = Duration::from_secs(1);

/// Microseconds since a host or a guest was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stamp(u64);

impl Stamp {
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }

    pub fn as_duration(self) -> Duration {
        Duration::from_micros(self.0)
    }
}

impl Add<Duration> for Stamp {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(saturating_u64(time.as_micros())))
    }
}

/// Gives stamps that never go back, whatever the source does.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopwatch {
    reading: Duration,
    passed: Duration,
}

impl Stopwatch {
    pub fn start(reading: Duration) -> Self {
        Self { reading, passed: Duration::ZERO }
    }

    pub fn at(&mut self, reading: Duration) -> Stamp {
        let step = reading.saturating_sub(mem::replace(&mut self.reading, reading));
        self.passed = self.passed.saturating_add(step);
        Stamp::default() + self.passed
    }
}

/// Holds something to so many bytes a second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ration {
    bytes_a_second: f64,
    /// How many seconds' worth can be saved up.
    burst: f64,
    left: f64,
    filled_at: Stamp,
}

impl Ration {
    pub fn new(bytes_a_second: u32, burst: Duration) -> Self {
        let (bytes_a_second, burst) = (f64::from(bytes_a_second), burst.as_secs_f64());
        Self { bytes_a_second, burst, left: bytes_a_second * burst, filled_at: Stamp::default() }
    }

    pub fn has_some_left(&mut self, now: Stamp) -> bool {
        let passed = now.since(mem::replace(&mut self.filled_at, now)).as_secs_f64();
        self.left =
            (self.left + self.bytes_a_second * passed).min(self.bytes_a_second * self.burst);
        self.left > 0.0
    }

    pub fn spend(&mut self, bytes: usize) {
        self.left -= bytes as f64;
    }
}
