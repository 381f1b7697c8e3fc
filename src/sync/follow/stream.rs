//! A run of readings on one wall clock, and how far along it the picture is.
//!
//! The picture is steered in the server's wall time, which no pause or warp disturbs. Only the last
//! step looks up what the server showed then. Bare numbers are seconds from the first reading.

use super::Reading;
use super::delays::Delays;
use super::path::{Knot, Path};
use super::trust::{Heard, Trust};
use super::wall_time::WallTime;
use crate::sync::slewing::{LEFT_BY_A_JUMP, slewed};
use crate::time::{Moment, Ticks};

/// The time over which a small error is corrected.
const CORRECTION: f64 = 0.3;
/// Catching up more than this would take too long, so the picture jumps.
const FAR_BEHIND: f64 = 0.5;
/// How long before the first reading the picture starts, so as to last until the second.
const HEAD_START: f64 = 0.04;
/// A paused server that is silent for longer has nothing to say, and its link is not to blame.
const IDLE: f64 = 0.25;
/// What each reading may add to the time that is known to be spare.
const SPARE_GROWTH: f64 = 0.0005;

#[derive(Clone, Debug)]
pub(super) struct Stream {
    pub trust: Trust,
    pub shown: Moment,
    first: Heard,
    path: Path,
    shown_wall: f64,
    /// How long the picture could run on past recent readings, at the least, before it met their ticks.
    spare: f64,
    last_frame: Option<WallTime>,
    /// Whether a frame has been drawn since the newest reading came.
    is_drawn: bool,
    /// Whether the picture has yet to make up for a long frame. That is no sign of a bad link.
    has_slept: bool,
}

impl Stream {
    pub fn new(first: Heard) -> Self {
        let knot = knot(first, first.reading);
        let mut stream = Self {
            trust: Trust::new(first),
            shown: knot.picture,
            first,
            path: Path::new(knot),
            shown_wall: knot.wall - if first.is_made_up { 0.0 } else { HEAD_START },
            spare: 0.0,
            last_frame: None,
            is_drawn: false,
            has_slept: false,
        };
        stream.cut_to(first.reading, first.reading.start());
        stream
    }

    pub fn newest(&self) -> Reading {
        self.trust.newest.reading
    }

    /// Notes the delay that the last frame needed, in order not to run out of readings.
    pub fn note_delay(&mut self, delays: &mut Delays) {
        let last = self.path.last();
        let was_idle = last.pace == 0.0 && knot(self.first, self.newest()).wall - last.wall > IDLE;
        if let Some(frame) = self.last_frame.filter(|_| self.is_drawn && !was_idle) {
            let frame = self.first.client_secs(frame);
            delays.note(frame, frame - last.wall);
        }
        self.is_drawn = false;
    }

    /// Carries the path on to `reading`.
    pub fn extend(&mut self, reading: Reading) {
        let ticks = Moment::from(reading.tick()).ticks_since(reading.picture());
        let spare = reading.rate().secs_in(ticks) / reading.speed().as_f64().max(1.0);
        self.spare = spare.min(self.spare + SPARE_GROWTH);
        self.path.push(knot(self.first, reading));
    }

    /// Forgets the path so far, and leads up to `reading` from no earlier than `least`.
    pub fn cut_to(&mut self, reading: Reading, least: Moment) {
        let knot = knot(self.first, reading);
        self.shown = knot.continued_to(self.shown_wall).min(knot.picture).max(least);
        self.path = Path::new(Knot { wall: self.shown_wall, picture: self.shown, ..knot });
        self.path.push(knot);
    }

    pub fn draw(&mut self, now: WallTime, delays: &Delays, extrapolation: Ticks) {
        let delta = now.secs_since(self.last_frame.replace(now).unwrap_or(now)).max(0.0);
        (self.is_drawn, self.has_slept) = (true, self.has_slept || delta > LEFT_BY_A_JUMP);

        let (now, steady) = (self.first.client_secs(now), self.shown_wall + delta);
        // That time serves as margin.
        let saved = self.spare.min(delays.margin());
        let behind = delays.allowance().map_or(0.0, |delay| now - delay + saved - steady);
        let correction = match behind {
            0.0.. if self.has_slept => behind,
            FAR_BEHIND.. => behind - LEFT_BY_A_JUMP,
            _ => slewed(behind, delta, CORRECTION),
        };
        // When the readings run out, the picture can still go on to the newest state.
        let (last, limit) = (self.path.last(), Moment::from(self.newest().tick() + extrapolation));
        let cushion = match last.pace {
            0.0 => f64::INFINITY,
            pace => limit.ticks_since(last.picture) / pace,
        };
        self.has_slept &= steady + correction > last.wall + cushion;
        self.shown_wall = (steady + correction).min(last.wall + cushion);
        self.shown = self.path.go_to(self.shown_wall).min(limit).max(self.shown);
    }

    /// How long ago the picture's time arrived, or would have as a prompt reading.
    pub fn delay(&self) -> f64 {
        let waited = self.last_frame.map_or(0.0, |frame| self.trust.newest.client_secs(frame));
        self.path.last().wall - self.shown_wall + waited.max(0.0)
    }
}

fn knot(first: Heard, reading: Reading) -> Knot {
    let wall = first.server_secs(reading.drawn_at());
    Knot { wall, picture: reading.picture(), pace: reading.pace() }
}
