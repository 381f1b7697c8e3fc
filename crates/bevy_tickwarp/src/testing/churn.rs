//! Changing what no game may depend on: the ids that entities get, and the order of queries.

use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;

/// Moves its entity to another table, at the end.
#[derive(Component)]
struct Moved;

pub(super) fn churn(world: &mut World, rng: &mut fastrand::Rng) {
    // Bevy frees ids in batches, so it takes many to have some given out again.
    let mut unrelated: Vec<_> =
        (0..rng.usize(150..250)).map(|_| world.spawn_empty().id()).collect();
    rng.shuffle(&mut unrelated);
    unrelated.into_iter().for_each(|entity| _ = world.despawn(entity));

    let mut all: Vec<_> = world
        .query_filtered::<Entity, (Without<IsResource>, Without<Observer>)>()
        .iter(world)
        .collect();
    rng.shuffle(&mut all);
    for entity in all {
        let mut entity = world.entity_mut(entity);
        entity.remove::<Moved>();
        if rng.bool() {
            entity.insert(Moved);
        }
    }
}
