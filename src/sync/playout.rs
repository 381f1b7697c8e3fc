use core::time::Duration;

use super::LinkStatus;
use super::correction::{LEFT_BY_A_JUMP, slewed};
use super::delays::{Delays, Harm};
use super::server_time::ServerTime;
use crate::present::{Era, PresentationInstant};
use crate::time::{Moment, SimTime, Tick, TickRate, Ticks, TimeScale};

/// The seconds over which a small error is corrected.
const CORRECTION: f64 = 0.3;
/// Catching up more seconds than this would take too long, so the picture jumps.
const FAR_BEHIND: f64 = 0.5;
/// A snapshot this many seconds from where the others are is not believed by itself.
const FAR_OFF: f64 = 0.5;
/// How many such, in order, show that the server's time has really jumped.
const WITNESSES: u8 = 3;

/// Chooses the instant at which to draw a server's snapshots.
///
/// Tell it when each snapshot arrives, keep the snapshots in a
/// [`History`](crate::present::History), and sample that at [`render_time`](Self::render_time). It
/// stays as close behind the server as the link allows. It is not told the send rate, the delay or
/// the drift, and it follows a change in any of them within seconds.
///
/// The instant never passes the newest snapshot unless you [allow that](Self::set_extrapolation).
/// It corrects by running up to 10% fast or slow, and jumps only when 0.5 s behind. It goes back
/// only when the server has restarted, and then has a new [`Era`]. Its memory is fixed, and it never allocates.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
/// use tickwarp::sync::Playout;
///
/// let rate = TickRate::HZ_60;
/// let (mut playout, mut x) = (Playout::new(rate), History::new(32));
///
/// // For each snapshot:
/// let (sent, now) = (Tick::new(300), Duration::from_secs(9));
/// playout.observe(sent, now);
/// x.insert(SimTime::new(sent, rate), 12.5);
///
/// // In each frame:
/// assert_eq!(playout.render_time(now).and_then(|at| x.sample(at)), Some(12.5));
/// ```
#[derive(Clone, Debug)]
pub struct Playout {
    rate: TickRate,
    /// The last one above zero.
    scale: TimeScale,
    extrapolation: Ticks,
    delays: Delays,
    stream: Option<Stream>,
    /// `None` before the first snapshot.
    era: Option<Era>,
}

/// A run of snapshots that belong together. Seconds are the client's.
#[derive(Clone, Copy, Debug)]
struct Stream {
    time: ServerTime,
    newest: Tick,
    newest_received: f64,
    shown: Moment,
    last_frame: Option<f64>,
    /// Whether a frame has been drawn since `newest` came.
    is_drawn: bool,
    /// The last of a row of snapshots that are far off, and how long that row is.
    strangers: (Tick, u8),
}

impl Playout {
    /// A playout for a server that ticks at `rate`.
    pub const fn new(rate: TickRate) -> Self {
        Self {
            rate,
            scale: TimeScale::REAL_TIME,
            extrapolation: Ticks::ZERO,
            delays: Delays::new(Harm::Hold),
            stream: None,
            era: None,
        }
    }

    /// Notes that the snapshot of tick `sent` arrived at `received`, on the client's source.
    ///
    /// Snapshots may come in any order, or twice. One that is over half a second from the others
    /// is ignored, until three in a row agree that the server has jumped ahead or restarted.
    pub fn observe(&mut self, sent: Tick, received: Duration) {
        let received = received.as_secs_f64();
        let Some(stream) = &mut self.stream else { return self.begin(sent, received, sent.into()) };
        let newest = stream.time.secs_at(stream.newest.into());
        let (ahead, silence) =
            (stream.time.secs_at(sent.into()) - newest, (received - stream.newest_received).abs());

        if ahead > silence + FAR_OFF || ahead < -FAR_OFF {
            let (last, count) = stream.strangers;
            stream.strangers =
                (sent, if sent < last { 1 } else { count.saturating_add(u8::from(sent > last)) });
            // Old snapshots may only be late ones, for as long as new ones come too.
            if stream.strangers.1 >= WITNESSES && (ahead > 0.0 || silence > FAR_OFF) {
                self.begin(sent, received, sent.into());
            }
        } else if sent > stream.newest {
            // The delay that the last frame needed, in order not to run out of snapshots.
            if let Some(frame) = stream.last_frame.filter(|_| stream.is_drawn) {
                self.delays.note(frame, frame - newest);
            }
            *stream = Stream {
                newest: sent,
                newest_received: received,
                is_drawn: false,
                strangers: (Tick::ZERO, 0),
                ..*stream
            };
        }
    }

    /// The instant to draw in the frame at `now`, or `None` before the first snapshot. Call it once
    /// in each frame, after observing what has arrived.
    pub fn render_time(&mut self, now: Duration) -> Option<PresentationInstant> {
        let (stream, now) = (self.stream.as_mut()?, now.as_secs_f64());
        let delta = (now - stream.last_frame.replace(now).unwrap_or(now)).max(0.0);
        stream.is_drawn = true;

        let steady = stream.time.secs_at(stream.shown) + delta;
        let behind = self.delays.allowance().map_or(0.0, |delay| now - delay - steady);
        let correction = match behind {
            FAR_BEHIND.. => behind - LEFT_BY_A_JUMP,
            _ => slewed(behind, delta, CORRECTION),
        };
        let limit = Moment::from(stream.newest + self.extrapolation);
        stream.shown = stream.time.moment_at(steady + correction).min(limit).max(stream.shown);
        Some(PresentationInstant::after(
            SimTime::new(stream.shown.tick(), self.rate),
            stream.shown.fraction(),
            self.era?,
        ))
    }

    /// The server's time that the last frame showed. Send it with a shot, so that the server can
    /// judge it by [what the player saw](crate::present::History::value_at).
    pub fn moment(&self) -> Option<Moment> {
        self.stream.map(|stream| stream.shown)
    }

    /// The delay, jitter and margin, for an overlay.
    pub fn status(&self) -> LinkStatus {
        let behind = |stream: Stream| {
            let waited =
                stream.last_frame.map_or(0.0, |frame| (frame - stream.newest_received).max(0.0));
            stream.time.secs_at(stream.newest.into()) - stream.time.secs_at(stream.shown) + waited
        };
        self.delays.status(self.stream.map_or(0.0, behind))
    }

    /// Trades delay against smoothness: how much more delay it is worth, to have the picture held
    /// for 1% less of the time. The default is 25 ms. More gives a smoother and older picture.
    pub fn set_caution(&mut self, delay_for_one_percent: Duration) {
        self.delays.set_caution(delay_for_one_percent);
    }

    /// Lets the instant pass the newest snapshot by up to `most`. Draw with
    /// [`sample_extrapolated`](crate::present::History::sample_extrapolated) then.
    pub fn set_extrapolation(&mut self, most: Ticks) {
        self.extrapolation = most;
    }

    /// Tells it how fast the server runs. Without this it follows a warp in jumps and holds. A
    /// pause needs no telling: the picture runs up to the last snapshot, and waits.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        if scale == self.scale || scale == TimeScale::ZERO {
            return;
        }
        self.scale = scale;
        if let Some(Stream { newest, newest_received, shown, .. }) = self.stream {
            self.begin(newest, newest_received, shown);
        }
    }

    /// Forgets the server and the link, as for a new connection. The settings stay.
    pub fn reset(&mut self) {
        self.stream = None;
        self.delays.forget();
    }

    fn begin(&mut self, newest: Tick, newest_received: f64, shown: Moment) {
        self.delays.forget_floor();
        self.era = Some(match self.era {
            Some(era) if self.moment().is_some_and(|before| before <= shown) => era,
            Some(era) => era.next(SimTime::new(newest, self.rate)),
            None => Era::first(SimTime::new(Tick::ZERO, self.rate)),
        });
        self.stream = Some(Stream {
            time: ServerTime::new(newest, self.rate, self.scale),
            newest,
            newest_received,
            shown,
            last_frame: self.stream.and_then(|stream| stream.last_frame),
            is_drawn: false,
            strangers: (Tick::ZERO, 0),
        });
    }
}
