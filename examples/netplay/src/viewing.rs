//! Measures a client's picture against the server's clock, which only a demo can read.

use std::ops::Range;

use tickwarp::prelude::*;

/// Simulated seconds against the server's wall seconds, in order.
pub type Log = Vec<(f64, f64)>;

/// A frame that comes this many seconds after a pause, or less, may still show it.
const PAUSE_SHOWS_FOR: f64 = 0.3;

/// What a client showed in each frame.
pub struct Viewing {
    server: InstantSource,
    shown: Log,
}

pub struct Looks {
    /// How long ago the server was at the time shown, on average.
    pub age_ms: f64,
    /// The share of the motion that was over 10% too fast or slow.
    pub rough_percent: f64,
}

impl Viewing {
    pub fn new(server: InstantSource) -> Self {
        Self { server, shown: Log::new() }
    }

    pub fn saw(&mut self, shown: f64) {
        self.shown.push((self.server.now().as_secs_f64(), shown));
    }

    /// It leaves out the pause, in which a picture has no one age.
    pub fn looks(&self, server: &Log, counted: Range<f64>) -> Looks {
        let is_near_a_pause = |now: f64| {
            let mut stills = server.windows(2).filter(|pair| pair[0].1 == pair[1].1);
            stills.any(|pair| (pair[0].0..pair[1].0 + PAUSE_SHOWS_FOR).contains(&now))
        };
        let (mut secs, mut age, mut rough) = (0.0, 0.0, 0.0);
        for pair in self.shown.windows(2) {
            let (now, length) = (pair[1].0, pair[1].0 - pair[0].0);
            if counted.contains(&now) && !is_near_a_pause(now) {
                let [from, to] = [pair[0].1, pair[1].1].map(|shown| when(server, shown));
                secs += length;
                age += (now - to) * length;
                rough += ((to - from - length).abs() - 0.1 * length).max(0.0);
            }
        }
        Looks { age_ms: 1e3 * age / secs, rough_percent: 100.0 * rough / secs }
    }
}

/// The wall time at which the server was at `simulated`.
fn when(server: &Log, simulated: f64) -> f64 {
    let next = server.partition_point(|point| point.1 < simulated).clamp(1, server.len() - 1);
    let (from, to) = (server[next - 1], server[next]);
    from.0 + (to.0 - from.0) * (simulated - from.1) / (to.1 - from.1)
}
