use core::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
use web_time::Instant;

use super::TimeSource;

/// Real time, from the machine's monotonic clock. In a browser that is `performance.now()`.
///
/// It may stand while the machine sleeps: std leaves that open, and browsers stop it except on Windows.
/// For [offline progress](crate::manual::cookbook#offline-progress), use the date.
///
/// Copies share one origin, so a copy can stamp input for an [`InputQueue`](crate::InputQueue).
///
/// ```
/// use tickwarp::prelude::*;
///
/// let source = InstantSource::new();
/// assert!(source.now() <= source.now());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct InstantSource {
    origin: Instant,
}

impl InstantSource {
    /// A source that reads zero now.
    pub fn new() -> Self {
        Self { origin: Instant::now() }
    }
}

impl Default for InstantSource {
    fn default() -> Self {
        Self::new()
    }
}

impl TimeSource for InstantSource {
    fn now(&self) -> Duration {
        self.origin.elapsed()
    }
}
