//! For a server that sends only ticks: the readings that it might have sent, and all the guessing.

use super::Reading;
use super::trust::Trust;
use super::wall_time::WallTime;
use crate::present::Era;
use crate::source::Identity;
use crate::time::{Moment, SimTime, Tick, TickRate, TimeScale};

/// A server that gives the same moment for this many seconds has paused.
const STANDSTILL: f64 = 0.2;
/// The least seconds between the ticks that a waiting client runs.
const PROBE: f64 = 0.5;

/// A reading whose picture is at `time`. `speed` must be above zero.
pub(super) fn snapshot(time: SimTime, speed: TimeScale, trust: Option<&Trust>) -> Reading {
    timed(untimed(time, speed), trust)
}

/// A reading whose moment is `at`. `speed` must be above zero.
pub(super) fn answer(
    at: Moment,
    rate: TickRate,
    speed: TimeScale,
    trust: Option<&Trust>,
) -> Reading {
    timed(untimed(SimTime::new(at.tick(), rate), speed).with_alpha(at.billionths()), trust)
}

fn untimed(time: SimTime, speed: TimeScale) -> Reading {
    let era = Era::identified(Identity::default(), SimTime::new(Tick::ZERO, time.rate()));
    Reading::new(time, speed, era, WallTime::default())
}

/// Supposes that the server has run at its speed since the nearest reading that is known.
fn timed(mut reading: Reading, trust: Option<&Trust>) -> Reading {
    let known = trust.into_iter().flat_map(|trust| [Some(trust.newest.reading), trust.doubted()]);
    let gaps = known.flatten().map(|known| (known, reading.moment().ticks_since(known.moment())));
    if let Some((nearest, ticks)) = gaps.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
        reading.wall = nearest.wall.plus(ticks / reading.pace());
    }
    reading
}

/// Tells a pause from the answers, and keeps them coming while the client waits.
#[derive(Clone, Copy, Debug)]
pub(super) struct PauseWatch {
    /// The last answer, and when the first of those like it came.
    answer: (Moment, WallTime),
    last_contact: WallTime,
    pub is_paused: bool,
}

impl PauseWatch {
    pub fn new(answer: Moment, now: WallTime) -> Self {
        Self { answer: (answer, now), last_contact: now, is_paused: false }
    }

    /// Says whether the server has stood still, so that the delays noted before no longer hold.
    pub fn hear(&mut self, answer: Moment, now: WallTime) -> bool {
        if answer != self.answer.0 {
            self.answer = (answer, now);
        }
        let was_paused = self.is_paused;
        self.last_contact = now;
        self.is_paused = now.secs_since(self.answer.1) > STANDSTILL;
        was_paused || self.is_paused
    }

    /// Whether a waiting client should run a tick, to get an answer. It does so at no more than half
    /// the server's `pace`, or it would never be caught up with.
    pub fn takes_a_probe(&mut self, now: WallTime, pace: f64) -> bool {
        let is_due = now.secs_since(self.last_contact) > PROBE.max(2.0 / pace);
        if is_due {
            self.last_contact = now;
        }
        is_due
    }
}
