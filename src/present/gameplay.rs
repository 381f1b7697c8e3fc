//! Gameplay time read at a presentation instant. It lives here because `gameplay` may not see one.

use core::time::Duration;

use super::PresentationInstant;
use crate::gameplay::{Cooldown, GameTime, Interval, Lifetime};
use crate::time::{BILLION, Tick, Ticks};

impl Cooldown {
    /// [`progress`](Self::progress) between ticks, for a smooth bar.
    pub fn progress_at(&self, at: PresentationInstant) -> f64 {
        self.progress_by(|start| at.ticks_since(start))
    }
}

impl Interval {
    /// [`progress`](Self::progress) between ticks, for a smooth bar.
    pub fn progress_at(&self, at: PresentationInstant) -> f64 {
        self.progress_by(|start| at.ticks_since(start))
    }
}

impl Lifetime {
    /// Whether to draw it: from when the picture reaches its birth until it reaches its end.
    pub fn is_visible(&self, at: PresentationInstant) -> bool {
        self.is_shown(|early, time| {
            at.has_reached(time) || early > 0.0 && at.secs_since(time) >= -early
        })
    }
}

impl GameTime {
    /// [`elapsed`](Self::elapsed) between ticks, for animation that slows down with the world.
    pub fn elapsed_at(&self, at: PresentationInstant) -> Duration {
        let billionths = self.billionths_at(at);
        self.whole_ticks(billionths).rate().duration_of_billionths(billionths)
    }

    /// [`dilated`](Self::dilated) between ticks, for the bar of a dilated timer or a pulse that
    /// slows down with the world.
    ///
    /// Sample an [`Interpolated`](crate::Interpolated) at `at` itself, never at this.
    pub fn dilated_at(&self, at: PresentationInstant) -> PresentationInstant {
        let billionths = self.billionths_at(at);
        let passed = self.whole_ticks(billionths);
        let fraction = (billionths % u128::from(BILLION)) as f64 / BILLION as f64;
        PresentationInstant::behind(passed + Ticks::ONE, fraction, Tick::ZERO, at.era())
    }

    fn billionths_at(&self, at: PresentationInstant) -> u128 {
        let (tick, fraction) = at.position(self.rate());
        self.billionths_after(tick, fraction)
    }
}
