//! The one list of what is game state.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_utils::prelude::ShortName;
use xxhash_rust::xxh3::xxh3_64;

use super::column::{AnyKind, Erased, Kind};
use super::components::{ChildOrder, Components, IsDisabled, Itself};
use super::{LoadError, OldSave};
use crate::{InterpolatedTransform, Life};

pub(super) type Upgrade = fn(&mut OldSave) -> Result<(), LoadError>;

#[derive(Resource)]
pub(crate) struct Registry {
    /// In order of name.
    pub(super) entries: Arc<Vec<Entry>>,
    pub(super) upgrades: Vec<Upgrade>,
    /// Whether the game has registered a type.
    pub is_used: bool,
}

#[derive(Clone)]
pub(super) struct Entry {
    /// What a file calls it.
    pub name: String,
    pub full_name: &'static str,
    id: TypeId,
    pub kind: Arc<dyn AnyKind>,
}

impl Default for Registry {
    fn default() -> Self {
        let mut registry = Self { entries: Arc::default(), upgrades: Vec::new(), is_used: false };
        registry.add::<Life, Components<Itself<Life>>>();
        registry.add::<InterpolatedTransform, Components<Itself<InterpolatedTransform>>>();
        registry.add::<ChildOf, Components<Itself<ChildOf>>>();
        registry.add::<Children, ChildOrder>();
        registry.add::<Disabled, Components<IsDisabled>>();
        Self { is_used: false, ..registry }
    }
}

impl Registry {
    /// A type's name has no module path, so that the type can move. Only types that would then share
    /// a name have their paths.
    pub(super) fn add<T: 'static, K: Kind>(&mut self) {
        self.is_used = true;
        let (entries, id, full_name) =
            (Arc::make_mut(&mut self.entries), TypeId::of::<T>(), type_name::<T>());
        if entries.iter().any(|entry| entry.id == id) {
            return;
        }
        let mut name = ShortName(full_name).to_string();
        for namesake in entries.iter_mut().filter(|entry| {
            ShortName(entry.full_name).to_string() == ShortName(full_name).to_string()
        }) {
            assert!(
                namesake.full_name != full_name,
                "two saved types are both named `{full_name}`"
            );
            (namesake.name, name) = (namesake.full_name.into(), full_name.into());
        }
        entries.push(Entry { name, full_name, id, kind: Arc::new(Erased::<K>(PhantomData)) });
        entries.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// Of the registered components that `entity` has.
    pub(super) fn hash_of(&self, world: &World, entity: Entity) -> u32 {
        self.hash(world, world.entity(entity), |_| true)
    }

    /// Of those that it did not have `before`, if it lives and has any.
    pub(super) fn hash_of_the_added(
        &self,
        world: &World,
        entity: Entity,
        before: ArchetypeId,
    ) -> Option<u32> {
        let entity = world.get_entity(entity).ok().filter(|now| now.archetype().id() != before)?;
        let is_added = |id| entity.contains_id(id) && !world.archetypes()[before].contains(id);
        let counts = |entry: &Entry| entry.kind.component(world).is_some_and(is_added);
        self.entries.iter().any(counts).then(|| self.hash(world, entity, counts))
    }

    fn hash(&self, world: &World, entity: EntityRef<'_>, counts: impl Fn(&Entry) -> bool) -> u32 {
        let mut bytes = Vec::with_capacity(256);
        for entry in self.entries.iter() {
            match counts(entry) {
                true => entry.kind.write_at_birth(world, entity, &mut bytes),
                false => bytes.push(0),
            }
        }
        xxh3_64(&bytes) as u32
    }
}
