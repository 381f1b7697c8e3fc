//! Models of how three engines choose the time to draw, written from their constants. They are
//! not the engines' own code. Each is told the send interval, and all times are in seconds.

use std::collections::VecDeque;

use crate::TICK;
use crate::playout::Follower;

/// An exponential mean and variance over about `span` values.
struct Moving {
    span: f64,
    mean: Option<f64>,
    variance: f64,
}

impl Moving {
    fn over(span: f64) -> Self {
        Self { span, mean: None, variance: 0.0 }
    }

    fn add(&mut self, value: f64) -> f64 {
        let (gain, old) = (2.0 / (self.span + 1.0), self.mean.unwrap_or(value));
        self.variance = (1.0 - gain) * (self.variance + gain * (value - old).powi(2));
        *self.mean.insert(old + gain * (value - old))
    }
}

/// Mirror buffers two intervals plus a deviation, and has three speeds.
pub struct Mirror {
    interval: f64,
    /// When each snapshot in the buffer was sent and received.
    buffer: VecDeque<(f64, f64)>,
    spacing: Moving,
    behind: Moving,
    shown: f64,
    speed: f64,
}

impl Mirror {
    pub fn new(interval: f64) -> Self {
        let (spacing, behind) = (Moving::over(2.0 / interval), Moving::over(1.0 / interval));
        Self { interval, buffer: VecDeque::new(), spacing, behind, shown: 0.0, speed: 1.0 }
    }
}

impl Follower for Mirror {
    fn observe(&mut self, tick: u64, now: f64) {
        let (sent, wanted) =
            (tick as f64 * TICK, 2.0 * self.interval + self.spacing.variance.sqrt());
        match self.buffer.len() {
            0 => self.shown = sent - wanted,
            32.. => return,
            _ => {}
        }
        self.buffer.insert(self.buffer.partition_point(|held| held.0 <= sent), (sent, now));
        if let [.., (_, before), (_, last)] = *self.buffer.make_contiguous() {
            self.spacing.add(last - before);
        }
        self.shown = self.shown.clamp(sent - 2.0 * wanted, sent);
        self.speed = match self.behind.add(sent - self.shown) - wanted {
            excess if excess > self.interval => 1.02,
            excess if excess < -self.interval => 0.96,
            _ => 1.0,
        };
    }

    fn frame(&mut self, _: f64, delta: f64) -> f64 {
        self.shown += delta * self.speed;
        while self.buffer.get(1).is_some_and(|next| next.0 <= self.shown) {
            self.buffer.pop_front();
        }
        self.shown
    }
}

/// lightyear stays 1.2 intervals, four jitters and a tick behind. It steers by 1% for each tick of
/// error, and snaps at ten. Leaving out its half round trip favours it.
#[derive(Default)]
pub struct Lightyear {
    interval: f64,
    last_ping: Option<f64>,
    ping_mean: Option<f64>,
    ping_deviation: f64,
    newest: u64,
    offset: Option<f64>,
    has_news: bool,
    shown: Option<f64>,
    speedup: f64,
    /// For how many snapshots in a row the error was over a tick, and whether it was last ahead.
    streak: (u32, Option<bool>),
}

impl Lightyear {
    pub fn new(interval: f64) -> Self {
        Self { interval, ..Self::default() }
    }

    fn jitter(&self) -> f64 {
        self.ping_deviation * std::f64::consts::FRAC_1_SQRT_2
    }
}

impl Follower for Lightyear {
    fn observe(&mut self, tick: u64, now: f64) {
        let delay = now - tick as f64 * TICK;
        if self.last_ping.is_none_or(|last| now - last >= 0.099) {
            let mean = self.ping_mean.unwrap_or(delay);
            let change = (delay - mean).min((3.0 * self.ping_deviation).max(0.008));
            self.ping_deviation += (change.abs() - self.ping_deviation) / 6.0;
            (self.last_ping, self.ping_mean) = (Some(now), Some(mean + change / 12.0));
        }
        if tick >= self.newest {
            let gain = 0.1 - 0.08 * (((self.jitter() * 1e3).floor() - 1.0) / 9.0).clamp(0.0, 1.0);
            self.offset =
                Some(self.offset.map_or(delay, |offset| offset + gain * (delay - offset)));
            (self.newest, self.has_news) = (tick, true);
        }
    }

    fn frame(&mut self, now: f64, delta: f64) -> f64 {
        let target =
            now - self.offset.unwrap_or(0.0) - 1.2 * self.interval - 4.0 * self.jitter() - TICK;
        let mut shown = self.shown.map_or(target, |shown| shown + delta * (1.0 + self.speedup));
        if std::mem::take(&mut self.has_news) {
            let ahead = (shown - target) / TICK;
            let (count, was_ahead) = self.streak;
            let is_off = ahead.abs() > 1.0 && ahead.abs() <= 10.0;
            self.streak = if is_off { (count + 1, Some(ahead > 0.0)) } else { (0, was_ahead) };
            if ahead.abs() > 10.0 {
                (shown, self.speedup) = (target, 0.0);
            } else if self.streak.0 >= 3 && was_ahead == Some(ahead > 0.0) {
                self.speedup = (1.0 + 0.01 * ahead.abs()).powf(-ahead.signum()) - 1.0;
            } else {
                self.speedup *= 0.9;
            }
        }
        *self.shown.insert(shown)
    }
}

/// Unity's Netcode for Entities stays two to six intervals behind, and steers by 10% for each tick
/// of error.
#[derive(Default)]
pub struct Unity {
    interval: f64,
    /// When the newest snapshot was sent and received.
    newest: Option<(f64, f64)>,
    send_gap: f64,
    gap_deviation: f64,
    arrival_gap: f64,
    offset: f64,
    delay: f64,
    shown: Option<f64>,
}

impl Unity {
    pub fn new(interval: f64) -> Self {
        Self {
            interval,
            send_gap: interval,
            arrival_gap: interval,
            delay: 2.0 * interval,
            ..Self::default()
        }
    }
}

impl Follower for Unity {
    fn observe(&mut self, tick: u64, now: f64) {
        let sent = tick as f64 * TICK;
        if let Some((last_sent, last_received)) = self.newest {
            if sent <= last_sent {
                return;
            }
            let surprise = sent - last_sent - self.send_gap;
            self.gap_deviation += (surprise.abs() - self.gap_deviation) / 4.0;
            self.send_gap += surprise / 4.0;
            self.arrival_gap += (now - last_received - self.arrival_gap) / 4.0;
        }
        let error = now - sent - self.offset;
        self.offset += if error.abs() > 10.0 * TICK { error } else { error / 8.0 };
        self.newest = Some((sent, now));
    }

    fn frame(&mut self, now: f64, delta: f64) -> f64 {
        let wanted = self.arrival_gap.max(self.send_gap + 1.25 * self.gap_deviation);
        let change = wanted.clamp(2.0 * self.interval, 6.0 * self.interval) - self.delay;
        self.delay +=
            if change.abs() > 10.0 * TICK { change } else { delta * change.clamp(-0.1, 0.1) };
        let target = now - self.offset - self.delay;
        let steered = self.shown.and_then(|shown| {
            let behind = (target - shown - delta) / TICK;
            (behind < 10.0).then(|| shown + delta * (1.0 + 0.1 * behind).clamp(0.85, 1.1))
        });
        *self.shown.insert(steered.unwrap_or(target))
    }
}
