//! Bringing a client's clock to where it should be. Bare numbers are simulated seconds.

use core::time::Duration;

use crate::clock::SimulationClock;
use crate::source::TimeSource;
use crate::sync::slewing::{MOST_SLEW, duration};
use crate::time::{Moment, Slew, TimeScale};

/// The wall seconds over which slew corrects a small error.
const CORRECTION: f64 = 0.1;
/// Slew would take a second to correct an error of this many wall seconds.
const FAR: f64 = 0.1;
/// A wait ends by itself after this many wall seconds, if the clock is no longer steered.
const LONGEST_WAIT: f64 = 1.5;

/// Where a client's clock should be, at the source's time `now`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aim {
    pub now: Duration,
    pub target: Moment,
    /// How much further on it should be in time, in case a slow server comes back to real time.
    pub reserve: f64,
    /// It may not pass this.
    pub limit: Moment,
    /// The simulated seconds that an error of one wall second comes to.
    pub unit: f64,
}

impl Aim {
    /// How far `clock` would be short of the target after a frame that ends now.
    pub fn behind<S: TimeSource>(&self, clock: &SimulationClock<S>) -> f64 {
        let reached = clock.moment_at(self.now).min(self.limit.max(at_rest(clock)));
        clock.rate().secs_in(self.target.min(self.limit).ticks_since(reached))
    }

    /// Gives `clock` the server's speed. Below real time it first runs on until it has its reserve.
    pub fn match_speed<S: TimeSource>(&self, clock: &mut SimulationClock<S>, speed: TimeScale) {
        let reserve = if clock.time_scale() > speed { self.reserve() } else { 0.0 };
        let must_gain = self.behind(clock) + reserve > 0.0;
        clock.set_time_scale_since_the_last_frame(if must_gain {
            speed.max(TimeScale::REAL_TIME)
        } else {
            speed
        });
    }

    /// Has `clock` slew, owe or wait, and says whether it waits. Being behind is made up `at_once`,
    /// or else only when it is far.
    pub fn correct<S: TimeSource>(
        &self,
        clock: &mut SimulationClock<S>,
        at_once: bool,
        was_waiting: bool,
    ) -> bool {
        let too_far_ahead = |clock: &SimulationClock<S>| {
            let ahead = -(self.behind(clock) + self.reserve()) / self.unit;
            (ahead > if was_waiting { 0.0 } else { 2.0 * FAR }).then_some(ahead)
        };
        if too_far_ahead(clock).is_some() {
            clock.forgive_owed();
        }
        let (wait, behind) = (too_far_ahead(clock), self.behind(clock));
        if behind > if at_once { 0.0 } else { FAR * self.unit } {
            clock.owe_time(duration(behind));
        }
        let error = (self.behind(clock) + self.reserve()) / self.unit;
        let slew = Slew::from_f64(1.0 + (error / CORRECTION).clamp(-MOST_SLEW, MOST_SLEW));
        clock.set_slew(slew.unwrap_or_default());

        let room = clock.rate().secs_in(self.limit.ticks_since(at_rest(clock)));
        let pause = if room > 0.0 { wait.unwrap_or(0.0) } else { LONGEST_WAIT };
        clock.wait_for(duration(pause.min(LONGEST_WAIT)));
        let wall_room = room.max(0.0) / clock.time_scale().as_f64();
        clock.run_at_most(Duration::try_from_secs_f64(wall_room).unwrap_or(Duration::MAX));
        wait.is_some()
    }

    fn reserve(&self) -> f64 {
        if self.target < self.limit { self.reserve } else { 0.0 }
    }
}

/// Where the last frame left it, with what it owes.
fn at_rest<S: TimeSource>(clock: &SimulationClock<S>) -> Moment {
    clock.moment_at(Duration::ZERO)
}
