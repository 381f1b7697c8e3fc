use core::time::Duration;

use super::LinkStatus;
use super::correction::MOST_SLEW;
use super::delays::{Delays, Harm, duration};
use super::server_time::ServerTime;
use crate::clock::SimulationClock;
use crate::present::Era;
use crate::source::TimeSource;
use crate::time::{Moment, Slew, TickRate, Ticks, TimeScale};

/// The seconds over which slew corrects a small error.
const CORRECTION: f64 = 0.1;
/// Slew would take a second to correct an error of this many seconds.
const FAR: f64 = 0.1;
/// An answer that is older than this many seconds sat out an outage, and says nothing of the link.
const STALE: f64 = 1.5;
/// A server that gives the same moment for this many seconds has paused.
const STANDSTILL: f64 = 0.2;
/// A client that waits would get no more answers, so it runs one tick in each of these seconds.
const PROBE: f64 = 0.5;

/// Keeps a client just far enough ahead of its server for its inputs to arrive in time.
///
/// The input for tick k leaves when the client has run the step that leaves k. It is in time if it
/// arrives before the server runs that step. Send the client's wall time with each input, and have
/// the server answer with that time and its clock's [`moment`](SimulationClock::moment).
///
/// [`steer`](Self::steer) corrects small errors by slew. Far behind, it has the clock
/// [owe](SimulationClock::owe) ticks, and far ahead it has it wait, as it does for a server
/// that has paused. A client that waits runs two ticks a second, to get new answers. It never skips a tick or moves
/// one back, and leaves the time scale alone. So when a client joins, or its server restarts,
/// [`restore`](SimulationClock::restore) its clock to the server's tick. Its memory is fixed, and
/// it never allocates.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
/// use tickwarp::sync::InputLead;
///
/// let time = ManualSource::new();
/// let [mut client, mut server] = [(); 2].map(|()| SimulationClock::new(time.clone(), TickRate::HZ_60));
/// let mut lead = InputLead::new();
/// for _ in 0..100 {
///     lead.steer(&mut client);
///     client.advance(&mut step_fn(|_| {}));
///     let sent = time.now();
///
///     time.advance(Duration::from_millis(50)); // the input's journey
///     server.advance(&mut step_fn(|_| {}));
///     lead.observe(sent, server.moment());
/// }
/// assert!(client.tick() >= server.tick());
/// ```
#[derive(Clone, Debug)]
pub struct InputLead {
    scale: TimeScale,
    delays: Delays,
    client: Option<Client>,
}

/// The clock as it was last steered. Seconds are the client's.
#[derive(Clone, Copy, Debug)]
struct Client {
    /// What its tick numbers mean.
    numbering: (Era, TickRate),
    time: ServerTime,
    since: f64,
    now: f64,
    /// The mean length of recent frames.
    frame: f64,
    /// When it last ran freely, or probed.
    last_run: f64,
    round_trip: f64,
    /// The last answer, and when the first of those like it came.
    answer: (Moment, f64),
    is_server_paused: bool,
}

impl InputLead {
    /// A lead that knows nothing of its link.
    pub const fn new() -> Self {
        Self {
            scale: TimeScale::REAL_TIME,
            delays: Delays::new(Harm::Miss { frame: 0.0 }),
            client: None,
        }
    }

    /// Notes that an input which left at `sent`, on the client's source, came when the server's
    /// clock was at `arrived`. Answers may come in any order, and no single one can mislead it.
    ///
    /// It ignores an answer whose input left before the first `steer`, or over 1.5 s ago.
    pub fn observe(&mut self, sent: Duration, arrived: Moment) {
        let sent = sent.as_secs_f64();
        let is_recent = |client: &Client| sent >= client.since && (client.now - sent).abs() < STALE;
        let Some(client) = self.client.as_mut().filter(|client| is_recent(client)) else { return };
        client.round_trip = client.now - sent;
        if arrived != client.answer.0 {
            client.answer = (arrived, client.now);
        }
        client.is_server_paused = client.now - client.answer.1 > STANDSTILL;
        if client.is_server_paused {
            return self.delays.forget_floor();
        }
        self.delays.harm = Harm::Miss { frame: client.frame };
        self.delays.note(client.now, client.time.secs_at(arrived) - sent);
    }

    /// Corrects `clock`. Call it once in each frame, before `advance`. It does nothing to a clock
    /// that is paused.
    pub fn steer<S: TimeSource>(&mut self, clock: &mut SimulationClock<S>) {
        let now = clock.source().now();
        let is_running = !clock.is_paused() && clock.time_scale() * self.scale > TimeScale::ZERO;
        if !is_running {
            self.client = None;
            return;
        }
        let mut client = self.follow(clock, now.as_secs_f64());
        let mut behind = match self.delays.allowance() {
            _ if client.is_server_paused => -STALE,
            Some(lead) => client.now + lead - client.time.secs_at(clock.moment_at(now)),
            None => 0.0,
        };
        if behind < -FAR {
            behind += client.time.secs_of(clock.status().owed_ticks.get() as f64);
            clock.forgive_owed();
        }

        let should_wait = behind < -FAR;
        clock.wait_for(duration(if should_wait { (-behind).min(STALE) } else { 0.0 }));
        if !should_wait {
            client.last_run = client.now;
        } else if client.now - client.last_run > PROBE {
            clock.owe(Ticks::ONE);
            client.last_run = client.now;
        }
        if behind > FAR {
            clock.owe(Ticks::new(client.time.ticks_in(behind) as u64));
            behind = 0.0;
        }
        let slew = Slew::from_f64(1.0 + (behind / CORRECTION).clamp(-MOST_SLEW, MOST_SLEW));
        clock.set_slew(slew.unwrap_or_default());
        self.client = Some(client);
    }

    /// The round trip, jitter and margin, for an overlay.
    pub fn status(&self) -> LinkStatus {
        self.delays.status(self.client.map_or(0.0, |client| client.round_trip))
    }

    /// Trades lead against late inputs: how much more lead it is worth, to have 1% fewer of them
    /// late. The default is 25 ms.
    pub fn set_caution(&mut self, lead_for_one_percent: Duration) {
        self.delays.set_caution(lead_for_one_percent);
    }

    /// Tells it how fast the server runs. Give the client's clock the same scale yourself.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        if scale != self.scale {
            (self.scale, self.client) = (scale, None);
        }
    }

    /// Forgets the server and the link, as for a new connection. The settings stay.
    pub fn reset(&mut self) {
        self.client = None;
        self.delays.forget();
    }

    fn follow<S: TimeSource>(&mut self, clock: &SimulationClock<S>, now: f64) -> Client {
        let numbering = (clock.era(), clock.rate());
        match self.client.filter(|client| client.numbering == numbering) {
            Some(last) => {
                let frame = (now - last.now).clamp(1e-4, 1.0).min(2.0 * last.frame);
                Client { now, frame: last.frame + (frame - last.frame) / 16.0, ..last }
            }
            None => {
                self.delays.forget_floor();
                Client {
                    numbering,
                    time: ServerTime::new(clock.tick(), clock.rate(), self.scale),
                    since: now,
                    now,
                    frame: 1.0 / 60.0,
                    last_run: now,
                    round_trip: 0.0,
                    answer: (Moment::default(), now),
                    is_server_paused: false,
                }
            }
        }
    }
}

impl Default for InputLead {
    fn default() -> Self {
        Self::new()
    }
}
