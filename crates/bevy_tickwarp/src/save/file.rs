//! The bytes of a saved game: `tickbevy`, then in postcard the version, a [`Header`] and a
//! [`Table`], and then the xxh3 of all that, little-endian.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use tickwarp::{ClockSave, Tick};
use xxhash_rust::xxh3::xxh3_64;

use super::LoadError;
use super::column::{put, unreadable};
use super::registry::{Entry, Registry};
use super::saved::Identity;
use super::snapshot::Snapshot;
use crate::clock::Clock;
use crate::now::{Now, Phase};

const MAGIC: &[u8; 8] = b"tickbevy";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Header {
    /// How many upgrades the game had registered.
    pub upgrades: u32,
    pub clock: ClockSave,
    /// Whether handlers have already run for its tick.
    pub is_open: bool,
}

impl Header {
    pub fn of(world: &World) -> Self {
        let (clock, upgrades) =
            (world.resource::<Clock>(), world.resource::<Registry>().upgrades.len() as u32);
        match world.resource::<Now>().phase {
            // The resource is a copy from before the handler ran.
            Phase::EarlyTransition(clock) => Self { upgrades, clock, is_open: true },
            _ => Self { upgrades, clock: clock.save(), is_open: clock.has_an_open_tick() },
        }
    }
}

/// A snapshot whose columns are bytes, by name.
pub(super) struct Table {
    last_number: u64,
    identities: Vec<Identity>,
    pub columns: BTreeMap<String, Vec<u8>>,
}

impl Table {
    pub fn of(Snapshot { last_number, identities, entries, columns }: Snapshot) -> Self {
        let columns = entries
            .iter()
            .zip(columns)
            .map(|(entry, column)| (entry.name.clone(), column.encode()));
        Self { last_number, identities, columns: columns.collect() }
    }

    pub fn into_snapshot(mut self, entries: Arc<Vec<Entry>>) -> Result<Snapshot, LoadError> {
        if let Some(name) =
            self.columns.keys().find(|name| entries.iter().all(|entry| entry.name != **name))
        {
            return Err(LoadError::UnknownType { name: name.clone() });
        }
        let decode = |Entry { name, kind, .. }: &Entry| {
            let bytes = self
                .columns
                .remove(name)
                .ok_or_else(|| LoadError::MissingType { name: name.clone() })?;
            kind.decode(&bytes, self.identities.len()).map_err(unreadable(name))
        };
        let columns = entries.iter().map(decode).collect::<Result<_, _>>()?;
        Ok(Snapshot {
            last_number: self.last_number,
            identities: self.identities,
            entries,
            columns,
        })
    }

    /// The births are left out, since they are no state that a tick can read.
    pub fn digest(&self) -> u64 {
        let mut bytes = Vec::new();
        put(&mut bytes, &self.last_number);
        self.identities.iter().for_each(|identity| put(&mut bytes, &identity.number));
        self.columns.values().for_each(|column| bytes.extend(xxh3_64(column).to_le_bytes()));
        xxh3_64(&bytes)
    }

    pub fn write(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.reserve(
            8 * self.identities.len()
                + self
                    .columns
                    .iter()
                    .map(|(name, column)| name.len() + column.len() + 8)
                    .sum::<usize>()
                + 40,
        );
        put(&mut bytes, &(self.last_number, self.identities.len()));
        let mut before = 0;
        for Identity { number, tick, components } in &self.identities {
            put(&mut bytes, &(number - before, tick, components.to_le_bytes()));
            before = *number;
        }
        for (name, column) in &self.columns {
            put(&mut bytes, &(name, column.len()));
            bytes.extend_from_slice(column);
        }
        bytes
    }

    pub fn read(mut bytes: &[u8]) -> Result<Self, LoadError> {
        let (last_number, count): (u64, u64) = take(&mut bytes)?;
        let (mut table, mut number) =
            (Self { last_number, identities: Vec::new(), columns: BTreeMap::new() }, 0_u64);
        for _ in 0..count {
            let (gap, tick, components): (u64, Tick, _) = take(&mut bytes)?;
            number = number
                .checked_add(gap)
                .filter(|number| gap > 0 && *number <= last_number)
                .ok_or(LoadError::Damaged)?;
            table.identities.push(Identity {
                number,
                tick,
                components: u32::from_le_bytes(components),
            });
        }
        while !bytes.is_empty() {
            let (name, column): (String, &[u8]) = take(&mut bytes)?;
            table.columns.insert(name, column.into());
        }
        // Numbers must not run out in play.
        if last_number < 1 << 62 { Ok(table) } else { Err(LoadError::Damaged) }
    }
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Result<T, LoadError> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).map_err(|_| LoadError::Damaged)?;
    Ok(value)
}

pub(super) fn write(header: Header, table: &Table) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    put(&mut bytes, &(VERSION, header));
    let mut bytes = table.write(bytes);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

pub(super) fn read(file: &[u8]) -> Result<(Header, Table), LoadError> {
    if !file.starts_with(MAGIC) {
        return Err(LoadError::NotASave);
    }
    let body = file.split_last_chunk().filter(|(body, sum)| **sum == xxh3_64(body).to_le_bytes());
    let mut bytes =
        body.and_then(|(body, _)| body.strip_prefix(MAGIC)).ok_or(LoadError::Damaged)?;
    match take(&mut bytes)? {
        VERSION => Ok((take(&mut bytes)?, Table::read(bytes)?)),
        0 => Err(LoadError::Damaged),
        _ => Err(LoadError::Newer),
    }
}
