use alloc::vec;
use alloc::vec::Vec;

use ::hecs::{Entity, World};

use super::SavedComponent;
use super::table::Table;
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
/// let mut loaded = WorldSave::<Saved>::capture_exact(&world)?.into_world();
/// assert_eq!(loaded.get::<&Health>(hero).unwrap().0, 9);
/// assert_eq!(loaded.spawn(()), world.spawn(()));
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct WorldSave<C: SavedComponent> {
    /// In the world's order. Empty ones count too: they decide where later entities iterate.
    archetypes: Vec<Table<C>>,
    free: Vec<Entity>,
}

/// Holds an id's place during a load.
struct Placeholder;

impl<C: SavedComponent> WorldSave<C> {
    /// Copies `world`. If you reserve entities, call `World::flush` first, as a
    /// [`HecsStepper`](super::HecsStepper) does after each tick.
    ///
    /// hecs remembers each combination of components that has ever existed, and queries run in
    /// the order in which those first appeared. A save can only rebuild the ones that it can name,
    /// so `C` must list every component that the world has ever held.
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
    /// If any entity has ever had a component that `C` does not list, has one that it lists as
    /// transient, or is seen to be only reserved.
    pub fn capture_exact(world: &World) -> Result<Self, Error> {
        let (mut archetypes, mut was_unlisted) = (Vec::new(), false);
        // A query walks the archetypes in the same order.
        let mut all = world.query::<Entity>();
        let mut entities = all.iter();
        for archetype in world.archetypes() {
            let first_id = archetype.ids().first().copied();
            let Some(kinds) = Table::<C>::kinds_of(archetype) else {
                first_id.map_or(Ok(()), |entity_id| Err(Error::ComponentUnlisted { entity_id }))?;
                was_unlisted |= !archetype.has::<Placeholder>();
                continue;
            };
            let transient = kinds.iter().find_map(|kind| kind.checked_sub(C::SAVED.len()));
            if let Some((index, entity_id)) = transient.zip(first_id) {
                return Err(Error::ComponentTransient {
                    entity_id,
                    component: C::TRANSIENT[index].0,
                });
            }
            let entities = entities.by_ref().take(archetype.ids().len()).collect();
            archetypes.push(Table { kinds, entities, columns: C::copy(archetype) });
        }
        let save = Self { archetypes, free: world.freelist().collect() };
        // hecs does not list reserved ids, but most leave a gap or are the next new one.
        let next_new = Entity::from_bits(1 << 32 | save.id_count() as u64);
        if !save.has_each_id_once() || next_new.is_some_and(|entity| world.contains(entity)) {
            return Err(Error::EntitiesReserved);
        }
        if was_unlisted { Err(Error::ComponentOnceUnlisted) } else { Ok(save) }
    }

    /// The world that was copied.
    pub fn into_world(self) -> World {
        let mut world = World::new();
        // hecs searches its free ids for each `spawn_at`, so take every id first.
        let placeholders: Vec<_> =
            world.spawn_batch((0..self.id_count()).map(|_| (Placeholder,))).collect();
        for free in &self.free {
            world.despawn(placeholders[free.id() as usize]).expect("each id is listed once");
        }
        world.set_freelist(&[]);
        self.archetypes.into_iter().for_each(|table| table.spawn_in(&mut world));
        world.set_freelist(&self.free);
        world
    }

    /// Both live and free.
    fn id_count(&self) -> usize {
        self.archetypes.iter().map(|table| table.entities.len()).sum::<usize>() + self.free.len()
    }

    /// Every id in hecs is live or free. This also bounds what a load allocates by the save's size.
    fn has_each_id_once(&self) -> bool {
        let mut is_seen = vec![false; self.id_count()];
        let mut lists = self.archetypes.iter().map(|table| &table.entities).chain([&self.free]);
        let mut is_new = |entity: &Entity| {
            is_seen
                .get_mut(entity.id() as usize)
                .is_some_and(|is_seen| !core::mem::replace(is_seen, true))
        };
        lists.all(|list| list.iter().all(&mut is_new))
    }
}

impl<C: SavedComponent> Clone for WorldSave<C> {
    fn clone(&self) -> Self {
        Self { archetypes: self.archetypes.clone(), free: self.free.clone() }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{SavedComponent, WorldSave};
    use crate::sim::format::{Version, require};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "WorldSave")]
    struct Saved<Tables, Entities> {
        version: Version<1>,
        archetypes: Tables,
        free: Entities,
    }

    impl<C: SavedComponent + Serialize> Serialize for WorldSave<C> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved { version: Version, archetypes: &self.archetypes, free: &self.free }
                .serialize(serializer)
        }
    }

    impl<'de, C: SavedComponent + Deserialize<'de>> Deserialize<'de> for WorldSave<C> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { archetypes, free, .. } = Saved::deserialize(deserializer)?;
            let save = Self { archetypes, free };
            require(save.has_each_id_once(), "an entity id is missing or listed twice")
                .map_err(de::Error::custom)?;
            Ok(save)
        }
    }
}
