//! From the tick and the accumulator to the instant that a frame shows.

use crate::present::{Era, PresentationInstant};
use crate::time::{JUST_UNDER_ONE, SimTime, Tick};

#[derive(Clone, Debug)]
pub(super) struct Viewpoint {
    pub era: Era,
    /// The earliest tick that there is a state to draw for.
    origin: Tick,
    wait: Option<Wait>,
}

/// While the clock is at `tick`, the picture stands at `alpha` whatever the accumulator holds.
#[derive(Clone, Copy, Debug)]
struct Wait {
    tick: Tick,
    alpha: f64,
}

impl Viewpoint {
    pub fn new(era: Era, origin: Tick) -> Self {
        Self { era, origin, wait: None }
    }

    /// The alpha to draw at, when the accumulator holds `fraction`.
    #[inline]
    pub fn alpha(&self, now: Tick, fraction: f64) -> f64 {
        self.wait_at(now).map_or(fraction.min(JUST_UNDER_ONE), |wait| wait.alpha)
    }

    pub fn instant(&self, now: SimTime, alpha: f64) -> PresentationInstant {
        PresentationInstant::behind(now, alpha, self.origin, self.era)
    }

    /// The accumulator has wrapped, so the picture would go back if it followed before a tick ran.
    #[inline]
    pub fn wait_for_a_tick(&mut self, now: Tick) {
        self.wait = self.wait_at(now).or(Some(Wait { tick: now, alpha: JUST_UNDER_ONE }));
    }

    pub fn show_latest(&mut self, now: Tick) {
        self.wait = Some(Wait { tick: now, alpha: 1.0 });
    }

    pub fn rewind(&mut self, from: Tick, to: Tick) {
        if from == self.origin {
            // The picture shows that tick, and must do so again when the rollback is back there.
            self.show_latest(from);
        }
        self.origin = self.origin.min(to);
        // A wait that has ended must not be met again.
        self.wait = self.wait.filter(|wait| wait.tick >= from);
    }

    #[inline]
    fn wait_at(&self, now: Tick) -> Option<Wait> {
        self.wait.filter(|wait| wait.tick == now)
    }
}
