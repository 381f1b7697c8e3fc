//! Condition: the part of a frame's delta that counts, after pause, smoothing and slew.

use core::time::Duration;

use super::settings::Settings;
use crate::pacing::{FrameSmoother, Pace};
use crate::time::{Slew, div_rem, saturating_u64};

#[derive(Clone, Debug)]
pub(super) struct Conditioner {
    smoother: Option<FrameSmoother>,
    slewing: Slewing,
    /// Slewed nanoseconds that are to pass uncounted.
    pub wait: u64,
    /// The most slewed nanoseconds that the next frame may count.
    pub most: Option<u64>,
}

/// A frame's delta, ready to be accumulated.
pub(super) struct Conditioned {
    /// Before pause and slew.
    pub smoothed: Duration,
    pub nanos: u128,
    /// With smoothing. It is not slewed.
    pub pace: Option<Pace>,
}

impl Conditioner {
    pub fn new(smoothing: bool) -> Self {
        let smoother = smoothing.then(FrameSmoother::new);
        Self { smoother, slewing: Slewing::default(), wait: 0, most: None }
    }

    #[inline(always)]
    pub fn condition(&mut self, delta: Duration, settings: &Settings) -> Conditioned {
        // The smoother runs on in a pause, for the cameras that do.
        let (smoothed, pace) = match &mut self.smoother {
            Some(smoother) => (smoother.smooth(delta), Some(smoother.pace())),
            None => (delta, None),
        };
        let mut nanos = if settings.paused {
            0
        } else {
            self.slewing.apply(smoothed.as_nanos(), settings.slew)
        };
        if self.wait > 0 {
            let waited = self.wait.min(saturating_u64(nanos));
            (nanos, self.wait) = (nanos - u128::from(waited), self.wait - waited);
        }
        if let Some(most) = self.most.take() {
            nanos = nanos.min(most.into());
        }
        Conditioned { smoothed, nanos, pace }
    }

    /// The wall time taken in and not yet passed on. Negative when more has been passed on.
    pub fn lag_nanos(&self) -> i64 {
        self.smoother.as_ref().map_or(0, |smoother| smoother.pace().lag)
    }

    pub fn is_smoothing(&self) -> bool {
        self.smoother.is_some()
    }

    pub fn toggle_smoothing(&mut self) {
        self.smoother = self.smoother.is_none().then(FrameSmoother::new);
    }

    pub fn slewing(&self) -> Slewing {
        self.slewing
    }

    /// For when the wall time so far is discarded.
    pub fn forget_lag(&mut self) {
        if let Some(smoother) = &mut self.smoother {
            smoother.forget_lag();
        }
    }

    /// For a jump.
    pub fn empty(&mut self) {
        (self.slewing, self.wait, self.most) = (Slewing::default(), 0, None);
    }
}

const MILLION: u64 = 1_000_000;

/// Multiplies deltas by a slew, and loses nothing to rounding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slewing {
    /// Millionths of a nanosecond that are not yet passed on.
    rest: u64,
}

impl Slewing {
    #[inline]
    pub fn apply(&mut self, nanos: u128, slew: Slew) -> u128 {
        if slew == Slew::NONE {
            return nanos;
        }
        let slewed;
        (slewed, self.rest) = div_rem(nanos * slew.millionths() + u128::from(self.rest), MILLION);
        slewed
    }

    /// The least wall time that gives `slewed` nanoseconds.
    pub fn nanos_for(self, slewed: u128, slew: Slew) -> u128 {
        let missing = (slewed * u128::from(MILLION)).saturating_sub(u128::from(self.rest));
        missing.div_ceil(slew.millionths())
    }
}
