//! A copy of all the saved state, apart from any world.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::column::Column;
use super::registry::{Entry, Registry};
use super::rows::Rows;
use super::saved::{Identity, Roster, end_the_births};

pub(super) struct Snapshot {
    pub last_number: u64,
    /// One for each row, in order.
    pub identities: Vec<Identity>,
    pub entries: Arc<Vec<Entry>>,
    /// One for each entry.
    pub columns: Vec<Box<dyn Column>>,
}

/// A saved entity of the world.
pub(super) struct Member {
    pub identity: Identity,
    pub is_a_stand_in: bool,
    pub is_parked: bool,
    pub entity: Entity,
}

/// In order of identity. An entity comes before its stand-in.
pub(super) fn members(world: &mut World) -> Vec<Member> {
    end_the_births(world);
    let mut members: Vec<_> = world.resource_scope(|world, mut roster: Mut<Roster>| {
        let all = roster.all.iter(world);
        all.map(|(entity, birth, is_parked)| Member {
            identity: birth.identity,
            is_a_stand_in: birth.is_a_stand_in,
            is_parked,
            entity,
        })
        .collect()
    });
    members.sort_by_key(|member| (member.identity, member.is_a_stand_in));
    members
}

impl Snapshot {
    pub fn of(world: &mut World) -> Self {
        world.flush();
        let present = members(world).into_iter().filter(|member| !member.is_parked);
        let (identities, entities) = present.map(|member| (member.identity, member.entity)).unzip();
        let (rows, entries) =
            (Rows::new(world, entities), world.resource::<Registry>().entries.clone());
        require_saved_scopes(world, &rows, &entries);
        let columns = entries.iter().map(|entry| entry.kind.capture(world, &rows)).collect();
        Self { last_number: world.resource::<Roster>().last, identities, entries, columns }
    }
}

/// An entity that was loaded without its `DespawnOnExit` would outlive its state, in silence.
fn require_saved_scopes(world: &World, rows: &Rows, entries: &[Entry]) {
    for id in rows
        .archetypes()
        .iter()
        .flat_map(|archetype| world.archetypes()[*archetype].iter_components())
    {
        if let Some(name) = world
            .components()
            .get_name(id)
            .filter(|name| name.starts_with("bevy_state::state_scoped::DespawnOn"))
        {
            assert!(
                entries.iter().any(|entry| entry.full_name == &*name),
                "a `Saved` entity has a `{}`, which a load could not give back: call `app.save_state_scopes` for that state",
                name.shortname(),
            );
        }
    }
}
