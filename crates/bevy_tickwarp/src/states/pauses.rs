//! States in which the clock stands.

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;

use crate::clock::Clock;
use crate::parts::Parts;
use crate::past::Timeline;

#[derive(Resource, Default)]
pub(crate) struct Pauses {
    tests: Vec<StateTest>,
    has_paused: bool,
}

type StateTest = Box<dyn Fn(&World) -> bool + Send + Sync>;

impl Pauses {
    pub fn add<S: States>(world: &mut World, state: S) {
        let test =
            move |world: &World| world.get_resource::<State<S>>().is_some_and(|now| *now == state);
        Parts::uses(world).pauses = true;
        world.get_resource_or_init::<Self>().tests.push(Box::new(test));
    }

    pub fn is_in_one(world: &World) -> bool {
        world
            .get_resource::<Self>()
            .is_some_and(|pauses| pauses.tests.iter().any(|test| test(world)))
    }

    pub fn has_changed(world: &World) -> bool {
        world
            .get_resource::<Self>()
            .is_some_and(|pauses| pauses.has_paused != Self::is_in_one(world))
    }

    pub fn follow(world: &mut World) {
        if Self::has_changed(world) {
            let paused = Self::is_in_one(world);
            world.resource_mut::<Self>().has_paused = paused;
            let is_rewinding =
                world.get_resource::<Timeline>().is_some_and(|timeline| timeline.rewind.is_some());
            let mut clock = world.resource_mut::<Clock>();
            clock.set_paused(paused);
            if paused && !is_rewinding {
                clock.show_latest();
            }
        }
    }
}
