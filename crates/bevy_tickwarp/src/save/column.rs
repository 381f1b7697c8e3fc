//! The values of one registered type, whatever it is.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::LoadError;
use super::rows::{Row, Rows};

/// How one type gets out of a world and back in. A resource or a state has at most row 0.
#[expect(unused_variables, reason = "each kind needs only some of these")]
pub(super) trait Kind: Send + Sync + 'static {
    type Value: Serialize + DeserializeOwned + Send + Sync;

    /// In order of row.
    fn capture(world: &World, rows: &Rows) -> Vec<(Row, Self::Value)>;

    /// Says whether that has changed anything.
    fn restore(values: &[(Row, Self::Value)], world: &mut World, rows: &Rows) -> bool;

    /// The component that it inserts, whose observers decide its turn.
    fn component(world: &World) -> Option<ComponentId> {
        None
    }

    /// Appends what a new `entity` has of it.
    fn write_at_birth(world: &World, entity: EntityRef<'_>, bytes: &mut Vec<u8>) {}

    /// Takes from `entity` any relationship with another saved one.
    fn unlink(world: &mut World, entity: Entity) {}

    /// Ends the relationships of `rows` with the saved entities that are not among them.
    fn unlink_from_others(world: &mut World, rows: &Rows) {}

    /// For a state: how it differs from `values`, and the asking for that change.
    fn change(values: &[(Row, Self::Value)], world: &World) -> Option<StateChange> {
        None
    }
}

pub(super) struct StateChange {
    pub events: ComponentId,
    /// Whether the state is to appear or to vanish, which only its source can bring about.
    pub needs_its_source: bool,
    pub ask: Box<dyn FnOnce(&mut World)>,
}

/// A [`Kind`] with its type erased.
pub(super) trait AnyKind: Send + Sync {
    fn capture(&self, world: &World, rows: &Rows) -> Box<dyn Column>;
    fn decode(&self, bytes: &[u8], row_count: usize) -> postcard::Result<Box<dyn Column>>;
    fn component(&self, world: &World) -> Option<ComponentId>;
    fn write_at_birth(&self, world: &World, entity: EntityRef<'_>, bytes: &mut Vec<u8>);
    fn unlink(&self, world: &mut World, entity: Entity);
    fn unlink_from_others(&self, world: &mut World, rows: &Rows);
}

pub(super) trait Column: Send + Sync {
    fn encode(&self) -> Vec<u8>;
    fn restore(&self, world: &mut World, rows: &Rows) -> bool;
    fn change(&self, world: &World) -> Option<StateChange>;
}

pub(super) struct Erased<K>(pub PhantomData<K>);

struct Values<K: Kind>(Vec<(Row, K::Value)>);

impl<K: Kind> AnyKind for Erased<K> {
    fn capture(&self, world: &World, rows: &Rows) -> Box<dyn Column> {
        Box::new(Values::<K>(K::capture(world, rows)))
    }

    fn decode(&self, bytes: &[u8], row_count: usize) -> postcard::Result<Box<dyn Column>> {
        let values = decode(bytes)?;
        match values.last() {
            Some((row, _)) if *row as usize >= row_count.max(1) => {
                Err(postcard::Error::DeserializeBadEncoding)
            }
            _ => Ok(Box::new(Values::<K>(values))),
        }
    }

    fn component(&self, world: &World) -> Option<ComponentId> {
        K::component(world)
    }

    fn write_at_birth(&self, world: &World, entity: EntityRef<'_>, bytes: &mut Vec<u8>) {
        K::write_at_birth(world, entity, bytes);
    }

    fn unlink(&self, world: &mut World, entity: Entity) {
        K::unlink(world, entity);
    }

    fn unlink_from_others(&self, world: &mut World, rows: &Rows) {
        K::unlink_from_others(world, rows);
    }
}

impl<K: Kind> Column for Values<K> {
    fn encode(&self) -> Vec<u8> {
        encode(&self.0)
    }

    fn restore(&self, world: &mut World, rows: &Rows) -> bool {
        K::restore(&self.0, world, rows)
    }

    fn change(&self, world: &World) -> Option<StateChange> {
        K::change(&self.0, world)
    }
}

/// Appends `value` in postcard.
pub(super) fn put<T: Serialize + ?Sized>(bytes: &mut Vec<u8>, value: &T) {
    let written = postcard::to_extend(value, std::mem::take(bytes));
    *bytes = written.unwrap_or_else(|error| {
        panic!("`{}` cannot be saved in postcard: {error}", type_name::<T>())
    });
}

/// Each value comes after the count of the rows that were passed over.
pub(super) fn encode<T: Serialize>(values: &[(Row, T)]) -> Vec<u8> {
    let (mut bytes, mut next) =
        (Vec::with_capacity(values.len() * (size_of::<T>().min(64) + 1)), 0);
    for (row, value) in values {
        put(&mut bytes, &(row - next, value));
        next = row + 1;
    }
    bytes
}

pub(super) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> postcard::Result<Vec<(Row, T)>> {
    let (mut values, mut next) = (Vec::new(), 0_u32);
    while !bytes.is_empty() {
        let ((gap, value), rest): ((Row, T), _) = postcard::take_from_bytes(bytes)?;
        next = next
            .checked_add(gap)
            .and_then(|row| row.checked_add(1))
            .ok_or(postcard::Error::DeserializeBadVarint)?;
        values.push((next - 1, value));
        bytes = rest;
    }
    Ok(values)
}

pub(super) fn unreadable(name: &str) -> impl FnOnce(postcard::Error) -> LoadError {
    move |cause| LoadError::Unreadable { name: name.into(), cause }
}

/// Compares values by their bytes, since a saved type need not be `PartialEq`.
#[derive(Default)]
pub(super) struct Scales([Vec<u8>; 2]);

impl Scales {
    pub fn differ<T: Serialize>(&mut self, left: &T, right: &T) -> bool {
        for (bytes, value) in self.0.iter_mut().zip([left, right]) {
            bytes.clear();
            put(bytes, value);
        }
        self.0[0] != self.0[1]
    }
}
