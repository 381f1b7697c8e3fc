use core::time::Duration;

use super::window::Window;
use crate::time::Slew;

/// The most that the output may lead or trail the input, in nanoseconds like all times here. It is a
/// microsecond short of 10 ms, so that the promise also holds for sums kept in floats.
const MAX_LAG: i64 = 9_999_000;
/// A frame this long is a stall and no noise, so it passes as it is.
const STALL: Duration = Duration::from_millis(100);
/// Frames in the steady estimate, about a second's worth.
const STEADY_FRAMES: i64 = 64;
/// The recent estimate wanders by less than one part in this many while the rate holds.
const STEADY_WITHIN: i64 = 100;
/// Lag is repaid over this many frames, so that the most lag changes a 60 Hz frame by 0.5%.
pub(crate) const REPAY_FRAMES: i64 = 128;

/// Takes the measuring noise out of frame deltas, and conserves time.
///
/// What it has given out is always within 10 ms of what it was given. It is not told the refresh
/// rate, follows a change of display within a second, and passes an empty frame or a stall of
/// 100 ms or more unchanged. It uses integers and allocates nothing.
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
    previous: Option<i64>,
    /// Means of neighbouring frames. A late reading lengthens one frame and shortens the next by
    /// as much, and the pair cancels that.
    pairs: Window,
    steady: i64,
    steady_frames: i64,
    /// Taken in and not yet given out; negative when the output leads.
    lag: i64,
}

impl FrameSmoother {
    /// A smoother that has seen no frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// The delta to use for a frame that measured `raw`.
    pub fn smooth(&mut self, raw: Duration) -> Duration {
        if raw.is_zero() || raw >= STALL {
            return raw;
        }
        let raw = i64::from(raw.subsec_nanos());
        self.pairs.push(((raw + self.previous.replace(raw).unwrap_or(raw)) / 2) as i32);
        let recent = self.pairs.middle_mean().into();
        let wanted = self.steady_estimate(recent) + self.lag / REPAY_FRAMES;
        let available = self.lag + raw;
        let given = wanted.clamp(available - MAX_LAG, available + MAX_LAG).max(0);
        self.lag = available - given;
        Duration::from_nanos(given.unsigned_abs())
    }

    /// A longer mean of the recent estimates, which starts again when the rate changes.
    fn steady_estimate(&mut self, recent: i64) -> i64 {
        let holds = (recent - self.steady).abs() <= recent / STEADY_WITHIN;
        self.steady_frames = if holds { STEADY_FRAMES.min(self.steady_frames + 1) } else { 1 };
        // Frames are under 100 ms, and a 32-bit division is quicker.
        self.steady += i64::from((recent - self.steady) as i32 / self.steady_frames as i32);
        self.steady
    }

    pub(crate) fn pace(&self) -> Pace {
        Pace { period: self.steady, lag: self.lag, max_lag: MAX_LAG }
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
    pub fn slewed(self, slew: Slew) -> Self {
        let each = |nanos: i64| nanos * slew.millionths() as i64 / 1_000_000;
        Self { period: each(self.period), lag: each(self.lag), max_lag: each(self.max_lag) }
    }
}
