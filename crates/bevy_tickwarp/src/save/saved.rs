//! Which entities are game state, and what makes one the same in two worlds.

use std::mem;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use serde::{Deserialize, Serialize};
use tickwarp::{PresentationInstant, SimTime, Tick, Ticks};

use super::Registry;
use super::parking::Parked;
use crate::now::Now;
use crate::parts::{Change, Part};

/// Marks an entity as game state, so that its registered components are saved.
///
/// Spawn it as `Saved::default()`. It then gets a number, in spawn order, which stays through saves and
/// replays. So a tick input names an entity by its `Saved`. Sort a query by it wherever the order
/// matters, since Bevy's own order is another after a load.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
///
/// fn sell(In(tower): In<Saved>, all: Query<(Entity, &Saved)>, mut commands: Commands) {
///     if let Some((entity, _)) = all.iter().find(|(_, saved)| **saved == tower) {
///         commands.entity(entity).despawn();
///     }
/// }
///
/// let mut app = bevy_app::App::new();
/// let world = app.add_plugins(TickwarpPlugin::default()).world_mut();
/// let [first, second] = [(); 2].map(|()| world.spawn(Saved::default()).id());
/// world.run_system_cached_with(sell, *world.get::<Saved>(second).unwrap()).unwrap();
/// assert!(world.get_entity(first).is_ok() && world.get_entity(second).is_err());
/// ```
#[derive(
    Component,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
)]
#[component(on_insert = give_a_number)]
#[require(Birth)]
pub struct Saved(u64);

/// Two entities of two worlds are the same if this is. A number alone comes again after a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    /// Zero until it has one.
    pub number: u64,
    pub tick: Tick,
    /// A hash of the registered components that it was spawned with, or got right afterwards.
    pub components: u32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Birth {
    pub identity: Identity,
    /// Whether the seek that is going on has made it.
    pub is_a_stand_in: bool,
}

type Everyone = (With<Saved>, Allow<Disabled>, Allow<Parked>);

#[derive(Resource)]
pub(super) struct Roster {
    /// The last number that was given.
    pub last: u64,
    pub all: QueryState<(Entity, &'static Birth, Has<Parked>), Everyone>,
    /// Whether a seek is going on, and the stand-ins that it has made.
    pub seek: Option<Vec<Entity>>,
    /// Those whose birth is not over, with what they were spawned with.
    newborn: Vec<(Entity, ArchetypeId)>,
}

impl FromWorld for Roster {
    fn from_world(world: &mut World) -> Self {
        Self { last: 0, all: world.query_filtered(), seek: None, newborn: Vec::new() }
    }
}

fn count_of_saved(world: &World) -> u32 {
    let saved = world.component_id::<Saved>();
    world
        .archetypes()
        .iter()
        .filter(|archetype| saved.is_some_and(|id| archetype.contains(id)))
        .map(|archetype| archetype.len())
        .sum()
}

fn give_a_number(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let mut birth = *world.get::<Birth>(entity).expect("it is required");
    if birth.identity.number == 0 {
        let now = world
            .get_resource::<Now>()
            .expect("add the `TickwarpPlugin` before you spawn a `Saved` entity");
        let tick = now.latest().tick();
        let is_a_new_game = tick == Tick::ZERO
            && now.cause().is_none()
            && now.detour.is_none()
            && count_of_saved(&world) == 1;
        let components = world.resource::<Registry>().hash_of(&world, entity);
        let archetype = world.entity(entity).location().archetype_id;
        let mut roster = world.resource_mut::<Roster>();
        roster.newborn.push((entity, archetype));
        roster.last = if is_a_new_game { 1 } else { roster.last + 1 };
        birth = Birth {
            identity: Identity { number: roster.last, tick, components },
            is_a_stand_in: roster.seek.is_some(),
        };
        roster.seek.iter_mut().for_each(|stand_ins| stand_ins.push(entity));
        *world.get_mut(entity).expect("it is required") = birth;
    }
    *world.get_mut(entity).expect("it was just inserted") = Saved(birth.identity.number);
}

/// After `spawn(Saved).insert(Tower)`, the tower is part of the birth too. Nothing may change saved
/// state between the end of a tick or a handler and this call, so that a replay finds the same.
pub(super) fn end_the_births(world: &mut World) {
    if world.resource::<Roster>().newborn.is_empty() {
        return;
    }
    for (entity, at_first) in mem::take(&mut world.resource_mut::<Roster>().newborn) {
        let added = world.resource::<Registry>().hash_of_the_added(world, entity, at_first);
        if let Some((added, mut birth)) = added.zip(world.get_mut::<Birth>(entity)) {
            birth.identity.components ^= added;
        }
    }
}

pub(crate) struct Births;

impl Part for Births {
    fn begin_handling(&mut self, world: &mut World) {
        end_the_births(world);
    }

    fn begin_tick(&mut self, world: &mut World, _: SimTime) {
        end_the_births(world);
    }

    fn coast_limit(&mut self, world: &mut World, _: SimTime) -> Ticks {
        end_the_births(world);
        Ticks::MAX
    }

    fn draw(&mut self, world: &mut World, _: PresentationInstant) {
        end_the_births(world);
    }

    /// A game that starts over is numbered as in a new app, so that its recording plays there.
    fn follow(&mut self, world: &mut World, change: Change) {
        if matches!(change, Change::Jump { .. }) && count_of_saved(world) == 0 {
            world.resource_mut::<Roster>().last = 0;
        }
    }
}
