//! States in which the clock stands.

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use tickwarp::Ticks;

use super::GameStates;
use crate::clock::Clock;
use crate::parts::Parts;
use crate::past::Timeline;

#[derive(Resource, Default)]
pub(crate) struct Pauses {
    /// Each with the events of its state.
    tests: Vec<(ComponentId, StateTest)>,
    has_paused: bool,
}

type StateTest = Box<dyn Fn(&World) -> bool + Send + Sync>;

impl Pauses {
    pub fn add<S: States>(world: &mut World, state: S) {
        let test =
            move |world: &World| world.get_resource::<State<S>>().is_some_and(|now| *now == state);
        Parts::uses(world).pauses = true;
        let events = world.register_component::<Messages<StateTransitionEvent<S>>>();
        world.get_resource_or_init::<Self>().tests.push((events, Box::new(test)));
    }

    pub fn is_in_one(world: &World) -> bool {
        world
            .get_resource::<Self>()
            .is_some_and(|pauses| pauses.tests.iter().any(|(_, test)| test(world)))
    }

    pub fn has_changed(world: &World) -> bool {
        world
            .get_resource::<Self>()
            .is_some_and(|pauses| pauses.has_paused != Self::is_in_one(world))
    }

    /// The input that ended a pause of the game's own is in the next tick of the past, so that must run.
    pub fn play_through_those_of_the_past(world: &mut World) {
        let now = world.resource::<Clock>().tick();
        if world.resource::<Self>().has_paused
            && Timeline::span(world).is_some_and(|span| now < span.end)
        {
            let of_the_game = GameStates::with_the_computed(world);
            let mut pauses = world.resource::<Self>().tests.iter().filter(|(_, test)| test(world));
            if pauses.all(|(events, _)| of_the_game.contains(events)) {
                world.resource_mut::<Clock>().request_ticks(Ticks::ONE);
            }
        }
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
