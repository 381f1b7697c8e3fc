//! What a host holds, and its guests' coming and going.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::connection::{BEAT, News};
use super::member::Member;
use super::workload::Workload;
use crate::lockstep::record::GameNumber;
use crate::lockstep::wall::{Ration, Stamp, Stopwatch};
use crate::lockstep::{PlayerId, Turn};
use crate::session::packed::Packed;
use crate::session::{Error, Session};
use crate::source::{DefaultSource, Identity, TimeSource};

const DEFAULT_SEND_RATE: u32 = 512_000;

/// Shares a [`Session`] with [`Guest`](crate::lockstep::Guest)s. `A` is a player's action.
///
/// In each frame, give it the packets that have come, call [`advance`](Self::advance), and send what
/// [`poll_transmit`](Self::poll_transmit) gives. Pause, warp, save and load through
/// [`session_mut`](Self::session_mut), and the guests follow.
/// [The manual](crate::manual::lockstep) has a whole game.
///
/// No packet can make it panic or act as another player. For each guest it holds at most one save
/// and 8 MB of inputs, which the guests share, and 128 KB of actions.
pub struct Host<W, A, S = DefaultSource> {
    pub(super) session: Session<W, (), Turn<A>, S>,
    pub(super) own: Option<PlayerId>,
    pub(super) own_actions: VecDeque<Packed>,
    pub(super) members: BTreeMap<PlayerId, Member>,
    pub(super) game: Game,
    stopwatch: Stopwatch,
    /// Actions are taken no faster than the guests can be told of them.
    pub(super) intake: Ration,
    /// Whose action was taken last, so that all get their turn.
    pub(super) last_actor: PlayerId,
    pub(super) next_save_at: Stamp,
    pub(super) next_digest_at: Stamp,
    pub(super) digest_every: Duration,
    pub(super) slowed_by: Option<PlayerId>,
    /// Of the last frame, and the first guest that may not have had all its packets.
    pub(super) news: Option<News>,
    pub(super) next_to_hear: PlayerId,
    pub(super) is_busy: bool,
    send_rate: u32,
}

/// One line of play, up to a load, a restart or a branch.
pub(super) struct Game {
    pub line: Identity,
    pub number: GameNumber,
    /// How many of the session's inputs have gone into the streams.
    pub inputs_sent: u64,
    /// As the world was last told.
    pub players: Option<Vec<PlayerId>>,
    pub workload: Workload,
}

impl Game {
    pub fn of<W, E, S: TimeSource>(session: &mut Session<W, (), E, S>, number: GameNumber) -> Self {
        let (inputs_sent, workload) =
            (session.keep_new_inputs(), Workload::new(*session.held().end()));
        Self { line: session.line(), number, inputs_sent, players: None, workload }
    }
}

fn intake(send_rate: u32) -> Ration {
    Ration::new(send_rate / 2, Duration::from_millis(500))
}

impl<W, A, S: TimeSource> Host<W, A, S> {
    /// Starts to share `session`. `own` is the player at this machine, or `None` on a server.
    pub fn new(mut session: Session<W, (), Turn<A>, S>, own: Option<PlayerId>) -> Self {
        Self {
            game: Game::of(&mut session, GameNumber::default()),
            stopwatch: Stopwatch::start(session.wall_time()),
            session,
            own,
            own_actions: VecDeque::new(),
            members: BTreeMap::new(),
            intake: intake(DEFAULT_SEND_RATE),
            last_actor: PlayerId(0),
            next_save_at: Stamp::default(),
            next_digest_at: Stamp::default(),
            digest_every: Duration::ZERO,
            slowed_by: None,
            news: None,
            next_to_hear: PlayerId(0),
            is_busy: false,
            send_rate: DEFAULT_SEND_RATE,
        }
    }

    /// Sets how fast a save goes to each guest: 512,000 bytes a second by default, and 10,000 at the
    /// least. It does not slow down for a narrow link, so set no more than your links can carry.
    ///
    /// All players' actions together are taken at up to half this rate, and wait beyond that.
    #[must_use]
    pub fn with_send_rate(self, bytes_a_second: u32) -> Self {
        let send_rate = bytes_a_second.max(10_000);
        Self { send_rate, intake: intake(send_rate), ..self }
    }

    /// Lets a guest join as `player`. Calling it again changes nothing, so you can call it for each
    /// packet. The host's own player cannot be a guest.
    pub fn connect(&mut self, player: PlayerId) {
        self.admit(player, Some(player));
    }

    /// [`connect`](Self::connect) for a guest that cannot act, is not among the players, and is never
    /// waited for. Changing a guest's role counts as a [`disconnect`](Self::disconnect) first.
    pub fn connect_watcher(&mut self, watcher: PlayerId) {
        self.admit(watcher, None);
    }

    /// Takes a guest out of the game, and drops its actions that wait.
    pub fn disconnect(&mut self, guest: PlayerId) {
        self.members.remove(&guest);
    }

    /// Takes a packet. Your transport must have made sure that it is `from` that guest.
    ///
    /// # Errors
    /// If that guest is not connected, or the packet is damaged or of another version. Also once after
    /// the guest has sent an action that this game does not know. None of these harms the game, so
    /// you can log them and go on.
    pub fn receive(&mut self, from: PlayerId, packet: &[u8]) -> Result<(), Error> {
        let now = self.now();
        let is_own = self.own == Some(from);
        let refusal = Error::NotConnected { guest: from.0, is_own };
        self.members.get_mut(&from).ok_or(refusal)?.receive(packet, self.send_rate, now)
    }

    /// The next packet to send, of at most 1,200 bytes, and whom to. Call it until `None` after each
    /// [`advance`](Self::advance).
    pub fn poll_transmit(&mut self) -> Option<(PlayerId, Vec<u8>)> {
        let news = self.news.as_ref()?;
        self.members.range_mut(self.next_to_hear..).find_map(|(guest, member)| {
            self.next_to_hear = *guest;
            Some((*guest, member.transmit(news)?))
        })
    }

    /// How long a host with no window may sleep before its next frame. It is at most 20 ms.
    pub fn time_until_next_frame(&self) -> Duration {
        // Under warp a tick is always due, and a frame can take many.
        let least = BEAT / 4;
        match self.session.time_until_next_tick() {
            _ if self.is_busy => Duration::ZERO,
            Some(time) if self.session.status().achieved_time_scale > 1.0 => {
                time.clamp(least, BEAT)
            }
            Some(time) if time <= BEAT + least => time,
            _ => BEAT + least,
        }
    }

    /// The player for whose machine the game runs slower than was asked, if any.
    pub fn slowed_by(&self) -> Option<PlayerId> {
        self.slowed_by
    }

    /// The session, to draw it and to save it.
    pub fn session(&self) -> &Session<W, (), Turn<A>, S> {
        &self.session
    }

    /// The session, to pause, warp, look back or load. The guests wait while it is not
    /// [live](Session::is_live), and join again after a load, a restart or a branch.
    pub fn session_mut(&mut self) -> &mut Session<W, (), Turn<A>, S> {
        &mut self.session
    }

    pub(super) fn now(&mut self) -> Stamp {
        self.stopwatch.at(self.session.wall_time())
    }

    fn admit(&mut self, guest: PlayerId, player: Option<PlayerId>) {
        let is_known = self.members.get(&guest).is_some_and(|member| member.player == player);
        if !is_known && self.own != Some(guest) {
            self.members.insert(guest, Member::new(player));
        }
    }
}

impl<W: fmt::Debug, A, S: TimeSource> fmt::Debug for Host<W, A, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("session", &self.session)
            .field("own", &self.own)
            .field("guests", &self.members.keys())
            .finish_non_exhaustive()
    }
}
