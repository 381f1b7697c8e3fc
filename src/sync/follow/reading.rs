use core::time::Duration;

use super::wall_time::WallTime;
use crate::clock::SimulationClock;
use crate::present::Era;
use crate::source::{Identity, TimeSource};
use crate::time::{BILLION, Moment, SimTime, Tick, TickRate, Ticks, TimeScale};

/// What a clock was doing at one moment of its wall time: its time, render time, speed and era.
///
/// A server sends one with each snapshot and each answer. From these a
/// [`Playout`](super::Playout) and an [`InputLead`](super::InputLead) can tell a slow link from a
/// slow server. It is plain data, and takes about 30 bytes in postcard.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// clock.restore(Tick::new(600));
/// let reading = clock.reading();
/// assert_eq!((reading.time(), reading.era()), (clock.time(), clock.era()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Reading {
    time: SimTime,
    /// In billionths, from 0 to 1.
    alpha: u32,
    /// In billionths. A bare integer reads the same in every format.
    speed: u64,
    era_start: SimTime,
    era_number: Identity,
    pub(super) wall: WallTime,
    /// For how many microseconds the next tick has been due.
    overdue: u32,
}

impl<S: TimeSource> SimulationClock<S> {
    /// What the clock is doing now, to send to whatever [follows it](crate::sync).
    pub fn reading(&self) -> Reading {
        // What the last frame achieved is out of date if the scale has been lowered since.
        let achieved = TimeScale::from_f64(self.achieved_time_scale()).unwrap_or(TimeScale::ZERO);
        let speed = achieved.min(self.time_scale());
        let now = self.source().now().max(self.frame_end());
        // A server may sleep between its frames, so the picture is brought up to now.
        let pace = speed.as_f64() / self.rate().tick_secs_f64();
        let alpha = self.drawn_alpha() + pace * (now - self.frame_end()).as_secs_f64();
        let overdue = if alpha > 1.0 { (alpha - 1.0) / pace } else { 0.0 };
        Reading {
            alpha: (alpha.min(1.0) * BILLION as f64 + 0.5) as u32,
            overdue: (overdue * 1e6) as u32,
            ..Reading::new(self.time(), speed, self.era(), now.into())
        }
    }
}

impl Reading {
    /// The tick of the clock's latest state.
    pub const fn tick(self) -> Tick {
        self.time.tick()
    }

    /// That tick with its rate.
    pub const fn time(self) -> SimTime {
        self.time
    }

    /// The clock's era.
    pub const fn era(self) -> Era {
        Era::identified(self.era_number, self.era_start)
    }

    /// One whose picture is at its tick.
    pub(super) fn new(time: SimTime, speed: TimeScale, era: Era, wall: WallTime) -> Self {
        Self {
            time,
            alpha: BILLION as u32,
            speed: speed.billionths() as u64,
            era_start: era.start(),
            era_number: era.identity(),
            wall,
            overdue: 0,
        }
    }

    /// Of a clock that is paused at `time`.
    pub(crate) fn standing_at(time: SimTime, era: Era) -> Self {
        Self::new(time, TimeScale::ZERO, era, WallTime::default())
    }

    /// The same with its [`moment`](Self::moment) this far past its tick.
    pub(super) fn with_alpha(self, billionths: u32) -> Self {
        Self { alpha: billionths, ..self }
    }

    pub(super) fn rate(self) -> TickRate {
        self.time.rate()
    }

    pub(crate) fn speed(self) -> TimeScale {
        TimeScale::from_billionths(self.speed)
    }

    /// The speed in ticks a second.
    pub(super) fn pace(self) -> f64 {
        self.speed().as_f64() / self.rate().tick_secs_f64()
    }

    /// When the clock was at [`moment`](Self::moment) and showed [`picture`](Self::picture).
    pub(super) fn drawn_at(self) -> WallTime {
        self.wall.before(Duration::from_micros(self.overdue.into()))
    }

    /// How far the clock had got towards its next tick.
    pub(super) fn moment(self) -> Moment {
        self.past(self.tick())
    }

    /// The clock's render time.
    pub(super) fn picture(self) -> Moment {
        let is_at_the_start = self.tick() <= self.start().tick();
        if is_at_the_start { self.tick().into() } else { self.past(self.tick() - Ticks::ONE) }
    }

    /// Where its era starts, at its own rate.
    pub(super) fn start(self) -> Moment {
        self.era_start.tick_at(self.rate()).min(self.tick()).into()
    }

    fn past(self, tick: Tick) -> Moment {
        let is_whole = u64::from(self.alpha) >= BILLION;
        if is_whole { (tick + Ticks::ONE).into() } else { Moment::within(tick, self.alpha) }
    }
}

/// A reading in about 12 bytes, for packets that say their own time and game.
#[cfg(feature = "session")]
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct BriefReading {
    time: SimTime,
    /// In 65,535ths.
    alpha: [u8; 2],
    speed: f32,
    overdue: u32,
}

#[cfg(feature = "session")]
impl Reading {
    pub(crate) fn brief(self) -> BriefReading {
        let alpha = ((u64::from(self.alpha) * 0xFFFF / BILLION) as u16).to_le_bytes();
        BriefReading {
            time: self.time,
            alpha,
            speed: self.speed().as_f64() as f32,
            overdue: self.overdue,
        }
    }
}

#[cfg(feature = "session")]
impl BriefReading {
    pub(crate) fn in_full(self, era: Identity, wall: Duration) -> Reading {
        let era = Era::identified(era, SimTime::new(Tick::ZERO, self.time.rate()));
        let speed = TimeScale::from_f64(self.speed.into()).unwrap_or(TimeScale::ZERO);
        let alpha = (u64::from(u16::from_le_bytes(self.alpha)) * BILLION / 0xFFFF) as u32;
        Reading { alpha, overdue: self.overdue, ..Reading::new(self.time, speed, era, wall.into()) }
    }
}
