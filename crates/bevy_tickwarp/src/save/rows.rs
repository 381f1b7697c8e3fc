//! Between entities and the rows of a snapshot. A saved `Entity` field holds a row.

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity::EntityMapper;
use bevy_ecs::prelude::*;

use super::saved::Birth;

pub(super) type Row = u32;

/// What a saved field holds for an entity that is dead or is not saved. No entity has this id.
const NOBODY: Entity = Entity::PLACEHOLDER;

pub(super) struct Rows {
    entities: Vec<Entity>,
    /// By an entity's index.
    rows: Vec<Row>,
    archetypes: Vec<ArchetypeId>,
    /// The rows whose components must be written although their bytes are right, in order.
    pub stale: Vec<Row>,
}

impl Rows {
    pub fn new(world: &World, entities: Vec<Entity>) -> Self {
        let count = entities.iter().map(|entity| entity.index_u32() as usize + 1).max();
        let (mut rows, mut archetypes) = (vec![Row::MAX; count.unwrap_or(0)], Vec::new());
        for (row, entity) in (0..).zip(&entities) {
            rows[entity.index_u32() as usize] = row;
            let archetype =
                world.get_entity(*entity).ok().map(|entity| entity.location().archetype_id);
            archetypes.extend(archetype.filter(|archetype| !archetypes.contains(archetype)));
        }
        Self { entities, rows, archetypes, stale: Vec::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Row, Entity)> {
        (0..).zip(self.entities.iter().copied())
    }

    /// Those that the entities had when this was made.
    pub fn archetypes(&self) -> &[ArchetypeId] {
        &self.archetypes
    }

    /// Whether any of the entities had a `C` when this was made.
    pub fn any_has<C: Component>(&self, world: &World) -> bool {
        world.component_id::<C>().is_some_and(|id| {
            self.archetypes.iter().any(|archetype| world.archetypes()[*archetype].contains(id))
        })
    }

    pub fn entity(&self, row: Row) -> Entity {
        self.entities.get(row as usize).copied().unwrap_or(NOBODY)
    }

    pub fn row(&self, entity: Entity) -> Option<Row> {
        self.rows
            .get(entity.index_u32() as usize)
            .copied()
            .filter(|row| self.entities.get(*row as usize) == Some(&entity))
    }

    pub fn to_entities(&self) -> impl EntityMapper {
        Mapper(|field: Entity| self.entity(field.index_u32()))
    }

    /// It notes in `links` what the fields point at.
    pub fn to_rows<'a>(&'a self, world: &'a World, links: &'a mut Links) -> impl EntityMapper {
        Mapper(move |entity| {
            let row = self.row(entity);
            if let Some(other) = row.is_none().then(|| world.get_entity(entity).ok()).flatten() {
                *(if other.contains::<Birth>() {
                    &mut links.to_another_saved
                } else {
                    &mut links.to_an_unsaved
                }) = true;
            }
            row.and_then(Entity::from_raw_u32).unwrap_or(NOBODY)
        })
    }
}

/// The living entities that a value points at, other than the rows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Links {
    pub to_an_unsaved: bool,
    pub to_another_saved: bool,
}

pub(super) struct Mapper<F>(pub F);

impl<F: FnMut(Entity) -> Entity> EntityMapper for Mapper<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        (self.0)(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}
