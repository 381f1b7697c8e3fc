use core::time::Duration;

use super::answers::Answers;
use super::bare_ticks::{self, PauseWatch};
use super::delays::{Delays, Harm};
use super::echo::{Echo, Spread};
use super::steering::Aim;
use super::trust::Heard;
use super::wall_time::WallTime;
use super::{LinkStatus, Reading};
use crate::clock::SimulationClock;
use crate::present::Era;
use crate::source::TimeSource;
use crate::time::{Moment, Slew, TickRate, Ticks, TimeScale};

/// An answer that is older than this many seconds is of no use. It leaves room for jitter on a round
/// trip of 3 s.
const STALE: f64 = 3.5;
/// A client that is more seconds than this from an uncertain reading is left as it is.
const NEAR: f64 = 1.0;

/// Keeps a client just far enough ahead of its server for its inputs to arrive in time.
///
/// The input for tick k leaves when the client has run the step that leaves k. It is in time if it
/// arrives before the server runs that step. Send a packet with the client's wall time in each
/// frame that ran a tick, and at least ten times a second. Have the server answer with that time
/// and its clock's [`Reading`].
///
/// [`steer`](Self::steer) gives the client's clock the server's speed, which in a pause is 0. It
/// corrects small errors by slew. Far behind, it has the clock [owe](SimulationClock::owe) ticks,
/// and far ahead it has it wait. It never skips a tick or moves one back, so
/// [`restore`](SimulationClock::restore) the clock to the server's tick in order to join.
///
/// Inputs are late for one round trip after a join.
///
/// Below real time the client stays a round trip and 0.1 s of ticks ahead, so that it is still in
/// time when the server speeds up. It never gets more than its real-time lead and 0.5 s past the
/// newest reading: in a faster warp it follows, and its inputs are late. Its memory is fixed, and
/// it never allocates.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
/// use tickwarp::sync::InputLead;
///
/// let time = ManualSource::new();
/// let [mut client, mut server] = [(); 2].map(|()| SimulationClock::new(time.clone(), TickRate::HZ_60));
/// server.set_time_scale(TimeScale::of(0.25));
/// let mut lead = InputLead::new();
/// for _ in 0..100 {
///     lead.steer(&mut client);
///     client.advance(&mut step_fn(|_| {}));
///     let sent = time.now();
///
///     time.advance(Duration::from_millis(50)); // the packet's journey
///     server.advance(&mut step_fn(|_| {}));
///     lead.observe_reading(sent, server.reading());
/// }
/// assert!(client.tick() > server.tick());
/// assert_eq!(client.time_scale(), server.time_scale());
/// ```
#[derive(Clone, Debug)]
pub struct InputLead {
    /// How fast a server that sends bare moments is taken to run.
    told_speed: TimeScale,
    /// Whether the last answer was a reading, so that the clock's speed is for `steer` to set.
    sets_the_speed: bool,
    delays: Delays,
    client: Option<Client>,
    answers: Option<Answers>,
    /// The round trip of the last answer, if that was stale.
    too_long: Option<f64>,
    /// For bare moments only.
    watch: Option<PauseWatch>,
}

/// The clock as it was last steered.
#[derive(Clone, Copy, Debug)]
struct Client {
    /// What its tick numbers mean.
    numbering: (Era, TickRate),
    since: WallTime,
    now: WallTime,
    /// The mean seconds of recent frames.
    frame: f64,
    is_waiting: bool,
}

impl InputLead {
    /// A lead that knows nothing of its link.
    pub const fn new() -> Self {
        Self {
            told_speed: TimeScale::REAL_TIME,
            sets_the_speed: false,
            delays: Delays::new(Harm::Miss { frame: 0.0 }),
            client: None,
            answers: None,
            too_long: None,
            watch: None,
        }
    }

    /// Notes that a packet which left at `sent`, on the client's source, came when the server's
    /// clock gave `reading`. Answers may come in any order, or twice, and no single one can mislead
    /// it for long.
    ///
    /// It ignores an answer whose packet left before the clock was first steered after a jump. It
    /// follows a round trip of up to 3 s. A longer one only shows in the [`status`](Self::status).
    pub fn observe_reading(&mut self, sent: Duration, reading: Reading) {
        if let Some(client) = self.client_that_sent(sent) {
            self.hear_a_reading(sent.into(), reading, Spread::ONE, client);
        }
    }

    /// An echo says whose packet it was, so one from before a jump serves too.
    pub(crate) fn observe_echo<S: TimeSource>(
        &mut self,
        echo: Echo,
        reading: Reading,
        clock: &SimulationClock<S>,
    ) {
        let client =
            self.client.map(|client| Client { now: clock.source().now().into(), ..client });
        if let Some(client) = client.filter(|client| self.is_of_use(echo.sent(), *client)) {
            self.hear_a_reading(echo.sent(), reading, echo.spread, client);
        }
    }

    /// Takes in that `clock` has jumped, so that answers count before it is next steered.
    pub(crate) fn follow_anew<S: TimeSource>(&mut self, clock: &SimulationClock<S>) {
        self.client = Some(self.follow(clock, clock.source().now().into()));
    }

    /// Corrects `clock`. Call it once in each frame, before `advance`. It does nothing to a clock
    /// that is paused.
    pub fn steer<S: TimeSource>(&mut self, clock: &mut SimulationClock<S>) {
        let is_stopped = clock.time_scale() * self.told_speed == TimeScale::ZERO;
        if clock.is_paused() {
            return self.leave();
        } else if is_stopped && !self.sets_the_speed {
            self.leave();
        }
        let now = clock.source().now();
        let mut client = self.follow(clock, now.into());
        client.is_waiting = match self.aim(clock, client, now) {
            Some((aim, newest)) => self.correct(clock, client, aim, newest),
            None => self.let_run(clock),
        };
        self.client = Some(client);
    }

    /// The round trip, jitter and margin, for an overlay.
    pub fn status(&self) -> LinkStatus {
        let round_trip = self.too_long.or(self.answers.map(|answers| answers.round_trip));
        self.delays.status(round_trip.unwrap_or(0.0))
    }

    /// Trades lead against late inputs: how much more lead it is worth, to have 1% fewer of them
    /// late. The default is 25 ms.
    pub fn set_caution(&mut self, lead_for_one_percent: Duration) {
        self.delays.set_caution(lead_for_one_percent);
    }

    /// Forgets the server and the link, as for a new connection. The settings stay.
    pub fn reset(&mut self) {
        self.leave();
        self.delays.forget();
        self.too_long = None;
    }

    fn leave(&mut self) {
        (self.client, self.answers, self.watch) = (None, None, None);
    }

    fn client_that_sent(&mut self, sent: Duration) -> Option<Client> {
        let (sent, client) = (WallTime::from(sent), self.client?);
        (sent.secs_since(client.since) >= 0.0 && self.is_of_use(sent, client)).then_some(client)
    }

    fn is_of_use(&mut self, sent: WallTime, client: Client) -> bool {
        let round_trip = client.now.secs_since(sent);
        self.too_long = Some(round_trip).filter(|secs| *secs >= STALE);
        round_trip.abs() < STALE
    }

    fn hear_a_reading(&mut self, sent: WallTime, reading: Reading, spread: Spread, client: Client) {
        (self.sets_the_speed, self.watch) = (true, None);
        self.hear(Heard { reading, at: sent, is_made_up: false }, spread, client);
    }

    fn hear(&mut self, heard: Heard, spread: Spread, client: Client) {
        self.delays.harm = Harm::Miss { frame: client.frame };
        match &mut self.answers {
            Some(answers) => answers.hear(heard, spread, client.now, &mut self.delays),
            None => self.answers = Some(Answers::new(heard, client.now, &mut self.delays)),
        }
    }

    fn follow<S: TimeSource>(&mut self, clock: &SimulationClock<S>, now: WallTime) -> Client {
        let numbering = (clock.era(), clock.rate());
        match self.client.filter(|client| client.numbering == numbering) {
            Some(last) => {
                let frame = now.secs_since(last.now).clamp(1e-4, 1.0).min(2.0 * last.frame);
                Client { now, frame: last.frame + (frame - last.frame) / 16.0, ..last }
            }
            None => {
                self.leave();
                Client { numbering, since: now, now, frame: 1.0 / 60.0, is_waiting: false }
            }
        }
    }

    fn aim<S: TimeSource>(
        &self,
        clock: &SimulationClock<S>,
        client: Client,
        now: Duration,
    ) -> Option<(Aim, Reading)> {
        let answers = self.answers.as_ref()?;
        let plain = answers.plain_aim(now, clock.rate(), &self.delays)?;
        let aim = match self.watch {
            None => answers.guarded(plain, clock.rate(), client.frame, &self.delays),
            Some(watch) if watch.is_paused => {
                return Some((Aim { limit: Moment::default(), ..plain }, answers.newest()));
            }
            Some(_) => plain,
        };
        (answers.is_certain() || aim.behind(clock).abs() < NEAR).then_some((aim, answers.newest()))
    }

    /// Says whether the clock waits.
    fn correct<S: TimeSource>(
        &mut self,
        clock: &mut SimulationClock<S>,
        client: Client,
        aim: Aim,
        newest: Reading,
    ) -> bool {
        let speeds_up = self.sets_the_speed && newest.speed() > clock.time_scale();
        if self.sets_the_speed {
            aim.match_speed(clock, newest.speed());
        }
        let waits = aim.correct(clock, speeds_up || self.delays.is_new(), client.is_waiting);
        let watch = self.watch.as_mut().filter(|_| waits);
        if watch.is_some_and(|watch| watch.takes_a_probe(client.now, newest.pace())) {
            clock.owe(Ticks::ONE);
        }
        waits
    }

    fn let_run<S: TimeSource>(&self, clock: &mut SimulationClock<S>) -> bool {
        if self.sets_the_speed {
            // It may have been left in a warp or a pause.
            clock.set_time_scale(TimeScale::REAL_TIME);
        }
        clock.set_slew(Slew::NONE);
        clock.wait_for(Duration::ZERO);
        false
    }
}

/// # A server that answers only with a moment
///
/// Without readings it must guess what the server's clock does, and [`steer`](Self::steer) leaves the
/// time scale alone. It is as good in steady play, and inputs are late for a few seconds after a
/// pause or a change of speed. A client that waits runs up to two ticks a second, to get new answers.
impl InputLead {
    /// Notes that an input which left at `sent`, on the client's source, came when the server's
    /// clock was at the [`moment`](SimulationClock::moment) `arrived`. The rest is as for
    /// [`observe_reading`](Self::observe_reading).
    pub fn observe(&mut self, sent: Duration, arrived: Moment) {
        let is_running = self.told_speed > TimeScale::ZERO;
        let Some(client) = self.client_that_sent(sent).filter(|_| is_running) else { return };
        self.sets_the_speed = false;
        let watch = self.watch.get_or_insert(PauseWatch::new(arrived, client.now));
        if watch.hear(arrived, client.now) {
            self.delays.forget_floor();
        }
        let (rate, trust) =
            (client.numbering.1, self.answers.as_ref().map(|answers| &answers.trust));
        let reading = bare_ticks::answer(arrived, rate, self.told_speed, trust);
        self.hear(Heard { reading, at: sent.into(), is_made_up: true }, Spread::ONE, client);
    }

    /// Tells it how fast the server runs. Give the client's clock the same scale yourself.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        if scale != self.told_speed {
            self.told_speed = scale;
            self.leave();
        }
    }
}

impl Default for InputLead {
    fn default() -> Self {
        Self::new()
    }
}
