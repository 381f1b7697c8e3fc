//! What a host knows of one guest, through all its connections.

use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::connection::{Connection, News};
use super::door::{Caller, Door};
use super::joining::Joining;
use super::workload::Workload;
use crate::lockstep::PlayerId;
use crate::lockstep::packet::{self, Down, Offer, Report, Up, Way};
use crate::lockstep::stream::{Chunk, Receiver};
use crate::lockstep::wall::Stamp;
use crate::session::Error;
use crate::time::Tick;

const GONE: Duration = Duration::from_secs(10);
/// A guest is silent while it loads, so its stream is kept for longer then.
const LONGEST_LOAD: Duration = Duration::from_secs(120);
/// A guest that has given up only answers, so a new member is called for ten seconds.
const CALLS: u8 = 40;
const CALL_EVERY: Duration = Duration::from_millis(250);
/// A player that is behind makes that up in about this many seconds.
const CATCH_UP: f64 = 1.5;
/// How much of what a player can run is asked of it.
const LOAD: f64 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    NeedsASave,
    Loading,
    Playing,
    /// It cannot join this game, and has said so.
    HasGivenUp,
}

#[derive(Debug)]
pub(super) struct Member {
    /// `None` for a watcher.
    pub player: Option<PlayerId>,
    /// Whether it is among the players.
    pub is_in: bool,
    pub has_sent_nonsense: bool,
    door: Door,
    connection: Option<Connection>,
    stage: Stage,
    joining: Joining,
    /// A guest that has given up is silent, and must still hear of a new game.
    game_began_at: Stamp,
    must_name_the_version: bool,
    calls_left: u8,
    next_call_at: Stamp,
    steps_a_second: Option<u32>,
    /// The ticks that it should have run, and has not.
    lag: (Tick, Tick),
}

impl Member {
    pub fn new(player: Option<PlayerId>) -> Self {
        Self {
            player,
            is_in: false,
            has_sent_nonsense: false,
            door: Door::default(),
            connection: None,
            stage: Stage::NeedsASave,
            joining: Joining::default(),
            game_began_at: Stamp::default(),
            must_name_the_version: false,
            calls_left: CALLS,
            next_call_at: Stamp::default(),
            steps_a_second: None,
            lag: Default::default(),
        }
    }

    pub fn receive(&mut self, packet: &[u8], send_rate: u32, now: Stamp) -> Result<(), Error> {
        let read = packet::read::<Up>(Way::ToTheHost, packet);
        self.must_name_the_version |= matches!(read, Err(Error::OtherProtocol { .. }));
        let (up, piece) = read?;
        self.calls_left = if self.connection.is_some() { 0 } else { self.calls_left };
        match self.door.knock(up.token, self.is_silent(now)) {
            Caller::Stranger => return Ok(()),
            Caller::Known => {}
            Caller::New => {
                self.connection = Some(Connection::new(up.token, send_rate, now));
                self.stage = Stage::NeedsASave;
            }
        }
        let connection = self.connection.as_mut().expect("the door has let it in");
        if let Some(report) = connection.take(up, piece, now) {
            let has_the_last_save = report.saves == connection.saves();
            self.hear(report, has_the_last_save, now);
        }
        if mem::take(&mut self.has_sent_nonsense) { Err(Error::UnknownAction) } else { Ok(()) }
    }

    fn hear(&mut self, report: Report, has_the_last_save: bool, now: Stamp) {
        self.steps_a_second = report.steps_a_second.or(self.steps_a_second);
        self.lag = (report.tick, report.tick + report.behind);
        if report.has_given_up && self.stage != Stage::HasGivenUp {
            self.drop_the_stream();
            (self.stage, self.is_in) = (Stage::HasGivenUp, false);
        }
        if self.stage == Stage::Loading && has_the_last_save {
            self.joining.save_was_loaded(now);
            (self.stage, self.is_in) = (Stage::Playing, self.player.is_some());
        }
        if self.stage == Stage::Playing && has_the_last_save && report.differs {
            self.joining.has_differed(now);
            self.stage = Stage::NeedsASave;
        }
    }

    pub fn begin_a_game(&mut self, now: Stamp) {
        self.drop_the_stream();
        (self.joining, self.game_began_at) = (Joining::default(), now);
    }

    fn drop_the_stream(&mut self) {
        self.connection.iter_mut().for_each(Connection::start_a_stream);
        self.stage = Stage::NeedsASave;
    }

    /// Has it leave, or start from a new save, if it is time for that.
    pub fn look_after(&mut self, workload: &Workload, digest_every: Duration, now: Stamp) {
        let Some(connection) = &self.connection else { return };
        self.joining.digest_every = digest_every;
        let is_gone = connection.silence(now)
            >= if self.stage == Stage::Loading { LONGEST_LOAD } else { GONE };
        let is_far_behind = self.stage == Stage::Playing
            && self.joining.may_have_a_save(now)
            && self.joining.is_quicker_than_catching_up_for(self.secs_to_catch_up(workload));
        self.is_in &= connection.silence(now) < GONE;
        if connection.saves() > 0 && (is_gone || is_far_behind || connection.is_clogged()) {
            self.drop_the_stream();
        }
    }

    fn secs_to_catch_up(&self, workload: &Workload) -> f64 {
        match (self.steps_a_second, self.lag) {
            (Some(steps), (from, to)) if from < to && self.stage == Stage::Playing => {
                workload.steps_between(from, to).max(0.0) / f64::from(steps.max(1))
            }
            _ => 0.0,
        }
    }

    /// The most steps a second that the game should take for its sake.
    pub fn speed_limit(&self, workload: &Workload, now: Stamp) -> Option<f64> {
        let steps = self.steps_a_second.filter(|_| self.is_in && !self.is_silent(now))?;
        Some(f64::from(steps) * (LOAD - self.secs_to_catch_up(workload) / CATCH_UP))
    }

    fn is_silent(&self, now: Stamp) -> bool {
        self.connection.as_ref().is_none_or(|connection| connection.is_silent(now))
    }

    pub fn is_following(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.saves() > 0)
    }

    pub fn is_due_a_save(&self, now: Stamp) -> bool {
        self.stage == Stage::NeedsASave && !self.is_silent(now) && self.joining.may_have_a_save(now)
    }

    pub fn send_a_save(&mut self, save: &Chunk, now: Stamp) {
        self.connection.iter_mut().for_each(|connection| connection.send_a_save(save));
        self.joining.save_was_sent(now);
        self.stage = Stage::Loading;
    }

    pub fn send_records(&mut self, records: &Chunk) {
        self.connection.iter_mut().for_each(|connection| connection.send_records(records));
    }

    pub fn actions(&mut self) -> Option<&mut Receiver> {
        self.connection.as_mut().map(|connection| &mut connection.actions)
    }

    pub fn transmit(&mut self, news: &News) -> Option<Vec<u8>> {
        if mem::take(&mut self.must_name_the_version) {
            return Some(packet::write(Way::ToAGuest, &(), None));
        } else if let Some((to, token)) = self.door.answer() {
            let offer = Down::Offer(Offer { to, token, player: self.player });
            return Some(packet::write(Way::ToAGuest, &offer, None));
        } else if self.calls_left > 0 && news.at >= self.next_call_at {
            (self.calls_left, self.next_call_at) = (self.calls_left - 1, news.at + CALL_EVERY);
            return Some(packet::write(Way::ToAGuest, &Down::Call, None));
        }
        let connection = self.connection.as_mut().filter(|_| self.stage != Stage::HasGivenUp)?;
        let is_gone = connection.silence(news.at).min(news.at.since(self.game_began_at)) >= GONE;
        if is_gone { None } else { connection.transmit(news) }
    }
}
