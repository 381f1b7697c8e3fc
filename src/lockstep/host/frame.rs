//! One frame of a host: turns go into the session, and its record goes out to the guests.

use alloc::vec::Vec;
use core::ops::Bound;
use core::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::connection::News;
use super::state::{Game, Host};
use crate::clock::FrameReport;
use crate::input::Control;
use crate::lockstep::record::{
    GameNumber, LARGEST_ACTION, LARGEST_SAVE, Record, Shared, pack_action,
};
use crate::lockstep::stream::{Chunk, put_message};
use crate::lockstep::wall::Stamp;
use crate::lockstep::{PlayerId, Turn};
use crate::session::file::take;
use crate::session::packed::Packed;
use crate::session::{Error, Save};
use crate::sim::{FixedStepper, InputHandler};
use crate::source::TimeSource;
use crate::time::{Ticks, TimeScale};

const LEAST_SPEED: f64 = 0.25;
const DIGEST_EVERY: Duration = Duration::from_secs(1);
/// The next digest waits for this many times what the last one took, and so does the next save.
const DIGEST_PATIENCE: u32 = 100;
const SAVE_PATIENCE: u32 = 10;
/// About what a record takes besides its action.
const RECORD_BYTES: usize = 16;

/// # A frame
impl<W, A, S> Host<W, A, S>
where
    W: FixedStepper + InputHandler<Shared<A>> + Save,
    A: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// An action of the player at this machine. In a pause it is handled at once. While the session
    /// is in its past, it waits.
    ///
    /// # Errors
    /// If there is no such player. If the action takes over 1,100 bytes in postcard, or does not come
    /// back from it. If 4,096 actions wait.
    pub fn act(&mut self, action: A) -> Result<(), Error> {
        self.own.ok_or(Error::NotAPlayer)?;
        let now = self.follow_the_session();
        self.own_actions.push_back(pack_action(&action, self.own_actions.len())?);
        if self.session.stands() {
            self.take_turns(now);
        }
        Ok(())
    }

    /// Runs a frame of the session, with the players' actions. Call it in place of the session's own.
    ///
    /// # Errors
    /// As [`Session::advance`](crate::session::Session::advance). Also if a guest needs a save, and that
    /// has over 64 MB. The frame has run then, and the game can go on without that guest.
    pub fn advance(&mut self) -> Result<FrameReport, Error> {
        let now = self.follow_the_session();
        self.members
            .values_mut()
            .for_each(|member| member.look_after(&self.game.workload, self.digest_every, now));
        self.take_turns(now);
        self.limit_the_speed(now);

        let end = *self.session.held().end();
        let frame = self.session.advance();
        let now = self.follow_the_session();
        let has_ticked = *self.session.held().end() > end;
        if let (Ok(frame), true) = (&frame, has_ticked) {
            self.game.workload.count(
                frame,
                *self.session.held().end(),
                self.slowed_by.is_some(),
                now,
            );
        }
        self.is_busy = self.session.is_going_back()
            || frame.as_ref().is_ok_and(|frame| has_ticked && frame.dropped > Ticks::ZERO);
        let reading = self.session.reading_of_the_end().brief();
        self.news = Some(News { at: now, game: self.game.number, reading, has_ticked });
        self.next_to_hear = PlayerId(0);

        self.send_the_record(now);
        let saves = self.send_saves(now);
        frame.and_then(|frame| saves.map(|()| frame))
    }

    /// Starts a new game if the session has, and gives the time.
    fn follow_the_session(&mut self) -> Stamp {
        let now = self.now();
        if self.game.line != self.session.line() {
            let number = GameNumber(self.game.number.0.wrapping_add(1));
            (self.game, self.news) = (Game::of(&mut self.session, number), None);
            self.own_actions.clear();
            self.members.values_mut().for_each(|member| member.begin_a_game(now));
        }
        now
    }

    fn take_turns(&mut self, now: Stamp) {
        if !self.session.is_live() || !self.tell_who_is_here() {
            return;
        }
        // One action from each in turn, so that no flood holds up the others.
        let (mut actor, mut idle) = (self.last_actor, 0);
        while idle <= self.members.len()
            && self.intake.has_some_left(now)
            && self.session.has_room()
        {
            let after = self.members.range((Bound::Excluded(actor), Bound::Unbounded)).next();
            let next = after
                .map(|(guest, _)| *guest)
                .into_iter()
                .chain(self.own.filter(|own| *own > actor));
            let first = self.members.keys().next().copied().into_iter().chain(self.own);
            let Some(next) = next.min().or_else(|| first.min()) else { return };
            (actor, idle) = (next, idle + 1);
            if self.take_an_action_of(actor) {
                (self.last_actor, idle) = (actor, 0);
            }
        }
    }

    /// Says whether the world knows.
    fn tell_who_is_here(&mut self) -> bool {
        let guests =
            self.members.iter().filter(|(_, member)| member.is_in).map(|(guest, _)| *guest);
        let told = self.game.players.as_deref();
        let is_own = |player: &PlayerId| Some(*player) == self.own;
        if told.is_some_and(|told| told.iter().copied().filter(|id| !is_own(id)).eq(guests.clone()))
        {
            return true;
        }
        let mut players: Vec<_> = guests.chain(self.own).collect();
        players.sort_unstable();
        let is_taken = self.session.input(Control::Event(Turn::Players(players.clone()))).is_ok();
        self.game.players = is_taken.then_some(players).or(self.game.players.take());
        is_taken
    }

    /// Says whether there was one.
    fn take_an_action_of(&mut self, player: PlayerId) -> bool {
        let mut give = |action: Packed| {
            self.intake.spend(RECORD_BYTES + action.bytes().len());
            let turn = action.unpack().ok().map(|action| Turn::Act(player, action));
            turn.is_some_and(|turn| self.session.input(Control::Event(turn)).is_ok())
        };
        let Some(member) = self.members.get_mut(&player).filter(|member| member.is_in) else {
            let own = (self.own == Some(player)).then(|| self.own_actions.pop_front());
            return own.flatten().map(give).is_some();
        };
        let Some(actions) = member.actions() else { return false };
        let Some(mut bytes) = actions.peek() else { return false };
        let is_sense = match take::<GameNumber>(&mut bytes) {
            Ok(game) if game != self.game.number => true,
            Ok(_) => bytes.len() <= LARGEST_ACTION && give(Packed::of_bytes(bytes)),
            Err(_) => false,
        };
        actions.pop();
        member.has_sent_nonsense |= !is_sense;
        true
    }

    fn limit_the_speed(&mut self, now: Stamp) {
        let workload = &self.game.workload;
        let limits = self.members.iter().filter(|_| self.session.is_live());
        let limits =
            limits.filter_map(|(guest, member)| Some((*guest, member.speed_limit(workload, now)?)));
        let slowest = limits.min_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(guest, steps)| {
            let speed = self.session.time().rate().secs_in(steps / workload.steps_a_tick());
            Some((guest, TimeScale::from_f64(speed.max(LEAST_SPEED)).ok()?))
        });
        let is_slowed = self.session.limit_the_speed(slowest.map(|(_, speed)| speed));
        self.slowed_by = slowest.filter(|_| is_slowed).map(|(guest, _)| guest);
    }

    fn send_the_record(&mut self, now: Stamp) {
        let mut records = Vec::new();
        if self.members.values().any(|member| member.is_following()) {
            for input in self.session.inputs_from(self.game.inputs_sent) {
                let head = Record::Input { tick: input.tick(), billionths: input.billionths() };
                put_message(&mut records, &head, input.event().bytes());
            }
            if now >= self.next_digest_at && self.session.can_be_compared() {
                let (tick, value) = (self.session.time().tick(), self.session.world().digest());
                put_message(
                    &mut records,
                    &Record::Digest { tick, value: value.to_le_bytes() },
                    &[],
                );
                self.digest_every = DIGEST_EVERY.max(self.now().since(now) * DIGEST_PATIENCE);
                self.next_digest_at = now + self.digest_every;
            }
        }
        self.game.inputs_sent = self.session.keep_new_inputs();
        if !records.is_empty() {
            let records = Chunk::new(records);
            self.members.values_mut().for_each(|member| member.send_records(&records));
        }
    }

    /// All who are due one get the same.
    fn send_saves(&mut self, now: Stamp) -> Result<(), Error> {
        let is_needed = self.members.values().any(|member| member.is_due_a_save(now));
        if !is_needed || now < self.next_save_at || !self.session.is_at_the_end() {
            return Ok(());
        }
        let (start, save, mut message) = (self.now(), self.session.save(), Vec::new());
        let (found, tick) = (save.len() as u64, self.session.time().tick());
        match found {
            ..=LARGEST_SAVE => put_message(&mut message, &Record::Save { tick }, &save),
            _ => put_message(&mut message, &Record::TooLarge, &[]),
        }
        let (message, end) = (Chunk::new(message), self.now());
        self.next_save_at = end + end.since(start) * SAVE_PATIENCE;
        for member in self.members.values_mut().filter(|member| member.is_due_a_save(now)) {
            member.send_a_save(&message, now);
        }
        if found > LARGEST_SAVE {
            Err(Error::TooLarge { found, limit: LARGEST_SAVE })
        } else {
            Ok(())
        }
    }
}
