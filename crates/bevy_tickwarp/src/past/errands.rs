//! Seeks and loads that were asked for in a change of state, where no other may run.

use std::fmt::Display;

use bevy_ecs::prelude::*;

use crate::clock::Clock;
use crate::now::Now;
use crate::states::Gate;

/// The clock keeps them, with the other changes that wait.
#[derive(Default)]
pub(crate) struct Errands(pub Vec<Errand>);

type Errand = Box<dyn FnOnce(&mut World) + Send + Sync>;

impl Errands {
    /// Runs `errand` at once if it can, and else later in the frame. It drops one from an `OnEnter`
    /// that a seek or a load has run, which would start that over.
    pub fn now_or_later<E: Display>(
        world: &mut World,
        errand: impl FnOnce(&mut World) -> Result<(), E> + Send + Sync + 'static,
    ) -> Result<(), E> {
        if !Self::must_wait(world) {
            return errand(world);
        }
        if world.resource::<Now>().detour.is_none() {
            let logged =
                |world: &mut World| errand(world).unwrap_or_else(|error| log::error!("{error}"));
            world.resource_mut::<Clock>().errands.0.push(Box::new(logged));
        }
        Ok(())
    }

    pub fn must_wait(world: &World) -> bool {
        world.resource::<Clock>().is_lent() || Gate::is_in_a_transition(world)
    }

    pub fn run(world: &mut World) {
        let errands = std::mem::take(&mut world.resource_mut::<Clock>().errands);
        errands.0.into_iter().for_each(|errand| errand(world));
    }
}
