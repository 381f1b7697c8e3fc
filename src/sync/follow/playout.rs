use core::time::Duration;

use super::delays::{Delays, Harm};
use super::stream::Stream;
use super::trust::{Heard, Verdict};
use super::{LinkStatus, Reading, bare_ticks};
use crate::present::{Era, Frame, PresentationInstant};
use crate::time::{Moment, SimTime, Tick, TickRate, Ticks, TimeScale};

/// For a server that has gone back by fewer seconds of wall time, the picture waits.
const SHORT_WAIT: f64 = 0.5;

/// Chooses the instant at which to draw a server's snapshots.
///
/// Give it the [`Reading`] that comes with each snapshot, keep the snapshots in a
/// [`History`](crate::present::History), and sample that at [`render_time`](Self::render_time). It
/// shows what the server's own picture showed a short and steady time ago, through a pause, a warp
/// or a change of rate. It is not told the send rate, the delay or the drift, and it follows a
/// change in any of them within seconds.
///
/// Give the history room for about a second of snapshots. If a value is sent only when it changes,
/// insert its latest value with every snapshot, or the history spreads a first step over all the time at rest.
///
/// It remembers about 20 s of delays. The instant never passes the newest snapshot unless you [allow that](Self::set_extrapolation).
/// It corrects by running up to 10% fast or slow, and jumps only when 0.5 s behind. It goes back
/// only with a new [`Era`]. Its memory is fixed, and it never allocates.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
/// use tickwarp::sync::Playout;
///
/// let server = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let (mut playout, mut x) = (Playout::new(server.rate()), History::new(32));
///
/// // For each snapshot:
/// let (reading, now) = (server.reading(), Duration::from_secs(9));
/// playout.observe_reading(reading, now);
/// x.insert(reading.time(), 12.5);
///
/// // In each frame:
/// assert_eq!(playout.render_time(now).and_then(|at| x.sample(at)), Some(12.5));
/// ```
#[derive(Clone, Debug)]
pub struct Playout {
    /// What bare ticks are taken to mean. The speed is the last one above zero.
    told: (TickRate, TimeScale),
    extrapolation: Ticks,
    delays: Delays,
    stream: Option<Stream>,
    /// That of the instants, once there have been any.
    shown_era: Option<Era>,
    /// The last frame that was drawn in that era, and when.
    frame: Option<(Frame, Duration)>,
    last_drawn: Option<Duration>,
}

impl Playout {
    /// A playout for a server that ticks at `rate`. Readings bring their own, which then counts.
    pub const fn new(rate: TickRate) -> Self {
        Self {
            told: (rate, TimeScale::REAL_TIME),
            extrapolation: Ticks::ZERO,
            delays: Delays::new(Harm::Hold),
            stream: None,
            shown_era: None,
            frame: None,
            last_drawn: None,
        }
    }

    /// Notes that a snapshot arrived at `received`, on the client's source. The snapshot must be
    /// the state at the reading's tick.
    ///
    /// Readings may come in any order, or twice. One that its speed cannot explain is ignored until
    /// a second one agrees with it.
    pub fn observe_reading(&mut self, reading: Reading, received: Duration) {
        self.hear(Heard { reading, at: received.into(), is_made_up: false });
    }

    /// The instant to draw in the frame at `now`, or `None` before the first snapshot. Call it once
    /// in each frame, after observing what has arrived.
    pub fn render_time(&mut self, now: Duration) -> Option<PresentationInstant> {
        let delta = now.saturating_sub(self.last_drawn.replace(now).unwrap_or(now));
        let stream = self.stream.as_mut()?;
        let first_tick = stream.shown.tick();
        let frame = match self.frame {
            Some((frame, drawn)) if drawn == now => frame,
            last => Frame { is_cut: last.is_none(), ..Frame::cut(first_tick, delta) },
        };
        self.frame = Some((frame, now));
        stream.draw(now.into(), &self.delays, self.extrapolation);
        let time = SimTime::new(stream.shown.tick(), stream.newest().rate());
        Some(PresentationInstant::after(time, stream.shown.fraction(), self.shown_era?, frame))
    }

    /// The server's era that it follows, or `None` before the first reading. Drop a snapshot whose
    /// reading has another.
    ///
    /// The instants carry the same era, unless the picture has had to go back without one, as after
    /// a rollback on the server. So join again when they say [`is_cut`](PresentationInstant::is_cut).
    pub fn era(&self) -> Option<Era> {
        self.stream.as_ref().map(|stream| stream.newest().era())
    }

    /// The newest reading that it believes. After [`observe_reading`](Self::observe_reading), use a
    /// snapshot only if this is its reading. Any other was stale, or is in doubt.
    pub fn newest(&self) -> Option<Reading> {
        self.stream.as_ref().map(Stream::newest)
    }

    /// The server's time that the last frame showed. Send it with a shot, so that the server can
    /// judge it by [what the player saw](crate::present::History::value_at).
    pub fn moment(&self) -> Option<Moment> {
        self.stream.as_ref().map(|stream| stream.shown)
    }

    /// The delay, jitter and margin, for an overlay.
    pub fn status(&self) -> LinkStatus {
        self.delays.status(self.stream.as_ref().map_or(0.0, Stream::delay))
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

    /// Forgets the server and the link, as for a new connection. The settings stay.
    pub fn reset(&mut self) {
        self.stream = None;
        self.delays.forget();
    }

    /// It is false from a cut until the next frame.
    pub(crate) fn has_drawn_its_era(&self) -> bool {
        self.frame.is_some()
    }

    /// Starts an era at the newest reading. What it knows of the link's jitter stays.
    pub(crate) fn cut_to_the_newest(&mut self) {
        let Some(newest) = self.stream.as_ref().map(|stream| stream.trust.newest) else { return };
        self.delays.forget_floor();
        self.stream = Some(Stream::new(newest));
        if self.has_drawn_its_era() {
            self.start_an_era(newest.reading, false);
        }
    }

    fn hear(&mut self, heard: Heard) {
        let reading = heard.reading;
        let Some(stream) = &mut self.stream else {
            self.stream = Some(Stream::new(heard));
            return self.start_an_era(reading, !heard.is_made_up);
        };
        let before = stream.newest();
        let shown = stream.shown.at_rate(before.rate(), reading.rate());
        let ticks_back = shown.ticks_since(reading.picture());
        let verdict = stream.trust.judge(heard);
        let must_go_back = match verdict {
            Verdict::Old | Verdict::Doubted => return,
            Verdict::Next => false,
            Verdict::Jumped => ticks_back > SHORT_WAIT * reading.pace() + 2.0,
            Verdict::Restarted => ticks_back > 0.0,
        };
        if verdict == Verdict::Restarted {
            self.delays.forget_floor();
            *stream = Stream::new(heard);
        } else {
            stream.note_delay(&mut self.delays);
        }

        let is_a_new_era = reading.era() != before.era();
        if is_a_new_era || must_go_back {
            stream.cut_to(reading, reading.start());
            self.start_an_era(reading, is_a_new_era);
        } else if verdict == Verdict::Restarted || reading.rate() != before.rate() {
            stream.cut_to(reading, shown);
        } else {
            stream.extend(reading);
        }
    }

    /// The instants take the server's era if that is news, and else one of their own.
    fn start_an_era(&mut self, reading: Reading, is_news: bool) {
        self.frame = None;
        self.shown_era = Some(match self.shown_era {
            Some(era) if !is_news || era == reading.era() => Era::new(reading.time()),
            _ => reading.era(),
        });
    }
}

/// # A server that sends only ticks
///
/// Without readings it must guess what the server's clock does. It is as good in steady play, and
/// takes a few seconds to be smooth again after a pause or a change of speed.
impl Playout {
    /// Notes that the snapshot of tick `sent` arrived at `received`, on the client's source.
    ///
    /// Snapshots may come in any order, or twice. One that is over half a second from the others
    /// is ignored, until three in a row agree that the server has jumped ahead or restarted.
    pub fn observe(&mut self, sent: Tick, received: Duration) {
        let ((rate, speed), trust) = (self.told, self.stream.as_ref().map(|stream| &stream.trust));
        let reading = bare_ticks::snapshot(SimTime::new(sent, rate), speed, trust);
        self.hear(Heard { reading, at: received.into(), is_made_up: true });
    }

    /// Tells it how fast the server runs. Without this it follows a warp in jumps and holds. A
    /// pause needs no telling: the picture runs up to the last snapshot, and waits.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        if scale > TimeScale::ZERO {
            self.told.1 = scale;
        }
    }
}
