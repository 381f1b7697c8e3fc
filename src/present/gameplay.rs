//! Gameplay time read at a presentation instant. It lives here because `gameplay` may not see one.

use core::time::Duration;

use super::PresentationInstant;
use crate::gameplay::{Cooldown, GameTime, Interval, Lifetime};
use crate::time::BILLION;

impl Cooldown {
    /// [`progress`](Self::progress) between ticks, for a smooth bar. The bar empties when the
    /// picture shows the step that triggered it.
    pub fn progress_at(&self, at: PresentationInstant) -> f64 {
        self.shown_progress(|start, rate| at.ticks_since_the_step_of(start, rate))
    }
}

impl Interval {
    /// [`progress`](Self::progress) between ticks, for a smooth bar. The bar empties when the
    /// picture shows the step that took a firing.
    pub fn progress_at(&self, at: PresentationInstant) -> f64 {
        self.shown_progress(|start, rate| at.ticks_since_the_step_of(start, rate))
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
    /// An [`Interpolated`](super::Interpolated) is sampled at `at` itself, and panics at this.
    pub fn dilated_at(&self, at: PresentationInstant) -> PresentationInstant {
        let billionths = self.billionths_at(at);
        let passed = self.whole_ticks(billionths);
        let fraction = (billionths % u128::from(BILLION)) as f64 / BILLION as f64;
        let first_tick = self.dilated(at.frame_start()).tick();
        at.dilated(passed, fraction, first_tick, self.dilation().as_f64())
    }

    fn billionths_at(&self, at: PresentationInstant) -> u128 {
        let (tick, fraction) = at.position(self.rate());
        self.billionths_after(tick, fraction)
    }
}
