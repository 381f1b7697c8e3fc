//! The standing choice and the trips: what was asked for, and what is in force.

use core::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::actor::Actor;
use super::state::{Choice, Then, Trip};
use super::{Control, Save, Session};
use crate::sim::{FixedStepper, InputHandler};
use crate::source::TimeSource;
use crate::time::{Moment, Tick, Ticks, TimeScale};

/// # Speed and trips
impl<W, B, E, S> Session<W, B, E, S>
where
    W: FixedStepper + InputHandler<Control<B, E>> + Save,
    B: PartialEq + Clone + Serialize + DeserializeOwned,
    E: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// Pauses or resumes, as the player's standing choice. A pause shows the last tick. It ends a
    /// warp or a rewind.
    pub fn set_paused(&mut self, paused: bool) {
        self.choose(Choice { paused, ..self.choice });
    }

    /// Sets the speed, as the player's standing choice. A scale of 0 counts as a pause. It ends a
    /// warp or a rewind.
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        self.choose(Choice { scale, ..self.choice });
    }

    /// Runs at `scale` up to exactly `target`, and shows that tick. That frame's report says
    /// `arrived`, and the standing choice is in force again.
    ///
    /// It ends early at a halt, another trip, a new standing choice, a load or a restart. A target
    /// that has passed counts as the present.
    pub fn warp_to(&mut self, target: Tick, scale: TimeScale) {
        self.ask(Some(Trip::Warp { target, scale }));
    }

    /// Runs time backwards at `speed`, smoothly and in silence, with no cut. Call it again to change
    /// the speed. It stands at the oldest tick that is held.
    ///
    /// It ends as a warp does, on the last whole tick that the picture has reached. After
    /// [`branch`](Self::branch) the player plays on from there, and after [`stop`](Self::stop) the
    /// past plays again.
    pub fn rewind(&mut self, speed: TimeScale) {
        match &mut self.trip {
            Some(Trip::Rewind { speed: old, .. }) => *old = speed,
            _ => self.ask(Some(Trip::Rewind { speed, shown: Moment::default() })),
        }
    }

    /// Goes in silence to the nearest tick to `target` that is [held](Self::held), starting with the
    /// next frame. A long way takes several, with [progress](Self::seek_progress) to show.
    ///
    /// It comes before that tick's events, except at the end of what is held. Only `stop`, another
    /// seek, a load or a restart ends it early. Whatever else is asked meanwhile begins where it
    /// arrives.
    pub fn seek(&mut self, target: Tick) {
        let branches = mem::take(&mut self.then).branches;
        match &mut self.trip {
            Some(Trip::Landing { then_seeks, .. }) if branches || then_seeks.is_some() => {
                *then_seeks = Some(target)
            }
            _ => {
                self.then.trip = Some(Trip::seek(target));
                self.arrive();
            }
        }
    }

    /// Runs one tick in the next frame. Calls add up.
    ///
    /// A button that went down in the pause and is still down makes a press in that tick.
    #[doc(alias = "single_step")]
    pub fn step(&mut self) {
        let asked = if self.must_arrive() { self.then.trip } else { self.trip };
        let earlier = if let Some(Trip::Steps(ticks)) = asked { ticks } else { Ticks::ZERO };
        self.ask(Some(Trip::Steps(earlier + Ticks::ONE)));
    }

    /// Ends any trip where it is. The future stays, and plays again.
    pub fn stop(&mut self) {
        match &mut self.trip {
            Some(Trip::Seek { .. }) => (self.trip, self.then) = (None, Then::default()),
            Some(Trip::Landing { then_seeks: seek @ Some(_), .. }) => {
                (*seek, self.then.branches) = (None, true)
            }
            _ => {}
        }
        self.ask(None);
    }

    /// Ends any trip and forgets the future, so that the player plays on from here. During a seek it
    /// does so where that arrives. In live play it forgets nothing.
    pub fn branch(&mut self) {
        self.then.branches = true;
        self.ask(None);
    }

    fn choose(&mut self, choice: Choice) {
        self.choice = choice;
        // A step takes no time, so there is nothing to end.
        let asked = if self.must_arrive() { self.then.trip } else { self.trip };
        self.ask(asked.filter(|trip| matches!(trip, Trip::Steps(_) | Trip::Seek { .. })));
    }

    fn must_arrive(&self) -> bool {
        matches!(self.trip, Some(Trip::Seek { .. } | Trip::Landing { .. }))
    }

    /// Ends the trip that there is, if it may be ended, and then begins `next`.
    pub(super) fn ask(&mut self, next: Option<Trip>) {
        self.then.trip = next;
        if let Some(Trip::Rewind { .. }) = self.trip {
            let tick = self.past.landing(self.render_time().moment());
            (self.trip, self.detour) = (Some(Trip::Landing { tick, then_seeks: None }), None);
            self.land(tick, None);
        } else if !self.must_arrive() {
            self.arrive();
        }
    }

    /// Ends the trip, and begins what waited for that.
    pub(super) fn arrive(&mut self) {
        let Then { branches, trip } = mem::take(&mut self.then);
        (self.trip, self.detour) = (None, None);
        if branches && self.time() < self.past.end() {
            self.past.branch();
            self.loaded_until = self.loaded_until.min(Some(self.time().tick()));
            self.queue.keep_only_the_levels();
        }
        self.watched_until = self.watched_until.filter(|_| !branches);
        self.trip = trip;
        if let Some(Trip::Rewind { shown, .. }) = &mut self.trip {
            *shown = self.clock.render_time().moment();
        }
        if self.is_going_back() {
            self.hand_over_what_waits();
            self.clock.hush();
            self.past.take_a_digest(&mut Actor::<_, Control<B, E>>::new(&mut self.world, None));
        }
        self.put_in_force();
    }

    /// Sets the clock by the trip, or else by the standing choice.
    pub(super) fn put_in_force(&mut self) {
        let now = self.time().tick();
        let (paused, target) = match self.trip {
            None => (self.choice.paused, None),
            Some(Trip::Warp { target, .. }) => (false, Some(target.max(now))),
            Some(_) => (true, None),
        };
        self.clock.set_time_scale(self.scale_in_force());
        self.clock.set_paused(paused);
        match target.into_iter().chain(self.watched_until.filter(|end| *end > now)).min() {
            Some(target) => self.clock.pause_at(target).expect("it has not passed"),
            None => self.clock.cancel_pause_at(),
        }
        if self.takes_input_as_in_a_pause() {
            self.clock.show_latest();
            self.hand_over_what_waits();
        } else {
            self.untold.clear();
        }
    }
}
