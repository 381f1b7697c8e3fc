//! The host's end of the two streams to one process.

use alloc::vec::Vec;
use core::time::Duration;

use crate::lockstep::packet::{self, Beat, Down, Report, StreamNumber, Token, Up, Way};
use crate::lockstep::record::GameNumber;
use crate::lockstep::stream::{Chunk, Piece, Receiver, Sender};
use crate::lockstep::wall::{SILENT, Stamp};
use crate::sync::BriefReading;

/// Beats come this often on average. One goes in the frame of a tick if it can, since it is then
/// worth the most.
pub(super) const BEAT: Duration = Duration::from_millis(16);
const EARLY: Duration = Duration::from_millis(6);
const LONGEST_GAP: Duration = Duration::from_millis(20);
const BEAT_IN_SILENCE: Duration = Duration::from_millis(100);
const UNREAD_ACTIONS: u64 = 1 << 16;
/// What a guest may leave unconfirmed, besides a save.
const LONGEST_BACKLOG: u64 = 8_000_000;

/// What every guest is told of a frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct News {
    pub at: Stamp,
    pub game: GameNumber,
    pub reading: BriefReading,
    pub has_ticked: bool,
}

#[derive(Debug)]
pub(super) struct Connection {
    pub actions: Receiver,
    token: Token,
    stream: StreamNumber,
    records: Sender,
    bytes_a_second: u32,
    /// Of this stream: how many saves it has, and the size of the last.
    saves: u32,
    save_bytes: u64,
    /// The guest's newest stamp, and when that came.
    newest: Option<Stamp>,
    heard_at: Stamp,
    owes_a_receipt: bool,
    sent_at: Stamp,
    beat_due_at: Stamp,
}

impl Connection {
    pub fn new(token: Token, bytes_a_second: u32, now: Stamp) -> Self {
        Self {
            actions: Receiver::new(UNREAD_ACTIONS),
            token,
            // A guest starts with stream 0, so this one is news to it.
            stream: StreamNumber(1),
            records: Sender::new(bytes_a_second),
            bytes_a_second,
            saves: 0,
            save_bytes: 0,
            newest: None,
            heard_at: now,
            owes_a_receipt: false,
            sent_at: Stamp::default(),
            beat_due_at: now,
        }
    }

    pub fn silence(&self, now: Stamp) -> Duration {
        now.since(self.heard_at)
    }

    pub fn is_silent(&self, now: Stamp) -> bool {
        self.silence(now) >= SILENT
    }

    /// Gives the report, if it is the newest and is about this stream.
    pub fn take(&mut self, up: Up, piece: Piece<'_>, now: Stamp) -> Option<Report> {
        self.actions.take(piece, up.sent);
        if Some(up.sent) < self.newest {
            return None;
        } else if self.newest.replace(up.sent) != Some(up.sent) {
            self.heard_at = now;
        }
        self.owes_a_receipt = piece.awaits_a_receipt();
        (up.stream == self.stream).then(|| {
            self.records.confirm(up.receipt);
            up.report
        })
    }

    /// Drops what the guest has not got, so that it must start from a save.
    pub fn start_a_stream(&mut self) {
        self.stream.0 = self.stream.0.saturating_add(1);
        (self.records, self.saves, self.save_bytes) = (Sender::new(self.bytes_a_second), 0, 0);
    }

    pub fn saves(&self) -> u32 {
        self.saves
    }

    pub fn send_a_save(&mut self, save: &Chunk) {
        (self.saves, self.save_bytes) = (self.saves.saturating_add(1), save.len() as u64);
        self.records.push(save.clone());
    }

    /// They mean nothing without a save before them.
    pub fn send_records(&mut self, records: &Chunk) {
        if self.saves > 0 {
            self.records.push(records.clone());
        }
    }

    pub fn is_clogged(&self) -> bool {
        self.records.unconfirmed_bytes() > self.save_bytes + LONGEST_BACKLOG
    }

    pub fn transmit(&mut self, news: &News) -> Option<Vec<u8>> {
        let (now, gap) = (news.at, news.at.since(self.sent_at));
        let is_due = match self.is_silent(now) {
            true => gap >= BEAT_IN_SILENCE,
            false => {
                let is_a_good_time = news.has_ticked || gap >= LONGEST_GAP;
                is_a_good_time && now > self.sent_at && now + EARLY >= self.beat_due_at
                    || self.records.has_news(now)
            }
        };
        is_due.then(|| {
            self.sent_at = now;
            self.beat_due_at =
                (self.beat_due_at + BEAT).clamp(now + (BEAT - EARLY), now + BEAT + EARLY);
            let beat = Beat {
                token: self.token,
                sent: now,
                game: news.game,
                stream: self.stream,
                reading: news.reading,
                receipt: self.owes_a_receipt.then(|| self.actions.receipt()),
            };
            packet::write(Way::ToAGuest, &Down::Beat(beat), Some((&mut self.records, now)))
        })
    }
}
