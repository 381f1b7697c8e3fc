//! The app as a frame runs it: with new input, and through its timeline if it has one.

use std::time::Duration;

use bevy_ecs::prelude::*;
use tickwarp::{
    FixedStepper, FrameReport, Input, InputHandler, SimTime, Step, Tick, Ticks, TimeScale,
};

use super::{AppPast, Game, Saving, Timeline};
use crate::clock::AppClock;
use crate::input::{Recorded, Wanted};
use crate::parts::{Parts, Uses};
use crate::tick;

pub(crate) struct Live<'a> {
    pub world: &'a mut World,
    past: Option<(Box<AppPast>, Saving)>,
    has_input: bool,
    has_stepped: bool,
}

impl<'a> Live<'a> {
    pub fn new(world: &'a mut World, uses: Uses) -> Self {
        let past = uses.timeline.then(|| Timeline::of(world).lend()).flatten();
        Self { world, past, has_input: uses.input, has_stepped: false }
    }

    /// A frame of a rewind, which runs no tick and takes no input.
    pub fn stand_still(&mut self, clock: &mut AppClock, wall: Duration) -> FrameReport {
        let was_paused = clock.is_paused();
        clock.set_paused(true);
        let report = clock.advance_by(wall, self);
        clock.set_paused(was_paused);
        self.take_inputs(clock.time(), Wanted::All);
        report
    }

    /// Runs the handlers of the inputs that wait, ahead of their tick.
    pub fn handle_early(&mut self, clock: &mut AppClock) {
        let inputs = self.take_inputs(clock.time(), Wanted::ThoseWithAHandler);
        match &mut self.past {
            // A rewind or a slider has taken the picture back from what was handled here before.
            _ if inputs.is_empty() && !clock.render_time().has_reached(clock.time()) => {}
            Some((past, saving)) => past.hand_over_early(
                &mut Game { world: self.world, saving },
                clock,
                |game, step| {
                    inputs
                        .into_iter()
                        .for_each(|input| game.handle(Input::new(step.tick(), input), step));
                },
            ),
            None if inputs.is_empty() => {}
            None => clock
                .open_tick(|step| inputs.iter().for_each(|input| input.deliver(self.world, step))),
        }
    }

    /// Ends the frame. If the past has differed, that pauses the clock.
    pub fn finish(mut self, clock: &mut AppClock) {
        if clock.is_paused() || clock.time_scale() == TimeScale::ZERO {
            self.handle_early(clock);
        }
        self.put_back(clock);
    }

    pub fn put_back(self, clock: &mut AppClock) {
        let Some((mut past, saving)) = self.past else { return };
        let mut timeline = Timeline::of(self.world);
        if let Some(difference) = past.take_difference() {
            timeline.explain(difference);
            clock.set_paused(true);
        }
        timeline.give_back(past, saving);
    }

    fn take_inputs(&mut self, now: SimTime, wanted: Wanted) -> Vec<Recorded> {
        let mut inputs = Vec::new();
        if self.has_input {
            Parts::each(self.world, |part, world| {
                part.hand_out_input(world, now, wanted, &mut inputs)
            });
        }
        inputs
    }
}

impl FixedStepper for Live<'_> {
    fn step(&mut self, step: &mut Step) {
        self.has_stepped = true;
        let inputs = self.take_inputs(step.now(), Wanted::All);
        if let Some((past, saving)) = &mut self.past {
            let mut game = Game { world: self.world, saving };
            let mut playing = past.with(&mut game);
            inputs
                .into_iter()
                .for_each(|input| playing.handle(Input::new(step.tick(), input), step));
            playing.step(step);
        } else {
            inputs.iter().for_each(|input| input.deliver(self.world, step));
            tick::step(self.world, step);
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        match &mut self.past {
            // A frame's first tick is the one that its input is for.
            _ if !self.has_stepped => Ticks::ZERO,
            Some((past, saving)) => {
                past.with(&mut Game { world: self.world, saving }).coast(from, limit)
            }
            None => tick::coast(self.world, from, limit),
        }
    }

    fn is_ready(&self, _: Tick) -> bool {
        self.past.as_ref().is_none_or(|(past, _)| past.fault().is_none())
    }
}
