use crate::Error;
use crate::time::{SimTime, Tick, Ticks};

/// Something that is due every so many ticks. It never drifts, and loses no firing.
///
/// ```
/// use tickwarp::{GameClock, Interval, TickRate, Ticks};
///
/// let start = GameClock::new(TickRate::HZ_60).now();
/// let mut wages = Interval::new(start, Ticks::new(300))?;
/// assert_eq!(wages.take_due(start + Ticks::new(720)), 2);
/// assert_eq!(wages.next_due().get(), 900);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Interval {
    /// The start of the current period. Unlike its end, that cannot overflow.
    since: Tick,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::sim::format::period"))]
    period: Ticks,
}

impl Interval {
    /// An interval that is first due one `period` after `start`.
    ///
    /// # Errors
    /// If `period` is zero.
    pub fn new(start: SimTime, period: Ticks) -> Result<Self, Error> {
        Ok(Self { since: start.tick(), period: period.checked_period()? })
    }

    /// The ticks between firings.
    pub const fn period(&self) -> Ticks {
        self.period
    }

    /// How often it has come due since it was last asked, up to and including `now`.
    pub fn take_due(&mut self, now: SimTime) -> u64 {
        let firings = self.since.until(now.tick()).get() / self.period.get();
        self.since += Ticks::new(firings * self.period.get());
        firings
    }

    /// The first firing that has not been taken, and at most [`Tick::MAX`].
    pub fn next_due(&self) -> Tick {
        self.since + self.period
    }

    /// The ticks until that firing.
    pub fn remaining(&self, now: SimTime) -> Ticks {
        super::remaining(self.since, self.period, now)
    }

    /// From 0 at the last firing taken to 1 when the next is due. To draw it, use
    /// [`progress_at`](Self::progress_at).
    pub fn progress(&self, now: SimTime) -> f64 {
        self.progress_by(|start| start.until(now.tick()).get() as f64)
    }

    pub(crate) fn progress_by(&self, ticks_since: impl FnOnce(Tick) -> f64) -> f64 {
        super::progress(ticks_since(self.since), self.period)
    }
}
