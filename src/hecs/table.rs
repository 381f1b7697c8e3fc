//! One archetype of a saved world.

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use ::hecs::{Archetype, ColumnBatchType, Entity, TypeInfo, World};

use super::SavedComponent;

/// Components lie in columns, so each takes its own size and not that of the largest.
pub(super) struct Table<C: SavedComponent> {
    /// In ascending order. Those past the saved ones are transient, and then there is no entity.
    pub kinds: Vec<usize>,
    pub entities: Vec<Entity>,
    pub columns: C::Columns,
}

/// The saved types and then the transient ones, by kind.
pub(super) fn listed<C: SavedComponent>() -> impl Iterator<Item = (&'static str, TypeInfo)> {
    C::SAVED.iter().chain(C::TRANSIENT).map(|(name, info)| (*name, info()))
}

impl<C: SavedComponent> Table<C> {
    /// `None` if the archetype has a component that is not listed.
    pub fn kinds_of(archetype: &Archetype) -> Option<Vec<usize>> {
        let is_listed = |id| listed::<C>().any(|(_, info)| info.id() == id);
        let kinds =
            listed::<C>().enumerate().filter(|(_, (_, info))| archetype.has_dynamic(info.id()));
        archetype.component_types().all(is_listed).then(|| kinds.map(|(kind, _)| kind).collect())
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &'static str> {
        self.kinds.iter().map(|kind| listed::<C>().nth(*kind).expect("it is listed").0)
    }

    pub fn spawn_in(self, world: &mut World) {
        let mut layout = ColumnBatchType::new();
        for (_, (_, info)) in
            listed::<C>().enumerate().filter(|(kind, _)| self.kinds.contains(kind))
        {
            layout.add_dynamic(info);
        }
        let batch = layout.into_batch(self.entities.len() as u32);
        C::move_into(self.columns, &batch);
        world.spawn_column_batch_at(&self.entities, batch.build().expect("each column is full"));
    }

    /// The kind and row of each component, entity by entity.
    fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.entities.len()).flat_map(|row| self.kinds.iter().map(move |kind| (*kind, row)))
    }
}

impl<C: SavedComponent> Clone for Table<C> {
    fn clone(&self) -> Self {
        Self {
            kinds: self.kinds.clone(),
            entities: self.entities.clone(),
            columns: self.columns.clone(),
        }
    }
}

impl<C: SavedComponent + PartialEq> PartialEq for Table<C> {
    fn eq(&self, other: &Self) -> bool {
        let is_equal = |(kind, row)| {
            C::visit(&self.columns, kind, row, |own| {
                C::visit(&other.columns, kind, row, |theirs| own == theirs)
            })
        };
        (&self.kinds, &self.entities) == (&other.kinds, &other.entities)
            && self.cells().all(is_equal)
    }
}

impl<C: SavedComponent + Eq> Eq for Table<C> {}

/// Users' digests hash saves, so it hashes as its saved form would.
impl<C: SavedComponent + Hash> Hash for Table<C> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.names().collect::<Vec<_>>(), self.entities.len()).hash(hasher);
        for (row, entity) in self.entities.iter().enumerate() {
            (entity, self.kinds.len()).hash(hasher);
            for kind in &self.kinds {
                C::visit(&self.columns, *kind, row, |component| component.hash(hasher));
            }
        }
    }
}

impl<C: SavedComponent + fmt::Debug> fmt::Debug for Table<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for (kind, row) in self.cells() {
            C::visit(&self.columns, kind, row, |component| {
                map.entry(&self.entities[row], component)
            });
        }
        map.finish()
    }
}

/// It is saved by rows: each entity with the list of its components.
#[cfg(feature = "serde")]
mod saved {
    use alloc::string::String;
    use alloc::vec::Vec;
    use core::fmt;

    use serde::de::{self, SeqAccess, Visitor};
    use serde::ser::SerializeSeq;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Entity, SavedComponent, Table, listed};
    use crate::sim::format::require;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Table")]
    struct Saved<Name, Rows> {
        kinds: Vec<Name>,
        entities: Rows,
    }

    struct Rows<T>(T);
    struct Row<'a, C: SavedComponent>(&'a Table<C>, usize);

    impl<C: SavedComponent + Serialize> Serialize for Table<C> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved { kinds: self.names().collect(), entities: Rows(self) }.serialize(serializer)
        }
    }

    impl<C: SavedComponent + Serialize> Serialize for Rows<&Table<C>> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let rows = self.0.entities.iter().enumerate();
            serializer.collect_seq(rows.map(|(row, entity)| (entity, Row(self.0, row))))
        }
    }

    impl<C: SavedComponent + Serialize> Serialize for Row<'_, C> {
        #[inline]
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self(Table { kinds, columns, .. }, row) = self;
            let mut list = serializer.serialize_seq(Some(kinds.len()))?;
            for kind in kinds {
                C::visit(columns, *kind, *row, |component| list.serialize_element(component))?;
            }
            list.end()
        }
    }

    impl<'de, C: SavedComponent + Deserialize<'de>> Deserialize<'de> for Table<C> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { kinds: names, entities: Rows(table) } =
                Saved::<String, Rows<Self>>::deserialize(deserializer)?;
            let kind_of = |name: &String| {
                listed::<C>().position(|(own, _)| own == name).ok_or_else(|| {
                    de::Error::custom(format_args!("the save has an unknown component, `{name}`"))
                })
            };
            let mut kinds = names.iter().map(kind_of).collect::<Result<Vec<_>, _>>()?;
            kinds.sort_unstable();
            let fits = table.entities.is_empty() || table.kinds == kinds;
            require(fits && kinds.is_sorted_by(|a, b| a < b), MISFIT).map_err(de::Error::custom)?;
            Ok(Self { kinds, ..table })
        }
    }

    const MISFIT: &str = "an entity does not have exactly the components that its archetype lists";

    impl<'de, C: SavedComponent + Deserialize<'de>> Deserialize<'de> for Rows<Table<C>> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let (kinds, entities, columns) = Default::default();
            deserializer.deserialize_seq(Self(Table { kinds, entities, columns }))
        }
    }

    impl<'de, C: SavedComponent + Deserialize<'de>> Visitor<'de> for Rows<Table<C>> {
        type Value = Self;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of entities")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
            let (table, mut kinds) = (&mut self.0, Vec::new());
            while let Some((entity, components)) = rows.next_element::<(Entity, Vec<C>)>()? {
                kinds.clear();
                kinds.extend(
                    components.into_iter().map(|component| component.push(&mut table.columns)),
                );
                kinds.sort_unstable();
                if table.entities.is_empty() {
                    table.kinds.clone_from(&kinds);
                }
                require(table.kinds == kinds, MISFIT).map_err(de::Error::custom)?;
                table.entities.push(entity);
            }
            Ok(self)
        }
    }
}
