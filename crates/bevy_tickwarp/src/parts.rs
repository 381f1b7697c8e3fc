//! What the plugin does around a tick is made of parts: poses, lives, cues, input and coast
//! limits. Each is told what happens, in the order in which they were added.

use std::mem;

use bevy_ecs::prelude::*;
use tickwarp::gameplay::RateChange;
use tickwarp::{PresentationInstant, SimTime, Ticks};

use crate::input::{Recorded, Wanted};
use crate::now::{Now, Phase};

/// Puts back what a part had when a keyframe was taken.
pub(crate) type Memento = Box<dyn Fn(&mut World) + Send + Sync>;

#[expect(unused_variables, reason = "each part needs only some of these")]
pub(crate) trait Part: Send + Sync + 'static {
    /// Before a frame's ticks.
    fn gather_input(&mut self, world: &mut World) {}

    /// Gives up the input that waits for the tick of `now`.
    fn hand_out_input(
        &mut self,
        world: &mut World,
        now: SimTime,
        wanted: Wanted,
        inputs: &mut Vec<Recorded>,
    ) {
    }

    #[cfg(feature = "serde")]
    fn drop_waiting_input(&mut self, world: &mut World) {}

    fn memento(&mut self, world: &mut World) -> Option<Memento> {
        None
    }

    /// Before an input's handlers, which may run in a pause.
    fn begin_handling(&mut self, world: &mut World) {}

    /// In the open step, after the handlers and before the fixed schedules.
    fn begin_tick(&mut self, world: &mut World, now: SimTime) {}

    /// Only in an app that has input.
    fn end_tick(&mut self, world: &mut World) {}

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
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only saves are loaded"))]
    Load,
    /// The ticks from this time on are to be run again.
    Rollback(SimTime),
    Rate(RateChange),
}

#[derive(Resource, Default)]
pub(crate) struct Parts(Vec<Box<dyn Part>>, Uses);

/// What the app has asked for. A frame spends no time on looking for the rest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub input: bool,
    pub game_states: bool,
    pub pauses: bool,
    pub timeline: bool,
    pub saves: bool,
}

impl Uses {
    pub fn loads_or_seeks(self) -> bool {
        self.timeline || self.saves
    }
}

impl Parts {
    pub fn uses(world: &mut World) -> &mut Uses {
        &mut world.get_resource_or_init::<Self>().into_inner().1
    }

    pub fn used(world: &World) -> Uses {
        world.resource::<Self>().1
    }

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

    pub fn draw(world: &mut World, time: SimTime, at: PresentationInstant) {
        let mut now = world.resource_mut::<Now>();
        now.set(Phase::OutsideTicks, time);
        now.at = at;
        Self::each(world, |part, world| part.draw(world, at));
    }

    pub fn tell(world: &mut World, change: Change) {
        Self::each(world, |part, world| part.follow(world, change));
    }
}
