//! Measures a client's picture against the server's clock, which only a demo can read.

use std::ops::Range;

use tickwarp::prelude::*;

/// All times are the server's seconds.
pub struct Viewing {
    server: InstantSource,
    counted: Range<f64>,
    /// The true time of the last frame, and the time that it showed.
    last: (f64, f64),
    secs: f64,
    age: f64,
    rough: f64,
}

impl Viewing {
    pub fn new(server: InstantSource, counted: Range<f64>) -> Self {
        Self { server, counted, last: (0.0, 0.0), secs: 0.0, age: 0.0, rough: 0.0 }
    }

    pub fn saw(&mut self, shown: f64) {
        let now = self.server.now().as_secs_f64();
        let (length, moved) = (now - self.last.0, shown - self.last.1);
        if self.counted.contains(&now) {
            self.secs += length;
            self.age += (now - shown) * length;
            self.rough += ((moved - length).abs() - 0.1 * length).max(0.0);
        }
        self.last = (now, shown);
    }

    pub fn age_ms(&self) -> f64 {
        1e3 * self.age / self.secs
    }

    /// The share of the motion that was over 10% too fast or slow.
    pub fn rough_percent(&self) -> f64 {
        100.0 * self.rough / self.secs
    }
}
