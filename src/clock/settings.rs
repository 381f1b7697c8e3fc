//! What the user has set about how time passes.

use crate::time::{Slew, Tick, Ticks, TimeScale};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub paused: bool,
    pub scale: TimeScale,
    pub slew: Slew,
    pub pause_at: Option<Tick>,
}

impl Settings {
    /// Whether wall time makes ticks.
    pub fn is_running(&self) -> bool {
        !self.paused && self.scale > TimeScale::ZERO
    }

    /// The ticks from `now` to the target of `pause_at`, or all if there is none.
    #[inline]
    pub fn ticks_to_target(&self, now: Tick) -> Ticks {
        self.pause_at.map_or(Ticks::MAX, |target| now.until(target))
    }
}
