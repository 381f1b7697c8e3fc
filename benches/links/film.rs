//! The cost of what a player saw of a server.

pub const FRAME: f64 = 1.0 / 144.0;
/// Nothing before this second is scored.
pub const SETTLED: f64 = 5.0;

/// What a player saw: for each frame its true time, and the server's time that it showed.
pub struct Film {
    pub frames: Vec<(f64, f64)>,
    pub least_delay: f64,
}

pub struct Cost {
    pub age_ms: f64,
    pub rough_percent: f64,
    pub total: f64,
}

impl Film {
    pub fn cost(&self) -> Cost {
        let (mut age, mut rough, mut wobble, mut count) = (0.0, 0.0, 0.0, 0.0);
        for pair in self.frames.windows(2).filter(|pair| pair[1].0 >= SETTLED) {
            let [(_, before), (now, shown)] = [pair[0], pair[1]];
            let speed_error = ((shown - before) / FRAME - 1.0).abs();
            age += now - self.least_delay - shown;
            wobble += speed_error.min(0.1);
            rough += (speed_error - 0.1).max(0.0);
            count += 1.0;
        }
        let (age_ms, rough_percent) = (1e3 * age / count, 100.0 * rough / count);
        Cost {
            age_ms,
            rough_percent,
            total: age_ms + 25.0 * rough_percent + 5.0 * 100.0 * wobble / count,
        }
    }
}
