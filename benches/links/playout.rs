//! The cost of a way of choosing the time to draw, on one link.

use std::time::Duration;

use tickwarp::Tick;
use tickwarp::sync::Playout;

use crate::{FRAME, Film, Link, TICK, local, reading_at};

pub trait Follower {
    fn observe(&mut self, tick: u64, now: f64);

    /// The server's time to show, in seconds.
    fn frame(&mut self, now: f64, delta: f64) -> f64;
}

impl Follower for Playout {
    fn observe(&mut self, tick: u64, now: f64) {
        self.observe(Tick::new(tick), Duration::from_secs_f64(now));
    }

    fn frame(&mut self, now: f64, _: f64) -> f64 {
        self.render_time(Duration::from_secs_f64(now)).map_or(0.0, |at| at.as_secs_f64())
    }
}

/// A playout that is given readings, which the server takes as soon as it has run a tick.
pub struct WithReadings(pub Playout);

impl Follower for WithReadings {
    fn observe(&mut self, tick: u64, now: f64) {
        let reading = reading_at(tick as f64 * TICK + 1e-8);
        self.0.observe_reading(reading, Duration::from_secs_f64(now));
    }

    fn frame(&mut self, now: f64, delta: f64) -> f64 {
        self.0.frame(now, delta)
    }
}

impl Film {
    /// The server sends `every` so many ticks.
    pub fn of(mut follower: impl Follower, link: &Link, every: usize) -> Self {
        let sent = || (0..(link.secs / TICK) as u64).step_by(every);
        let mut arrivals: Vec<_> = sent()
            .filter_map(|tick| Some((tick as f64 * TICK + link.delay(tick as f64 * TICK)?, tick)))
            .collect();
        arrivals.sort_by(|a, b| a.0.total_cmp(&b.0));
        let least_delay = arrivals
            .iter()
            .map(|(at, tick)| at - *tick as f64 * TICK)
            .fold(f64::INFINITY, f64::min);

        let (mut arrivals, mut newest, mut frames) =
            (arrivals.into_iter().peekable(), None, Vec::new());
        for frame in 0..(sent().last().unwrap_or(0) as f64 * TICK / FRAME) as u64 {
            let now = frame as f64 * FRAME;
            while let Some((_, tick)) =
                arrivals.next_if(|(at, _)| (at / FRAME).ceil() <= frame as f64)
            {
                follower.observe(tick, local(now));
                newest = newest.max(Some(tick));
            }
            if let Some(newest) = newest {
                frames.push((
                    now,
                    follower.frame(local(now), local(FRAME) - local(0.0)).min(newest as f64 * TICK),
                ));
            }
        }
        Self { frames, least_delay }
    }
}
