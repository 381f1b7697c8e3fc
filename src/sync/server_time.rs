//! A server's ticks as seconds of wall time.

use crate::time::{Moment, Tick, TickRate, Ticks, TimeScale};

/// It counts from a nearby tick, so that its floats stay fine after any warp.
#[derive(Clone, Copy, Debug)]
pub(super) struct ServerTime {
    origin: Tick,
    ticks_a_second: f64,
}

impl ServerTime {
    /// `scale` must be above zero.
    pub fn new(origin: Tick, rate: TickRate, scale: TimeScale) -> Self {
        Self { origin, ticks_a_second: scale.as_f64() / rate.tick_secs_f64() }
    }

    pub fn secs_at(self, moment: Moment) -> f64 {
        let whole = self.origin.until(moment.tick()).get() as f64
            - moment.tick().until(self.origin).get() as f64;
        self.secs_of(whole + moment.fraction())
    }

    pub fn moment_at(self, secs: f64) -> Moment {
        let ticks = self.ticks_in(secs);
        let whole = libm::floor(ticks);
        if whole < -(self.origin.get() as f64) {
            return Moment::default();
        }
        Moment::new(
            self.origin + Ticks::new(whole as u64) - Ticks::new(-whole as u64),
            ticks - whole,
        )
    }

    pub fn secs_of(self, ticks: f64) -> f64 {
        ticks / self.ticks_a_second
    }

    pub fn ticks_in(self, secs: f64) -> f64 {
        secs * self.ticks_a_second
    }
}
