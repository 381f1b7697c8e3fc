//! Messages that arrive once and in order, over packets that do not.
//!
//! Each packet repeats the latest bytes that are not yet confirmed, so a lost action costs only the
//! wait for the next packet. What does not fit is sent again when a later packet has arrived without
//! it. Both ends send all the time, so there is no timer.

use alloc::collections::VecDeque;
#[cfg(not(target_has_atomic = "ptr"))]
use alloc::rc::Rc as Arc;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::wall::{Ration, Stamp};
use crate::session::file::{put, take};

/// The most bytes that are on their way at once, and the most before the first receipt.
const WINDOW: u64 = 1 << 20;
const FIRST_WINDOW: u64 = 1 << 16;
const MOST_ISLANDS: usize = 64;
/// A packet may be overtaken by this much, and not count as lost.
const REORDERING: Duration = Duration::from_millis(15);
/// The longest frame in which a sender still gets its full rate.
const BURST: Duration = Duration::from_millis(100);
/// Two varints.
const PIECE_HEADER: usize = 20;

/// Whole messages. All guests share one copy.
pub(super) type Chunk = Arc<Vec<u8>>;

/// Appends a message: its length, `head` in postcard, and `tail`.
pub(super) fn put_message(bytes: &mut Vec<u8>, head: &impl Serialize, tail: &[u8]) {
    let size = postcard::serialize_with_flavor(head, postcard::ser_flavors::Size::default());
    put(bytes, &(size.expect("plain data serializes") + tail.len(), head));
    bytes.extend_from_slice(tail);
}

/// What has arrived.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The newest packet.
    echo: Stamp,
    /// All before this.
    whole: u64,
    /// The spans beyond, in order and counted from `whole`.
    islands: Vec<(u32, u32)>,
    room: u32,
}

impl Receipt {
    fn covers(&self, span: &Range<u64>) -> bool {
        let island = |&(start, end): &(u32, u32)| {
            self.whole + u64::from(start) <= span.start && span.end <= self.whole + u64::from(end)
        };
        span.end <= self.whole || self.islands.iter().any(island)
    }
}

/// The part of a stream that ends a packet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    start: u64,
    bytes: &'a [u8],
    /// How long the stream was when this was sent.
    pub stream_end: u64,
}

impl<'a> Piece<'a> {
    pub fn read(mut bytes: &'a [u8]) -> Option<Self> {
        let (start, to_come): (u64, u64) = take(&mut bytes).ok()?;
        let stream_end = start.checked_add(bytes.len() as u64)?.checked_add(to_come)?;
        Some(Self { start, bytes, stream_end })
    }

    pub fn awaits_a_receipt(self) -> bool {
        self.start < self.stream_end
    }
}

#[derive(Debug)]
pub(super) struct Sender {
    /// Those that are not confirmed, each with its start.
    chunks: VecDeque<(u64, Chunk)>,
    sent: u64,
    end: u64,
    receipt: Receipt,
    /// In the order in which they were sent.
    on_the_way: VecDeque<(Range<u64>, Stamp)>,
    lost: VecDeque<Range<u64>>,
    ration: Ration,
}

impl Sender {
    pub fn new(bytes_a_second: u32) -> Self {
        Self {
            chunks: VecDeque::new(),
            sent: 0,
            end: 0,
            receipt: Receipt { room: FIRST_WINDOW as u32, ..Receipt::default() },
            on_the_way: VecDeque::new(),
            lost: VecDeque::new(),
            ration: Ration::new(bytes_a_second, BURST),
        }
    }

    pub fn push(&mut self, chunk: Chunk) {
        let start = self.end;
        self.end += chunk.len() as u64;
        self.chunks.push_back((start, chunk));
    }

    pub fn unconfirmed_chunks(&self) -> usize {
        self.chunks.len()
    }

    pub fn unconfirmed_bytes(&self) -> u64 {
        self.end - self.receipt.whole
    }

    pub fn confirm(&mut self, receipt: Receipt) {
        if receipt.echo < self.receipt.echo
            || !(self.receipt.whole..=self.sent).contains(&receipt.whole)
        {
            return;
        }
        let is_confirmed =
            |(start, chunk): &(u64, Chunk)| start + chunk.len() as u64 <= receipt.whole;
        while self.chunks.front().is_some_and(is_confirmed) {
            self.chunks.pop_front();
        }
        let is_settled = |(span, sent): &&(Range<u64>, Stamp)| {
            *sent + REORDERING <= receipt.echo || span.end <= receipt.whole
        };
        while let Some((span, _)) = self.on_the_way.front().filter(is_settled) {
            match self.lost.back_mut() {
                _ if receipt.covers(span) => {}
                Some(last) if last.end == span.start => last.end = span.end,
                _ => self.lost.push_back(span.clone()),
            }
            self.on_the_way.pop_front();
        }
        self.lost.retain_mut(|span| {
            span.start = span.start.max(receipt.whole);
            !receipt.covers(span)
        });
        self.receipt = receipt;
    }

    /// Whether a packet would carry more than a repeat.
    pub fn has_news(&mut self, now: Stamp) -> bool {
        (!self.lost.is_empty() || self.sent < self.limit()) && self.ration.has_some_left(now)
    }

    /// Ends `packet` with a piece, so that it has at most `size` bytes.
    pub fn put_a_piece(&mut self, packet: &mut Vec<u8>, size: usize, now: Stamp) {
        let room = (size - PIECE_HEADER - packet.len()) as u64;
        let news = match (self.has_news(now), self.lost.pop_front()) {
            (true, Some(lost)) => {
                let end = lost.end.min(lost.start + room);
                if end < lost.end {
                    self.lost.push_front(end..lost.end);
                }
                lost.start..end
            }
            (true, None) => self.sent..self.limit().min(self.sent + room),
            (false, lost) => {
                lost.into_iter().for_each(|lost| self.lost.push_front(lost));
                self.sent..self.sent
            }
        };
        self.sent = self.sent.max(news.end);
        // Repeats are for the latest bytes, which someone is waiting for.
        let repeats = news.end == self.end;
        let start = if repeats {
            news.end.saturating_sub(room).max(self.receipt.whole)
        } else {
            news.start
        };
        put(packet, &(start, self.end - news.end));
        self.copy(start..news.end, packet);
        if !news.is_empty() {
            self.ration.spend(packet.len() - (news.start - start) as usize);
            self.on_the_way.push_back((news, now));
        }
    }

    fn limit(&self) -> u64 {
        self.end.min(self.receipt.whole + WINDOW.min(self.receipt.room.into()))
    }

    fn copy(&self, span: Range<u64>, packet: &mut Vec<u8>) {
        let first =
            self.chunks.partition_point(|(start, _)| *start <= span.start).saturating_sub(1);
        for (start, chunk) in self.chunks.range(first..).take_while(|(start, _)| *start < span.end)
        {
            let within = |at: u64| (at.saturating_sub(*start) as usize).min(chunk.len());
            packet.extend_from_slice(&chunk[within(span.start)..within(span.end)]);
        }
    }
}

#[derive(Debug)]
pub(super) struct Receiver {
    /// The stream from `base` on, with zeros in its holes.
    bytes: Vec<u8>,
    base: u64,
    read: u64,
    whole: u64,
    islands: Vec<Range<u64>>,
    echo: Stamp,
    /// The most that it holds unread.
    capacity: u64,
}

impl Receiver {
    pub fn new(capacity: u64) -> Self {
        let (bytes, islands, echo) = Default::default();
        Self { bytes, base: 0, read: 0, whole: 0, islands, echo, capacity }
    }

    /// How much of the stream has been [popped](Self::pop).
    pub fn read(&self) -> u64 {
        self.read
    }

    pub fn take(&mut self, piece: Piece<'_>, sent: Stamp) {
        self.echo = self.echo.max(sent);
        let span = piece.start.max(self.whole)..piece.start + piece.bytes.len() as u64;
        let touched = self.islands.partition_point(|island| island.end < span.start)
            ..self.islands.partition_point(|island| island.start <= span.end);
        let is_one_too_many =
            touched.is_empty() && span.start > self.whole && self.islands.len() == MOST_ISLANDS;
        if span.is_empty() || span.end > self.whole + self.room() || is_one_too_many {
            return;
        }
        let place = self.index(span.start)..self.index(span.end);
        self.bytes.resize(self.bytes.len().max(place.end), 0);
        self.bytes[place].copy_from_slice(&piece.bytes[(span.start - piece.start) as usize..]);

        let joined = (self.islands.drain(touched.clone()))
            .fold(span, |all, island| all.start.min(island.start)..all.end.max(island.end));
        if joined.start == self.whole {
            self.whole = joined.end;
        } else {
            self.islands.insert(touched.start, joined);
        }
    }

    pub fn receipt(&self) -> Receipt {
        let beyond = |at: u64| (at - self.whole) as u32;
        let islands = self.islands.iter().map(|span| (beyond(span.start), beyond(span.end)));
        let room = self.room() as u32;
        Receipt { echo: self.echo, whole: self.whole, islands: islands.collect(), room }
    }

    /// The next message, if all of it has come.
    pub fn peek(&self) -> Option<&[u8]> {
        let (bytes, length) = self.next_message()?;
        bytes.get(..usize::try_from(length).ok()?)
    }

    /// As much as has come from the start of the next message, and that message's length.
    pub fn next_message(&self) -> Option<(&[u8], u64)> {
        let mut bytes = &self.bytes[self.index(self.read)..self.index(self.whole)];
        let length = take(&mut bytes).ok()?;
        Some((bytes, length))
    }

    /// Passes over the message that [`Self::peek`] gave.
    pub fn pop(&mut self) {
        let (bytes, length) = self.next_message().expect("it was peeked at");
        self.read = self.whole - bytes.len() as u64 + length;
        if self.index(self.read) > self.bytes.len() / 2 {
            self.bytes.drain(..self.index(self.read));
            self.bytes.shrink_to(2 * self.bytes.len() + 4096);
            self.base = self.read;
        }
    }

    fn room(&self) -> u64 {
        (self.read + self.capacity - self.whole).min(WINDOW)
    }

    fn index(&self, at: u64) -> usize {
        (at - self.base) as usize
    }
}
