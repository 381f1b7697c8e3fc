use core::time::Duration;

use super::inbox::Sender;
use super::{Header, Inbox, Packet};
use crate::clock::SimulationClock;
use crate::input::{Control, Levels};
use crate::present::Era;
use crate::sim::Input;
use crate::source::{Identity, TimeSource};
use crate::sync::follow::Arrivals;
use crate::time::{Tick, TickRate};

const SILENT: Duration = Duration::from_secs(1);
/// No player holds more buttons and axes than this, so a packet that adds one is false.
const MOST_HELD: usize = 128;

/// One player's place on a server. It takes their [`Client`](super::Client)'s packets, and gives each
/// control to one tick, once and in order.
///
/// Call [`pop_due`](Self::pop_due) in each step, and send a [`header`](Self::header) with each snapshot.
/// [The manual](crate::manual::prediction) has a whole server.
///
/// Keep the seat when the player connects again, and when the server's clock jumps or changes its
/// rate. In the last two cases it drops the inputs that were on their way, and tells the world what
/// the player holds. After a second of silence it lets go of all that, and it holds it again, with no
/// press, when it hears them. It keeps at most 4,096 controls, and drops a press or an axis while 128 are held.
#[derive(Clone, Debug)]
pub struct Seat<B, E = ()> {
    identity: Identity,
    /// What the clock's tick numbers meant when it was last seen.
    numbering: Option<(Era, TickRate)>,
    inbox: Inbox<Control<B, E>>,
    arrivals: Arrivals,
    heard_at: Option<Duration>,
    is_silent: bool,
    /// What the player holds, and what the world has been told that they hold.
    held: Levels<B>,
    told: Levels<B>,
    telling: Telling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Telling {
    Nothing,
    Changes,
    /// To a world that may hold anything.
    All,
}

impl<B, E> Seat<B, E> {
    /// A seat that has heard nobody.
    pub fn new() -> Self {
        let mut inbox = Inbox::new();
        inbox.start_anew();
        Self {
            identity: Identity::new(),
            numbering: None,
            inbox,
            arrivals: Arrivals::default(),
            heard_at: None,
            is_silent: false,
            held: Levels::new(),
            told: Levels::new(),
            telling: Telling::Nothing,
        }
    }

    /// Takes a packet from this seat's player, as soon as it has come. Packets may come in any order,
    /// twice, or not at all.
    pub fn receive<S: TimeSource>(&mut self, packet: Packet<B, E>, clock: &SimulationClock<S>) {
        let now = self.look_at(clock);
        let total = self.arrivals.note(packet.postmark, now).then_some(packet.total.into());
        match self.inbox.receive_part(packet.inputs, packet.skipped.into(), total) {
            Sender::Stranger => return,
            // It will say what it holds.
            Sender::New if self.is_silent => self.held = Levels::new(),
            Sender::New | Sender::Known => {}
        }
        self.heard_at = Some(now);
        self.set_silent(false);
    }

    /// What to send with a snapshot of the world as it is now. Call it between the clock's frames.
    ///
    /// Send snapshots by wall time, say 20 a second, and go on in a pause.
    pub fn header<S: TimeSource>(&mut self, clock: &SimulationClock<S>) -> Header {
        let now = self.look_at(clock);
        Header {
            #[cfg(feature = "serde")]
            version: Default::default(),
            seat: self.identity,
            reading: clock.reading(),
            taken: self.inbox.receipt(clock.tick()).taken,
            echo: self.arrivals.echo(now),
        }
    }

    /// When the next control is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        if self.telling == Telling::Nothing { self.inbox.next_due() } else { Some(Tick::ZERO) }
    }

    /// How many controls have reached a later tick than their own.
    pub fn late(&self) -> u64 {
        self.inbox.late()
    }

    /// Whether the player has not been heard for a second, as of the last header.
    pub fn is_silent(&self) -> bool {
        self.is_silent || self.heard_at.is_none()
    }

    /// Gives its source's time.
    fn look_at<S: TimeSource>(&mut self, clock: &SimulationClock<S>) -> Duration {
        let (now, numbering) = (clock.source().now(), (clock.era(), clock.rate()));
        if self.numbering.replace(numbering).is_some_and(|last| last != numbering) {
            self.inbox.start_anew();
            (self.identity, self.told, self.telling) =
                (Identity::new(), Levels::new(), Telling::All);
        }
        if self.heard_at.is_some_and(|heard_at| now.abs_diff(heard_at) >= SILENT) {
            self.set_silent(true);
        }
        now
    }

    fn set_silent(&mut self, is_silent: bool) {
        if core::mem::replace(&mut self.is_silent, is_silent) != is_silent {
            self.telling = self.telling.max(Telling::Changes);
        }
    }
}

impl<B: Clone + PartialEq, E> Seat<B, E> {
    /// Takes the next control that is due at `now`. Call it in a loop in each step, and give each to
    /// the player's world. One that came too late for its tick reaches the start of the next step.
    pub fn pop_due(&mut self, now: Tick) -> Option<Input<Control<B, E>>> {
        let input = match self.next_to_tell() {
            Some(control) => Input::new(now, control),
            None => {
                let is_true = |input: &Input<_>| {
                    self.held.len() < MOST_HELD || !self.held.grows_by(input.event())
                };
                let input = core::iter::from_fn(|| self.inbox.pop_due(now)).find(is_true)?;
                self.held.apply(input.event());
                self.telling = if self.is_silent { Telling::Changes } else { Telling::Nothing };
                input
            }
        };
        self.told.apply(input.event());
        Some(input)
    }

    fn next_to_tell(&mut self) -> Option<Control<B, E>> {
        (self.telling != Telling::Nothing).then_some(())?;
        let nothing = Levels::new();
        self.told.change_towards(if self.is_silent { &nothing } else { &self.held }).or_else(|| {
            let was_all = core::mem::replace(&mut self.telling, Telling::Nothing) == Telling::All;
            was_all.then(|| self.told.release_of_the_others())
        })
    }
}

impl<B, E> Default for Seat<B, E> {
    fn default() -> Self {
        Self::new()
    }
}
