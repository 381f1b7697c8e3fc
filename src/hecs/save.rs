use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::any::TypeId;

use ::hecs::{Archetype, ColumnBatchType, Entity, EntityBuilder, World};

use super::SavedComponent;
use super::components::__private::Kind;
use crate::Error;

/// A copy of a hecs world from which play goes on identically: with the same ids, the same ids
/// for later spawns, and the same order of iteration.
///
/// With `serde` it has a versioned form, which is checked as it is read. An
/// [`Interpolated`](crate::Interpolated) keeps its history in a copy, but not through serde.
///
/// ```
/// use tickwarp::hecs::{WorldSave, saved_components};
///
/// #[derive(Clone)]
/// struct Health(u32);
///
/// saved_components! {
///     enum Saved { Health(Health), Name(String) }
/// }
///
/// let mut world = hecs::World::new();
/// let ghost = world.spawn((Health(0),));
/// let hero = world.spawn((Health(9), String::from("hero")));
/// world.despawn(ghost).unwrap();
///
/// let mut loaded = WorldSave::<Saved>::capture(&world)?.into_world();
/// assert_eq!(loaded.get::<&Health>(hero).unwrap().0, 9);
/// assert_eq!(loaded.spawn(()), world.spawn(()));
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WorldSave<C>(Contents<C>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "WorldSave")
)]
struct Contents<C> {
    #[cfg(feature = "serde")]
    version: crate::sim::format::Version<1>,
    /// In the world's order. Empty ones count too: they decide where later entities iterate.
    archetypes: Vec<Table<C>>,
    free: Vec<Entity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Table<C> {
    kinds: Vec<Cow<'static, str>>,
    entities: Vec<(Entity, Vec<C>)>,
}

/// Holds an id's place during a load.
struct Placeholder;

impl<C: SavedComponent> WorldSave<C> {
    /// Copies `world`. If you reserve entities, call `World::flush` first, as a
    /// [`HecsStepper`](super::HecsStepper) does after each tick.
    ///
    /// It cannot keep the order of queries if an entity once had a component that `C` does not
    /// list, and gets it again after a load. [`capture_exact`](Self::capture_exact) refuses such a
    /// world.
    ///
    /// # Errors
    /// If an entity has a component that `C` does not list or lists as transient, or is seen to be
    /// only reserved.
    pub fn capture(world: &World) -> Result<Self, Error> {
        let mut archetypes = Vec::new();
        // `World::iter` walks the archetypes in the same order.
        let mut entities = world.iter();
        for archetype in world.archetypes() {
            let Some(kinds) = Self::kinds_of(archetype) else {
                match archetype.ids().first() {
                    Some(&entity_id) => return Err(Error::ComponentUnlisted { entity_id }),
                    None => continue,
                }
            };
            let transient = kinds.iter().find(|kind| kind.read.is_none());
            if let Some((kind, &entity_id)) = transient.zip(archetype.ids().first()) {
                return Err(Error::ComponentTransient { entity_id, component: kind.name });
            }
            let rows = entities.by_ref().take(archetype.ids().len()).map(|entity| {
                (entity.entity(), kinds.iter().filter_map(|kind| kind.read?(entity)).collect())
            });
            let entities = rows.collect();
            archetypes.push(Table {
                kinds: kinds.iter().map(|kind| kind.name.into()).collect(),
                entities,
            });
        }
        let contents = Contents {
            #[cfg(feature = "serde")]
            version: crate::sim::format::Version,
            archetypes,
            free: world.freelist().collect(),
        };
        // hecs does not list reserved ids, but most leave a gap or are the next new one.
        let next_new = Entity::from_bits(1 << 32 | contents.entities().count() as u64);
        let reserved =
            !contents.has_each_id_once() || next_new.is_some_and(|entity| world.contains(entity));
        if reserved {
            return Err(Error::EntitiesReserved);
        }
        Ok(Self(contents))
    }

    /// [`capture`](Self::capture), for a game that must play on identically.
    ///
    /// hecs remembers each combination of components that has ever existed, and queries run in
    /// the order in which those first appeared. A save can only rebuild the ones that it can name.
    ///
    /// ```
    /// use tickwarp::hecs::{WorldSave, saved_components};
    ///
    /// struct JustHit;
    /// saved_components! { enum Forgetful { Health(u32) } }
    /// saved_components! { enum Whole { Health(u32) } transient { JustHit(JustHit) } }
    ///
    /// let mut world = hecs::World::new();
    /// let hero = world.spawn((9_u32, JustHit));
    /// world.remove_one::<JustHit>(hero).unwrap();
    /// assert!(WorldSave::<Forgetful>::capture_exact(&world).is_err());
    /// assert!(WorldSave::<Whole>::capture_exact(&world).is_ok());
    /// ```
    ///
    /// # Errors
    /// As `capture`, and if any entity has ever had a component that `C` does not list.
    pub fn capture_exact(world: &World) -> Result<Self, Error> {
        let save = Self::capture(world)?;
        let users_own = world.archetypes().filter(|archetype| !archetype.has::<Placeholder>());
        if save.0.archetypes.len() < users_own.count() {
            return Err(Error::ComponentOnceUnlisted);
        }
        Ok(save)
    }

    /// The world that was copied.
    pub fn into_world(self) -> World {
        let mut world = World::new();
        // hecs searches its free ids for each `spawn_at`, so take every id first.
        let placeholders: Vec<_> = self.0.entities().map(|_| world.spawn((Placeholder,))).collect();
        for free in &self.0.free {
            world.despawn(placeholders[free.id() as usize]).expect("each id is listed once");
        }
        world.set_freelist(&[]);

        let mut builder = EntityBuilder::new();
        for Table { kinds, entities } in self.0.archetypes {
            let mut layout = ColumnBatchType::new();
            for kind in C::KINDS.iter().filter(|kind| kinds.iter().any(|name| name == kind.name)) {
                layout.add_dynamic((kind.type_info)());
            }
            world.spawn_column_batch(layout.into_batch(0).build().expect("an empty batch is full"));
            for (entity, components) in entities {
                components.into_iter().for_each(|component| component.add_to(&mut builder));
                world.spawn_at(entity, builder.build());
            }
        }
        world.set_freelist(&self.0.free);
        world
    }

    /// `None` if the archetype has a component that is not listed.
    fn kinds_of(archetype: &Archetype) -> Option<Vec<&'static Kind<C>>> {
        let type_of = |kind: &Kind<C>| (kind.type_info)().id();
        let is_listed = |id: TypeId| C::KINDS.iter().any(|kind| type_of(kind) == id);
        let kinds = C::KINDS.iter().filter(|kind| archetype.has_dynamic(type_of(kind)));
        archetype.component_types().all(is_listed).then(|| kinds.collect())
    }
}

impl<C> Contents<C> {
    /// Both live and free.
    fn entities(&self) -> impl Iterator<Item = Entity> {
        let live = self.archetypes.iter().flat_map(|table| &table.entities).map(|row| row.0);
        live.chain(self.free.iter().copied())
    }

    /// Every id in hecs is live or free. This also bounds what a load allocates by the save's size.
    fn has_each_id_once(&self) -> bool {
        let mut ids: Vec<_> = self.entities().map(Entity::id).collect();
        ids.sort_unstable();
        ids.iter().enumerate().all(|(index, id)| index == *id as usize)
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Contents, SavedComponent, WorldSave};
    use crate::sim::format::require;

    impl<C: Serialize> Serialize for WorldSave<C> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.0.serialize(serializer)
        }
    }

    impl<'de, C: SavedComponent + Deserialize<'de>> Deserialize<'de> for WorldSave<C> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let contents = Contents::<C>::deserialize(deserializer)?;
            let mut names = contents.archetypes.iter().flat_map(|table| &table.kinds);
            if let Some(name) = names.find(|name| C::KINDS.iter().all(|kind| kind.name != **name)) {
                return Err(de::Error::custom(format_args!(
                    "the save has an unknown component, `{name}`"
                )));
            }
            require(contents.has_each_id_once(), "an entity id is missing or listed twice")
                .map_err(de::Error::custom)?;
            Ok(Self(contents))
        }
    }
}
