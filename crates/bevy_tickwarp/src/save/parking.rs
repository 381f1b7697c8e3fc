//! Keeping entities through a seek.
//!
//! A seek loads a keyframe and plays on, so an entity that was born since then is spawned anew. The
//! entity itself is *parked* meanwhile, where no query sees it. At the end it takes over the state
//! of its stand-in, and so keeps its id and its looks.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use super::Saved;
use super::registry::Entry;
use super::saved::Roster;

/// It comes with `Disabled`. This one hides an entity also from `DespawnOnExit`.
#[derive(Component)]
pub(super) struct Parked {
    was_disabled: bool,
}

pub(crate) fn begin_a_seek(world: &mut World) {
    world.resource_mut::<Roster>().seek = Some(Vec::new());
}

pub(super) fn park(world: &mut World, entity: Entity, entries: &[Entry]) {
    entries.iter().for_each(|entry| entry.kind.unlink(world, entity));
    with_its_looks(world, entity, |mut entity| {
        let was_disabled = entity.contains::<Disabled>();
        entity.insert_if_new((Disabled, Parked { was_disabled }));
    });
}

pub(super) fn unpark(world: &mut World, entity: Entity) {
    with_its_looks(world, entity, |mut entity| match entity.get::<Parked>() {
        Some(Parked { was_disabled: false }) => _ = entity.remove::<(Disabled, Parked)>(),
        _ => _ = entity.remove::<Parked>(),
    });
}

/// Visits `entity` and its unsaved descendants.
fn with_its_looks(world: &mut World, entity: Entity, visit: fn(EntityWorldMut<'_>)) {
    let mut left = vec![entity];
    while let Some(entity) = left.pop() {
        let children = world.get::<Children>(entity).into_iter().flatten();
        left.extend(children.filter(|child| world.get::<Saved>(**child).is_none()));
        world.get_entity_mut(entity).into_iter().for_each(visit);
    }
}
