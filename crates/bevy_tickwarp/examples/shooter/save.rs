//! The game's whole state as bytes, for a save file, the timeline and a digest alike.

use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use serde::{Deserialize, Serialize};

use crate::game::{self, Body, Level, Phase, Ship};

#[derive(Serialize, Deserialize)]
struct Save {
    level: Level,
    ship: (Ship, InterpolatedTransform),
    bodies: Vec<(Body, Life, InterpolatedTransform)>,
    phase: Phase,
    /// A tick that has asked for another phase is saved before the change.
    next_phase: Option<Phase>,
}

pub fn save(world: &mut World) -> Vec<u8> {
    let mut ships = world.query::<(&Ship, &InterpolatedTransform)>();
    let mut bodies = world.query::<(&Body, &Life, &InterpolatedTransform)>();
    let (ship, place) = ships.single(world).expect("there is one ship");
    let bodies = bodies.iter(world).sort_by_key::<&Body, _>(|body| body.id);
    let save = Save {
        level: world.resource::<Level>().clone(),
        ship: (ship.clone(), *place),
        bodies: bodies.map(|(body, life, place)| (*body, *life, *place)).collect(),
        phase: **world.resource::<State<Phase>>(),
        next_phase: match world.resource() {
            NextState::Pending(phase) | NextState::PendingIfDifferent(phase) => Some(*phase),
            NextState::Unchanged => None,
        },
    };
    postcard::to_stdvec(&save).expect("the game serializes")
}

pub fn load(world: &mut World, bytes: &[u8]) {
    let save: Save = postcard::from_bytes(bytes).expect("`save` made these bytes");
    game::replace(world, save.level, save.ship, save.phase);
    world.spawn_batch(save.bodies);
    world.insert_resource(save.next_phase.map_or(NextState::Unchanged, NextState::Pending));
}

pub fn digest(world: &mut World) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&save(world))
}
