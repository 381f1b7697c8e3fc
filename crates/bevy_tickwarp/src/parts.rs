//! What the plugin does around a tick is made of parts: poses, lives, cues, input, halts and coast
//! limits. Each is told what happens, in the order in which they were added.

use std::mem;

use bevy_ecs::prelude::*;
use tickwarp::gameplay::RateChange;
use tickwarp::{PresentationInstant, SimTime, Step, Ticks};

#[expect(unused_variables, reason = "each part needs only some of these")]
pub(crate) trait Part: Send + Sync + 'static {
    /// Before a frame's ticks.
    fn gather_input(&mut self, world: &mut World) {}

    /// Before a tick that is run for the first time, and so may use up input.
    fn hand_out_input(&mut self, world: &mut World, now: SimTime) {}

    /// In the open step, before the fixed schedules.
    fn begin_tick(&mut self, world: &mut World, now: SimTime) {}

    fn end_tick(&mut self, world: &mut World, step: &mut Step) {}

    fn coast_limit(&mut self, world: &mut World, from: SimTime) -> Ticks {
        Ticks::MAX
    }

    fn follow(&mut self, world: &mut World, change: Change) {}

    fn draw(&mut self, world: &mut World, at: PresentationInstant) {}
}

/// What has happened to time.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// A new era, whose world may be partly the old one.
    Jump {
        start: SimTime,
    },
    /// A new era, whose world is exactly what it once was.
    Seek,
    /// The ticks from this time on are to be run again.
    Rollback(SimTime),
    Rate(RateChange),
}

#[derive(Resource, Default)]
pub(crate) struct Parts(Vec<Box<dyn Part>>);

impl Parts {
    pub fn add(world: &mut World, part: impl Part) {
        world.get_resource_or_init::<Self>().0.push(Box::new(part));
    }

    pub fn add_first(world: &mut World, part: impl Part) {
        world.get_resource_or_init::<Self>().0.insert(0, Box::new(part));
    }

    pub fn each(world: &mut World, mut call: impl FnMut(&mut dyn Part, &mut World)) {
        let mut parts = mem::take(&mut world.resource_mut::<Self>().0);
        parts.iter_mut().for_each(|part| call(&mut **part, world));
        world.resource_mut::<Self>().0 = parts;
    }

    pub fn tell(world: &mut World, change: Change) {
        Self::each(world, |part, world| part.follow(world, change));
    }
}
