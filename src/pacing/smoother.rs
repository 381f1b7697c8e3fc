use core::time::Duration;

use super::period::Period;
use crate::time::Slew;

/// The most that the output may lead or trail the input, in nanoseconds like all times here. It is a
/// microsecond short of 10 ms, so that the promise also holds for sums kept in floats.
const MAX_LAG: i64 = 9_999_000;
/// A frame this long is a stall and no noise, so it passes as it is.
const STALL: Duration = Duration::from_millis(100);
/// Lag is repaid over this many frames, so that the most lag changes a 60 Hz frame by 0.5%.
pub(crate) const REPAY_FRAMES: i64 = 128;

/// Takes the measuring noise out of frame deltas, and conserves time.
///
/// What it has given out is always within 10 ms of what it was given. It is not told the refresh
/// rate, follows a change of display within a second, and passes an empty frame or a stall of
/// 100 ms or more unchanged. It uses integers and allocates nothing.
///
/// It estimates the display's period from the latest frames, and makes up the difference from the
/// measured time slowly.
///
/// [`ClockBuilder::smoothing`](crate::ClockBuilder::smoothing) puts one in a clock.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::FrameSmoother;
///
/// let mut smoother = FrameSmoother::new();
/// let noisy = [15, 17].map(Duration::from_millis).into_iter().cycle();
/// let last = noisy.take(100).map(|raw| smoother.smooth(raw)).last().unwrap();
/// assert!(last.abs_diff(Duration::from_millis(16)) < Duration::from_micros(50));
/// ```
#[derive(Clone, Debug, Default)]
pub struct FrameSmoother {
    period: Period,
    /// Taken in and not yet given out; negative when the output leads.
    lag: i64,
}

impl FrameSmoother {
    /// A smoother that has seen no frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// The delta to use for a frame that measured `raw`.
    #[inline(always)]
    pub fn smooth(&mut self, raw: Duration) -> Duration {
        if raw.as_secs() > 0 || !(1..STALL.subsec_nanos()).contains(&raw.subsec_nanos()) {
            return raw;
        }
        let raw = i64::from(raw.subsec_nanos());
        self.period.learn(raw);
        let wanted = self.period.get() + (self.lag >> REPAY_FRAMES.ilog2());
        let available = self.lag + raw;
        self.lag = (available - wanted).clamp(-MAX_LAG, MAX_LAG).min(available);
        // The mask changes nothing, and spares `Duration` a division.
        Duration::new(0, (available - self.lag) as u32 & 0x0fff_ffff)
    }

    #[inline]
    pub(crate) fn pace(&self) -> Pace {
        Pace { period: self.period.get(), lag: self.lag, max_lag: MAX_LAG }
    }

    pub(crate) fn forget_lag(&mut self) {
        self.lag = 0;
    }
}

/// What a smoother makes of the frames so far, in nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    /// How long frames usually are.
    pub period: i64,
    /// Taken in and not yet given out; negative when the output leads.
    pub lag: i64,
    /// The bound on the lag, which also holds for any that is added later.
    pub max_lag: i64,
}

impl Pace {
    #[inline]
    pub fn slewed(self, slew: Slew) -> Self {
        if slew == Slew::NONE {
            return self;
        }
        let each = |nanos: i64| nanos * slew.millionths() as i64 / 1_000_000;
        Self { period: each(self.period), lag: each(self.lag), max_lag: each(self.max_lag) }
    }
}
