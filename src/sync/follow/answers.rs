//! What a server's answers have said since the client joined, and where that puts the client.
//!
//! An answer counts as heard when its packet left, so that its two wall times differ by the way
//! there alone. Bare numbers are seconds.

use core::time::Duration;

use super::Reading;
use super::delays::Delays;
use super::echo::Spread;
use super::steering::Aim;
use super::trust::{Heard, Trust, Verdict};
use super::wall_time::WallTime;
use crate::present::Era;
use crate::time::{Tick, TickRate};

/// The time between the packets of a client that runs no ticks.
const POLL: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Answers {
    pub trust: Trust,
    pub round_trip: f64,
    /// It falls at once and rises slowly, so that a burst does not move it.
    usual_round_trip: f64,
    first: Heard,
    /// The first one that two answers agreed on.
    joined_era: Option<Era>,
    /// When the last packet left whose delay was noted.
    last_sent: WallTime,
}

impl Answers {
    pub fn new(first: Heard, now: WallTime, delays: &mut Delays) -> Self {
        let round_trip = now.secs_since(first.at).max(0.0);
        delays.forget_floor();
        delays.note(round_trip, 0.0);
        Self {
            trust: Trust::new(first),
            round_trip,
            usual_round_trip: round_trip,
            first,
            joined_era: None,
            last_sent: first.at,
        }
    }

    pub fn newest(&self) -> Reading {
        self.trust.newest.reading
    }

    pub fn hear(&mut self, heard: Heard, spread: Spread, now: WallTime, delays: &mut Delays) {
        match self.trust.judge(heard) {
            Verdict::Doubted => return,
            Verdict::Old => {}
            Verdict::Next | Verdict::Jumped => {
                _ = self.joined_era.get_or_insert(heard.reading.era())
            }
            Verdict::Restarted => {
                let joined_era = self.joined_era.or(Some(heard.reading.era()));
                *self = Self { joined_era, ..Self::new(heard, now, delays) };
            }
        }
        // A packet that was repeated or overtaken is not the one that the server used.
        let gap = heard.at.secs_since(self.last_sent);
        if gap > 0.0 || heard.is_made_up {
            self.last_sent = heard.at;
            self.round_trip = now.secs_since(heard.at).max(0.0);
            self.usual_round_trip = self.round_trip.min(self.usual_round_trip + gap.abs() / 10.0);
            let delay =
                self.first.server_secs(heard.reading.wall) - self.first.client_secs(heard.at);
            let now = self.first.client_secs(now);
            spread.excesses().for_each(|excess| delays.note(now, delay + excess));
        }
    }

    /// Whether the newest reading can be trusted to count ticks as the client does.
    pub fn is_certain(&self) -> bool {
        self.joined_era == Some(self.newest().era())
    }

    /// Where the server will be when a packet that leaves `now` arrives, if its speed holds.
    pub fn plain_aim(&self, now: Duration, rate: TickRate, delays: &Delays) -> Option<Aim> {
        let newest = self.newest();
        let arrival = self.first.client_secs(now.into()) + delays.allowance()?;
        let ticks = newest.pace() * (arrival - self.first.server_secs(newest.drawn_at()));
        let target = newest.moment().plus(ticks).at_rate(newest.rate(), rate);
        let unit = newest.speed().as_f64();
        Some(Aim { now, target, reserve: 0.0, limit: Tick::MAX.into(), unit })
    }

    /// `aim`, made safe against a change of the server's speed that is not yet known.
    pub fn guarded(&self, aim: Aim, rate: TickRate, frame: f64, delays: &Delays) -> Aim {
        let newest = self.newest();
        // At real time, the client is this far past a reading that has just come.
        let fresh = self.usual_round_trip + frame + delays.margin();
        let unnoticed = fresh + delays.margin() + POLL;
        // Half of `fresh` is about the lead. On a long link that would leave no room to play.
        let most = (fresh / 2.0 + 0.45).max(fresh + 0.25);
        Aim {
            reserve: unnoticed * (1.0 - aim.unit).max(0.0),
            limit: newest.moment().at_rate(newest.rate(), rate).plus(most / rate.tick_secs_f64()),
            unit: aim.unit.max(1.0),
            ..aim
        }
    }
}
