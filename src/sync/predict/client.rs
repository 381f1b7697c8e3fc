use core::fmt;
use core::time::Duration;

use super::dispatch::Dispatch;
use super::inputs::MOST_WAITING;
use super::joining::Joining;
use super::player::{InputRefused, Player};
use super::unhalting::Unhalting;
use super::{Header, Inputs, Packet, Prediction, Receipt};
use crate::clock::{ClockBuilder, SimulationClock};
use crate::input::Control;
use crate::pacing::WORK_BUDGET;
use crate::present::{CueReader, History, Interpolate, PresentationInstant};
use crate::sim::{FixedStepper, InputHandler};
use crate::source::{DefaultSource, Identity, TimeSource};
use crate::sync::follow::Postmark;
use crate::sync::{InputLead, LinkStatus, Playout};
use crate::time::{Moment, SimTime, TickRate, Ticks, TimeScale};

/// How far back it can be corrected: the longest round trip, with the lead and a few snapshots.
const WINDOW: Duration = Duration::from_millis(4500);
const LONGEST_WINDOW: Ticks = Ticks::new(8192);
/// A snapshot tells less of the link than an answer to every packet would, and a longer lead delays no key.
const CAUTION: Duration = Duration::from_millis(75);
/// The longest round trip and outage, and a little more.
const LATEST_CORRECTION: Duration = Duration::from_secs(6);
const MOST_VIEWS: usize = 256;

/// A player's end of a game with a server. It runs that player ahead of the server, so that a key is
/// answered at once, and draws all else a little behind.
///
/// `W` is what the player predicts, and takes `Control<B, E>`s. `V` is all else that is drawn. The
/// server has a [`Seat`](super::Seat) for each client. [The manual](crate::manual::prediction) has a whole game.
///
/// It *joins* by itself: at first, after a jump of the server's clock, at another tick rate, on a new
/// seat, when the server has restarted, and when it has fallen three seconds behind. A join drops the
/// presses and events that were on their way. Otherwise the server takes each exactly once, at any round
/// trip up to 3 s and through an outage of 2 s.
///
/// Stamps shift when a correction adds something to a tick. So name what a player spawns by that player
/// and a count of their own.
///
/// It clones `W` in each tick, with `clone_from`, so give its cues [low limits](crate::present::Cues::with_limits).
/// It holds the copies of a round trip: at most
/// 4.5 s, or 8,192. It holds at most 256 `V`s.
pub struct Client<W, V, B, E = (), S = DefaultSource> {
    identity: Identity,
    clock: SimulationClock<S>,
    lead: InputLead,
    playout: Playout,
    joining: Joining,
    /// What each join starts from.
    start: W,
    prediction: Prediction<W, Control<B, E>>,
    /// The world without the corrections since the last frame.
    before: Option<W>,
    views: History<V>,
    player: Player<B, E>,
    dispatch: Dispatch,
    heard_at: Duration,
}

/// What a [`Client`] draws in one frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClientFrame<W, V> {
    /// The instant for [`Client::world`]. It is a [cut](PresentationInstant::is_cut) in the frame of a join.
    pub own_at: PresentationInstant,
    /// The instant of `view`. It is a cut in the frame of a join.
    pub view_at: PresentationInstant,
    /// The snapshots' views, blended.
    pub view: V,
    /// The server's time that `view` shows. Send it with a shot, so that the server can judge that by
    /// [what the player saw](History::value_at).
    pub seen: Moment,
    /// If a snapshot has corrected the world since the last frame, the world as it would be without
    /// that. Sample both at `own_at`, for a [`Correction`](crate::present::Correction).
    pub before: Option<W>,
}

/// A frame can make up a second. They hold whatever rate a header claims.
fn limits(rate: TickRate) -> ClockBuilder {
    let steps = rate.ticks_in(Duration::from_secs(1)).clamp(Ticks::new(8), Ticks::new(1024));
    ClockBuilder::new(rate).max_steps(steps).max_step_rate(122_880).work_budget(WORK_BUDGET)
}

impl<W: Clone, V, B, E, S: TimeSource> Client<W, V, B, E, S> {
    /// A client that has not joined yet. Each join starts from `world`. The tick rate is the server's.
    pub fn new(world: W, source: S) -> Self {
        let clock = SimulationClock::new(source, TickRate::HZ_60);
        let heard_at = clock.source().now();
        let mut lead = InputLead::new();
        lead.set_caution(CAUTION);
        Self {
            // Without `std`, a new process counts the same identities again.
            identity: Identity(Identity::new().0 ^ heard_at.subsec_nanos()),
            lead,
            playout: Playout::new(clock.rate()),
            joining: Joining::default(),
            prediction: Prediction::sending(
                world.clone(),
                clock.time(),
                Ticks::ZERO,
                Inputs::new(),
            ),
            start: world,
            before: None,
            views: History::new(MOST_VIEWS),
            player: Player::new(),
            dispatch: Dispatch::default(),
            heard_at,
            clock,
        }
    }
}

impl<W, V, B, E, S: TimeSource> Client<W, V, B, E, S> {
    /// The player's own world, as it is predicted to be now.
    pub fn world(&self) -> &W {
        self.prediction.world()
    }

    /// The link, for an overlay. Its delay is the round trip. Over 3 s, that is too long to play.
    pub fn status(&self) -> LinkStatus {
        self.lead.status()
    }

    /// The speed at which the server last ran. It is 0 in a pause, and until the client has joined.
    pub fn speed(&self) -> TimeScale {
        self.playout.newest().map_or(TimeScale::ZERO, |reading| reading.speed())
    }

    /// How long ago the last snapshot came. The client never gives up, so tell the player when this is long.
    pub fn silence(&self) -> Duration {
        self.clock.source().now().saturating_sub(self.heard_at)
    }

    /// A reader for the [`Cues`](crate::present::Cues) in [`world`](Self::world). It gives a cue once, even
    /// if a late input moves it to another tick. Put a count in each cue, to tell it from the next.
    pub fn cue_reader<C>(&self) -> CueReader<C> {
        CueReader::remembering(LATEST_CORRECTION)
    }

    /// The sum of the motion that no tick has taken yet. Add it to the world's heading, and the view
    /// turns in every frame with no lag.
    pub fn waiting_motion(&self) -> [i32; 2] {
        self.player.queue.waiting_motion()
    }
}

/// # A frame
impl<W, V, B, E, S> Client<W, V, B, E, S>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Clone + PartialEq,
    V: Interpolate + Clone,
    B: Clone + PartialEq,
    E: Clone,
    S: TimeSource,
{
    /// Tells it what the player did. Pass every control, whatever the client is doing.
    ///
    /// Until it has joined, and while it knows that the server is paused, a press or a motion does
    /// nothing. It notes what the player holds, and tells the server when play goes on.
    ///
    /// # Errors
    /// For an [`Event`](Control::Event) at those times. If 4,096 presses and events wait.
    pub fn input(&mut self, control: Control<B, E>) -> Result<(), InputRefused> {
        self.player.input(None, control)
    }

    /// [`input`](Self::input) for the tick in which it `happened`, as the client's source tells time.
    ///
    /// # Errors
    /// As `input`.
    pub fn input_at(
        &mut self,
        happened: Duration,
        control: Control<B, E>,
    ) -> Result<(), InputRefused> {
        self.player.input(Some(happened), control)
    }

    /// Releases every button and rests every axis, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.input(Control::ReleaseOthers { buttons: 0, axes: 0 })
            .expect("a release is never refused");
    }

    /// Takes a snapshot. They may come in any order, twice, or not at all. It returns false for one
    /// that it has not used, because that was stale or is in doubt.
    ///
    /// `edit` gets the player's world as it was predicted for the snapshot's time, or at a join the
    /// world that was given to [`new`](Self::new). Write all the server's values into it, but for the
    /// [`Controls`](crate::input::Controls) and the cues. If that changes anything, the client plays to
    /// the present again. So send the values exactly, and `teleport` an `Interpolated`.
    pub fn receive(&mut self, header: Header, view: V, edit: impl FnOnce(&mut W)) -> bool {
        let (now, reading, last) =
            (self.clock.source().now(), header.reading, self.playout.newest());
        self.playout.observe_reading(reading, now);
        if last == Some(reading) || self.playout.newest() != Some(reading) {
            return false;
        }
        let receipt = Receipt { tick: reading.tick(), taken: header.taken };
        let is_true = !self.prediction.unconfirmed().is_exceeded_by(receipt);
        let has_cut = !self.playout.has_drawn_its_era();
        match self.joining.must_join(header, has_cut, is_true, (self.clock.time(), now)) {
            None => return false,
            Some(true) => self.join(reading.time(), receipt, edit),
            Some(false) => self.correct(receipt, edit),
        }
        self.player.set_paused(reading.speed() == TimeScale::ZERO);
        self.views.insert(reading.time(), view);
        if let Some(echo) = header.echo.filter(|echo| echo.postmark.client == self.identity) {
            self.lead.observe_echo(echo, reading, &self.clock);
        }
        self.heard_at = now;
        true
    }

    /// Runs a frame, and gives what to draw. It is `None` until the client has first joined.
    ///
    /// It steps for at most 25 ms, and passes over halts.
    pub fn advance(&mut self) -> Option<ClientFrame<W, V>> {
        let now = self.clock.source().now();
        let view_at = self.playout.render_time(now)?;
        self.joining.end();
        let (start, unconfirmed) = (self.clock.time(), self.prediction.unconfirmed().len());
        self.lead.steer(&mut self.clock);
        self.clock
            .advance(&mut Unhalting(self.player.queue.feed(&self.clock, &mut self.prediction)));
        if let Some(before) = &mut self.before {
            self.prediction.bring_along(before, start, unconfirmed);
        }
        self.dispatch.note_a_frame(now, self.clock.time() != start, self.sendable());

        let seen = self.playout.moment()?;
        self.views.forget_what_has_passed(seen);
        let (own_at, view) = (self.clock.render_time(), self.views.sample(view_at)?);
        Some(ClientFrame { own_at, view_at, view, seen, before: self.before.take() })
    }

    /// The next packet for the server's [`Seat`](super::Seat). Call it until `None` in each frame, best after
    /// [`advance`](Self::advance), and also before the client has joined.
    ///
    /// A frame's packets have at most 512 controls, and each has at most 64.
    pub fn poll_transmit(&mut self) -> Option<Packet<B, E>> {
        let (now, total) = (self.clock.source().now(), self.sendable());
        let (part, due) = self.dispatch.next(now, total)?;
        Some(Packet {
            #[cfg(feature = "serde")]
            version: Default::default(),
            postmark: Postmark::new(self.identity, due),
            total: total as u16,
            skipped: part.start as u16,
            inputs: self.prediction.unconfirmed().part(part),
        })
    }

    fn sendable(&self) -> usize {
        self.prediction.unconfirmed().len().min(MOST_WAITING)
    }

    fn correct(&mut self, receipt: Receipt, edit: impl FnOnce(&mut W)) {
        let unconfirmed = self.prediction.unconfirmed().len();
        let before = self.prediction.correct(receipt, edit);
        self.before = self.before.take().or(before);
        self.dispatch.note_a_receipt(unconfirmed - self.prediction.unconfirmed().len());
    }

    /// Until its frame is drawn, a join starts again from each newer snapshot. So a hidden tab's heap of
    /// them leaves nothing to catch up.
    fn join(&mut self, time: SimTime, receipt: Receipt, edit: impl FnOnce(&mut W)) {
        let is_under_way = self.joining.begin();
        if is_under_way || self.playout.has_drawn_its_era() {
            self.playout.cut_to_the_newest();
        }
        if !is_under_way {
            self.player.join();
        }
        _ = self.clock.set_rate(time.rate());
        self.clock.set_limits(limits(time.rate())).expect("they are above zero");
        self.clock.restore(time.tick());
        self.lead.follow_anew(&self.clock);

        let mut world = self.start.clone();
        edit(&mut world);
        let window = time.rate().ticks_in(WINDOW).clamp(Ticks::new(8), LONGEST_WINDOW);
        self.prediction = Prediction::sending(world, time, window, Inputs::answering(receipt));
        (self.before, self.views, self.dispatch) =
            (None, History::new(MOST_VIEWS), Dispatch::default());
    }
}

impl<W: fmt::Debug, V, B, E, S: TimeSource> fmt::Debug for Client<W, V, B, E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("world", self.world())
            .field("time", &self.clock.time())
            .field("status", &self.status())
            .finish_non_exhaustive()
    }
}
