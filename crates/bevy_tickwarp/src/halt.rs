//! Ending a frame in the tick that asks for another state.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_state::state::FreelyMutableState;
use tickwarp::Step;

use crate::parts::Part;

pub(crate) struct HaltOnTransition<S>(pub PhantomData<S>);

impl<S: FreelyMutableState> Part for HaltOnTransition<S> {
    fn end_tick(&mut self, world: &mut World, step: &mut Step) {
        // A sub-state may not exist just now.
        let Some(state) = world.get_resource::<State<S>>() else { return };
        match world.get_resource::<NextState<S>>() {
            Some(NextState::Pending(_)) => step.halt(),
            Some(NextState::PendingIfDifferent(next)) if state != next => step.halt(),
            _ => {}
        }
    }
}
