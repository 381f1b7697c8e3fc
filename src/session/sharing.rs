//! What a lockstep host needs of its session.

use core::time::Duration;

use super::Session;
use super::packed::Packed;
use crate::replay::head::Arrival;
use crate::sim::Input;
use crate::source::{Identity, TimeSource};
use crate::sync::Reading;
use crate::time::TimeScale;

impl<W, B, E, S: TimeSource> Session<W, B, E, S> {
    pub(crate) fn wall_time(&self) -> Duration {
        self.clock.source().now()
    }

    pub(crate) fn time_until_next_tick(&self) -> Option<Duration> {
        self.clock.time_until_next_tick()
    }

    /// It changes when the past does, as at a load, a restart or a branch. A seek leaves it.
    pub(crate) fn line(&self) -> Identity {
        self.past.line()
    }

    /// Has the past keep its inputs from here on however full it is, and gives the number of the next.
    pub(crate) fn keep_new_inputs(&mut self) -> u64 {
        self.past.keep_new_inputs()
    }

    pub(crate) fn inputs_from(&self, number: u64) -> impl Iterator<Item = Input<&Packed>> {
        self.past.tape().log.iter_from(number)
    }

    /// Whether an event would be taken.
    pub(crate) fn has_room(&self) -> bool {
        self.queue.has_room() && !self.past.is_torn()
    }

    /// Whether the world has taken all that is held.
    pub(crate) fn is_at_the_end(&self) -> bool {
        self.is_live() && self.past.is_at_the_end() && !self.past.is_torn()
    }

    /// Whether any world that has taken all that is held has this one's digest.
    pub(crate) fn can_be_compared(&self) -> bool {
        self.is_at_the_end() && self.past.head().came_by != Arrival::Coast
    }

    /// What the clock does at the end of what is held. That stands while the session is elsewhere.
    pub(crate) fn reading_of_the_end(&self) -> Reading {
        if self.is_live() && !self.stands() && !self.past.is_torn() {
            self.clock.reading()
        } else {
            Reading::standing_at(self.past.end(), self.clock.era())
        }
    }

    /// Runs no faster than `limit` from the last frame on. Says whether that is slower than was asked.
    pub(crate) fn limit_the_speed(&mut self, limit: Option<TimeScale>) -> bool {
        self.speed_limit = limit;
        let scale = self.scale_in_force();
        if scale != self.clock.time_scale() {
            self.clock.set_time_scale_since_the_last_frame(scale);
        }
        scale < self.asked_scale() && !self.stands()
    }
}
