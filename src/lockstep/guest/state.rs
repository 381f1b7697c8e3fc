//! What a guest holds, and its packets.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::capacity::Capacity;
use super::connection::Connection;
use super::replica::Replica;
use super::status::{Desync, GuestStatus, Phase};
use crate::lockstep::packet::{self, Down, Report, Token, Way};
use crate::lockstep::record::{GameNumber, pack_action, starts_a_save};
use crate::lockstep::stream::{Chunk, put_message};
use crate::lockstep::wall::{SILENT, Stamp, Stopwatch};
use crate::session::Error;
use crate::source::{DefaultSource, TimeSource};
use crate::time::{SimTime, Tick, TickRate, TimeScale};

/// Runs a [`Host`](crate::lockstep::Host)'s game on another machine. `A` is a player's action.
///
/// In each frame, give it the packets that have come, call [`advance`](Self::advance), draw
/// [`world`](Self::world) at the instant that this gives, and send what
/// [`poll_transmit`](Self::poll_transmit) gives. It joins by itself, and again whenever it must.
/// [The manual](crate::manual::lockstep) has a whole game.
///
/// No packet can make it panic. Besides its worlds, it holds at most one save and 16 MB of inputs.
pub struct Guest<W, A, S = DefaultSource> {
    pub(super) world: W,
    pub(super) source: S,
    pub(super) stopwatch: Stopwatch,
    pub(super) connection: Connection,
    pub(super) replica: Option<Replica>,
    /// The game of this connection that it last joined.
    pub(super) joined: Option<GameNumber>,
    /// Of the present stream.
    pub(super) report: Report,
    /// Whether a frame has shown the old world at the tick of the next save.
    pub(super) has_shown_the_end: bool,
    /// Why it has given up.
    pub(super) refusal: Option<Phase>,
    pub(super) capacity: Capacity,
    pub(super) last_frame: Option<Stamp>,
    pub(super) desync: Option<Desync<W>>,
    pub(super) joins: u32,
    pub(super) desyncs: u32,
    action: PhantomData<fn(A)>,
}

impl<W, A, S: TimeSource> Guest<W, A, S> {
    /// A guest that has not joined yet. `world` can be any: the host's is [loaded](crate::session::Save::load)
    /// through it.
    pub fn new(world: W, source: S) -> Self {
        let now = source.now();
        Self {
            world,
            source,
            stopwatch: Stopwatch::start(now),
            connection: Connection::new(
                Token::new(&now.as_nanos().to_le_bytes()),
                Stamp::default(),
            ),
            replica: None,
            joined: None,
            report: Report::default(),
            has_shown_the_end: false,
            refusal: None,
            capacity: Capacity::default(),
            last_frame: None,
            desync: None,
            joins: 0,
            desyncs: 0,
            action: PhantomData,
        }
    }

    /// Sends an action, which every machine then takes exactly once and in order.
    ///
    /// It waits through silence, a desync and the host's past. It is dropped only if the host loads,
    /// restarts, branches or disconnects this guest first, or either process ends.
    ///
    /// # Errors
    /// Until the guest has joined, at first and after each of those. For a watcher. If the action
    /// takes over 1,100 bytes in postcard, or does not come back from it. If 4,096 actions wait.
    pub fn act(&mut self, action: A) -> Result<(), Error>
    where
        A: Serialize + DeserializeOwned,
    {
        let Connection { player, game, actions, is_accepted, .. } = &mut self.connection;
        if *is_accepted && player.is_none() {
            return Err(Error::NotAPlayer);
        } else if self.joined != Some(*game) || self.refusal.is_some() {
            return Err(Error::NotJoined);
        }
        let (packed, mut message) =
            (pack_action(&action, actions.unconfirmed_chunks())?, Vec::new());
        put_message(&mut message, game, packed.bytes());
        actions.push(Chunk::new(message));
        Ok(())
    }

    /// Takes a packet from the host.
    ///
    /// # Errors
    /// If it is damaged, or of another version. Neither harms the game, so you can log it and go on.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Error> {
        let now = self.now();
        let (connection, read) = (&mut self.connection, packet::read(Way::ToAGuest, packet));
        let has_a_host = connection.is_accepted && now.since(connection.heard_at) < SILENT;
        if !has_a_host && matches!(read, Err(Error::OtherProtocol { .. })) {
            self.refusal = Some(Phase::OtherProtocol);
        }
        let starts_anew = match read? {
            (Down::Beat(beat), piece) => {
                connection.is_accepted && connection.take(beat, piece, now)
            }
            (Down::Offer(offer), _) if offer.to == connection.token => {
                *connection = Connection::new(offer.token, now);
                (connection.is_accepted, connection.player, self.joined) =
                    (true, offer.player, None);
                true
            }
            (Down::Offer(_), _) => false,
            (Down::Call, _) => {
                connection.take_a_call();
                false
            }
        };
        if starts_anew {
            (self.report, self.refusal) = (Report::default(), None);
        }
        Ok(())
    }

    /// The next packet to send to the host, of at most 1,200 bytes. Call it until `None` in each frame,
    /// after [`advance`](Self::advance) and [`act`](Self::act).
    pub fn poll_transmit(&mut self) -> Option<Vec<u8>> {
        let (has_given_up, now) = (self.refusal.is_some(), self.now());
        let steps_a_second = self.capacity.steps_a_second();
        self.connection.transmit(Report { has_given_up, steps_a_second, ..self.report }, now)
    }

    /// The world, to draw it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The world's time. It is tick 0 until the guest has joined.
    pub fn time(&self) -> SimTime {
        self.replica.as_ref().map_or(SimTime::new(Tick::ZERO, TickRate::HZ_60), Replica::now)
    }

    /// Whether it plays, how far a join has got, and how its link is.
    pub fn status(&self) -> GuestStatus {
        let (connection, mut stopwatch) = (&self.connection, self.stopwatch);
        GuestStatus {
            phase: self.phase(),
            player: connection.player,
            joins: self.joins,
            desyncs: self.desyncs,
            speed: connection.playout.newest().map_or(TimeScale::ZERO, |reading| reading.speed()),
            silence: stopwatch.at(self.source.now()).since(connection.heard_at),
            link: connection.playout.status(),
        }
    }

    /// The two worlds of the last desync that has healed. The guest holds them until this call, or
    /// the next desync.
    pub fn take_desync(&mut self) -> Option<Desync<W>> {
        self.desync.take()
    }

    pub(super) fn now(&mut self) -> Stamp {
        self.stopwatch.at(self.source.now())
    }

    fn phase(&self) -> Phase {
        let save = self.connection.records.next_message();
        let save = save.filter(|(bytes, _)| starts_a_save(bytes));
        match (&self.refusal, save) {
            (Some(refusal), _) => refusal.clone(),
            _ if !self.connection.is_accepted => Phase::Connecting,
            (_, Some((bytes, length))) => {
                Phase::Joining { progress: (bytes.len() as f64 / length as f64).min(1.0) }
            }
            _ if self.report.saves == 0 => Phase::Joining { progress: 0.0 },
            _ => Phase::Playing,
        }
    }
}

impl<W: fmt::Debug, A, S: TimeSource> fmt::Debug for Guest<W, A, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest")
            .field("world", &self.world)
            .field("time", &self.time())
            .field("status", &self.status())
            .finish_non_exhaustive()
    }
}
