//! The guest's end of the two streams, and the host's clock as its packets show it.

use alloc::vec::Vec;
use core::time::Duration;

use crate::lockstep::PlayerId;
use crate::lockstep::packet::{self, Beat, Report, StreamNumber, Token, Up, Way};
use crate::lockstep::record::{GameNumber, LARGEST_SAVE};
use crate::lockstep::stream::{Piece, Receiver, Sender};
use crate::lockstep::wall::{SILENT, Stamp};
use crate::source::Identity;
use crate::sync::Playout;
use crate::time::{Moment, Tick, TickRate};

const ACTION_BYTES_A_SECOND: u32 = 256_000;
/// The time between packets: while either end waits for the other, else, and when the host is silent.
const EAGER: Duration = Duration::from_millis(6);
const IDLE: Duration = Duration::from_millis(50);
const IN_SILENCE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(super) struct Connection {
    pub token: Token,
    /// Whether the token is the host's.
    pub is_accepted: bool,
    pub player: Option<PlayerId>,
    pub game: GameNumber,
    pub actions: Sender,
    pub records: Receiver,
    pub playout: Playout,
    pub heard_at: Stamp,
    stream: StreamNumber,
    /// A length of the stream, and the tick before which that much has all the inputs.
    frontier: Option<(u64, Tick)>,
    /// Whether a beat has come since the last packet, and whether it waits for a receipt.
    was_called: Option<bool>,
    sent_at: Option<Stamp>,
}

fn new_records() -> Receiver {
    Receiver::new(LARGEST_SAVE + 16)
}

impl Connection {
    pub fn new(token: Token, now: Stamp) -> Self {
        Self {
            token,
            is_accepted: false,
            player: None,
            game: GameNumber::default(),
            actions: Sender::new(ACTION_BYTES_A_SECOND),
            records: new_records(),
            playout: Playout::new(TickRate::HZ_60),
            heard_at: now,
            stream: StreamNumber::default(),
            frontier: None,
            was_called: None,
            sent_at: None,
        }
    }

    /// Says whether it starts a new stream.
    pub fn take(&mut self, beat: Beat, piece: Piece<'_>, now: Stamp) -> bool {
        if beat.token != self.token || beat.stream < self.stream {
            return false;
        }
        let is_new = beat.stream > self.stream;
        if is_new {
            (self.stream, self.game) = (beat.stream, beat.game);
            (self.records, self.frontier) = (new_records(), None);
        }
        self.heard_at = now;
        self.was_called = Some(piece.awaits_a_receipt() || self.was_called == Some(true));
        self.records.take(piece, beat.sent);
        beat.receipt.into_iter().for_each(|receipt| self.actions.confirm(receipt));

        let reading = beat.reading.in_full(Identity(self.game.0), beat.sent.as_duration());
        self.playout.observe_reading(reading, now.as_duration());
        if self.playout.newest() == Some(reading) {
            self.frontier = Some((piece.stream_end, reading.tick()));
        }
        is_new
    }

    pub fn take_a_call(&mut self) {
        self.was_called.get_or_insert(false);
    }

    /// The tick before which the records that were read have all the inputs.
    pub fn complete_until(&self) -> Option<Tick> {
        self.frontier.filter(|(length, _)| *length <= self.records.read()).map(|(_, tick)| tick)
    }

    /// The moment of this game that a frame should show.
    pub fn moment_to_show(&mut self, now: Stamp) -> Option<Moment> {
        self.playout.render_time(now.as_duration())?;
        let is_of_this_game = self.playout.era()?.identity() == Identity(self.game.0);
        self.playout.moment().filter(|_| is_of_this_game)
    }

    /// One that has given up only answers.
    pub fn transmit(&mut self, report: Report, now: Stamp) -> Option<Vec<u8>> {
        let is_eager = self.actions.unconfirmed_bytes() > 0
            || self.was_called == Some(true)
            || report.behind.get() > 0;
        let is_silent = self.is_accepted && now.since(self.heard_at) >= SILENT;
        let wait = match (is_silent, is_eager) {
            _ if report.has_given_up => self.was_called.map(|_| IDLE)?,
            (true, _) => IN_SILENCE,
            (false, true) => EAGER,
            (false, false) => IDLE,
        };
        let is_due = self.sent_at.is_none_or(|sent_at| now.since(sent_at) >= wait);
        (is_due || !is_silent && self.actions.has_news(now)).then(|| {
            (self.sent_at, self.was_called) = (Some(now), None);
            let receipt = self.records.receipt();
            let up = Up { token: self.token, sent: now, stream: self.stream, receipt, report };
            packet::write(Way::ToTheHost, &up, Some((&mut self.actions, now)))
        })
    }
}
