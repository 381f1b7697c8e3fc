//! The bytes of a packet.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 1 | the version |
//! | the rest | a [`Down`] or an [`Up`] in postcard, and then a piece of a stream |
//! | 4 | the low half of the xxh3 of all before, little-endian, with the [`Way`] as its seed |
//!
//! Every later version keeps the first and the last, so that two versions can tell each other.

use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::PlayerId;
use super::record::GameNumber;
use super::stream::{Piece, Receipt, Sender};
use super::wall::Stamp;
use crate::session::Error;
use crate::session::file::{put, take};
use crate::source::Identity;
use crate::sync::BriefReading;
use crate::time::{Tick, Ticks};

const VERSION: u8 = 1;
const LARGEST: usize = 1200;

#[derive(Clone, Copy)]
pub(super) enum Way {
    ToAGuest,
    ToTheHost,
}

/// Names a connection. A guest starts with one of its own, which the host then replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Token([u8; 4]);

impl Token {
    /// Without `std`, a new process counts the same identities again, so `salt` is mixed in.
    pub fn new(salt: &[u8]) -> Self {
        Self((xxh3_64_with_seed(salt, Identity::new().0.into()) as u32).to_le_bytes())
    }

    pub fn successor(self) -> Self {
        Self::new(&self.0)
    }
}

/// Counts a connection's streams to the guest. A new one drops the old, and starts with a save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct StreamNumber(pub u32);

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Down {
    Beat(Beat),
    Offer(Offer),
    /// Asks for a packet, from a guest that the host has not heard yet.
    Call,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Beat {
    pub token: Token,
    pub sent: Stamp,
    pub game: GameNumber,
    pub stream: StreamNumber,
    /// The stream, as long as it is now, has all the inputs before this reading's tick.
    pub reading: BriefReading,
    pub receipt: Option<Receipt>,
}

/// The answer to a token that the host does not know.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Offer {
    pub to: Token,
    pub token: Token,
    /// `None` for a watcher.
    pub player: Option<PlayerId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Up {
    pub token: Token,
    pub sent: Stamp,
    /// The one that the receipt and the report are about.
    pub stream: StreamNumber,
    pub receipt: Receipt,
    pub report: Report,
}

/// How a guest is doing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    /// How many of this stream's saves it has loaded.
    pub saves: u32,
    pub differs: bool,
    /// It cannot join this game.
    pub has_given_up: bool,
    pub tick: Tick,
    /// How much further its last frame should have run.
    pub behind: Ticks,
    pub steps_a_second: Option<u32>,
}

/// A packet, with the next piece of `stream` if there is one.
pub(super) fn write(
    way: Way,
    head: &impl Serialize,
    stream: Option<(&mut Sender, Stamp)>,
) -> Vec<u8> {
    let mut packet = Vec::with_capacity(64);
    put(&mut packet, &(VERSION, head));
    match stream {
        Some((sender, now)) => sender.put_a_piece(&mut packet, LARGEST - 4, now),
        None => packet.extend([0, 0]),
    }
    packet.extend(checksum(way, &packet));
    packet
}

pub(super) fn read<T: DeserializeOwned>(way: Way, packet: &[u8]) -> Result<(T, Piece<'_>), Error> {
    if packet.len() > LARGEST {
        return Err(Error::TooLarge { found: packet.len() as u64, limit: LARGEST as u64 });
    }
    let body = packet.split_last_chunk().filter(|(body, sum)| **sum == checksum(way, body));
    match body.and_then(|(body, _)| body.split_first()).ok_or(Error::Damaged)? {
        (&VERSION, mut rest) => {
            take(&mut rest).ok().zip(Piece::read(rest)).ok_or(Error::MalformedPacket)
        }
        (&found, _) => Err(Error::OtherProtocol { found, own: VERSION }),
    }
}

fn checksum(way: Way, body: &[u8]) -> [u8; 4] {
    (xxh3_64_with_seed(body, way as u64) as u32).to_le_bytes()
}
