use std::mem;

use bevy_ecs::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::file::{self, Header, Table};
use super::load::load;
use super::restore::{check, restore};
use super::snapshot::Snapshot;
use super::{LoadError, OldSave, Registry};
use crate::TickwarpWorldExt;
use crate::clock::Clock;
use crate::follow::follow;
use crate::now::Now;
use crate::parts::Parts;
use crate::past::Errands;
use crate::states::Gate;

/// Saves of what is [registered](crate::SaveAppExt). It needs the `serde` feature.
///
/// # Panics
/// `save_game` and `load_game` panic in a fixed system.
pub trait SaveWorldExt: TickwarpWorldExt {
    /// The game as bytes, with its tick, a version and a checksum.
    fn save_game(&mut self) -> Vec<u8>;

    /// Plays on from a save. In a change of state, it takes effect later in the frame.
    ///
    /// It restores in place. An entity that is in both the world and the save keeps its id and its
    /// other components. One that is missing is spawned, and gets its looks from required components
    /// or observers. Whatever observers do to saved state meanwhile is undone. Components are
    /// inserted one at a time, the observed ones last. So an observer finds all that nobody observes,
    /// and one of `Saved` finds all, unless a component requires `Saved`.
    ///
    /// An entity that the load's own `OnExit` or `OnEnter` despawns is spawned again, with a new id.
    ///
    /// It drops the inputs and the ticks' delayed commands that wait, and starts the timeline anew.
    /// Pause and speed stay. After a load before the app's first update, what the startup schedules
    /// do to saved state is undone.
    ///
    /// # Errors
    /// If the save is foreign, damaged, newer or of another tick rate, or has other types than are
    /// registered. Nothing has changed then.
    fn load_game(&mut self, bytes: &[u8]) -> Result<(), LoadError>;

    /// A hash of what is saved. It is the same in two apps whose entity ids differ.
    fn digest(&mut self) -> u64;
}

impl SaveWorldExt for World {
    fn save_game(&mut self) -> Vec<u8> {
        if !self.resource::<Clock>().is_lent() {
            // The world may have yet to hear of another rate.
            follow(self);
        }
        file::write(Header::of(self), &Table::of(Snapshot::of(self)))
    }

    fn load_game(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        let (header, mut table) = file::read(bytes)?;
        let registry = self.resource::<Registry>();
        let mut old = OldSave(mem::take(&mut table.columns));
        registry
            .upgrades
            .get(header.upgrades as usize..)
            .ok_or(LoadError::Newer)?
            .iter()
            .try_for_each(|upgrade| upgrade(&mut old))?;
        table.columns = old.0;
        let snapshot = table.into_snapshot(registry.entries.clone())?;

        if !self.resource::<Clock>().is_lent() {
            follow(self);
        }
        (**self.resource::<Clock>()).clone().load(&header.clock)?;
        if self.resource::<Now>().detour.is_some() && !Gate::is_in_a_transition(self) {
            // It is the `load` of a timeline, which moves the clock by itself.
            return check(self, &snapshot).and_then(|()| restore(self, snapshot));
        }
        Parts::uses(self).saves = true;
        Errands::now_or_later(self, move |world| load(world, header, snapshot))
    }

    fn digest(&mut self) -> u64 {
        Table::of(Snapshot::of(self)).digest()
    }
}

pub(super) fn save_keyframe(world: &mut World) -> Vec<u8> {
    Table::of(Snapshot::of(world)).write(Vec::new())
}

pub(crate) fn load_keyframe(world: &mut World, bytes: &[u8]) -> Result<(), LoadError> {
    let snapshot =
        Table::read(bytes)?.into_snapshot(world.resource::<Registry>().entries.clone())?;
    check(world, &snapshot)?;
    restore(world, snapshot)
}

/// By each type's full name, so that a check can say which one differs.
pub(crate) fn digests_by_type(world: &mut World) -> Vec<(&'static str, u64)> {
    let Snapshot { entries, columns, .. } = Snapshot::of(world);
    entries
        .iter()
        .zip(columns)
        .map(|(entry, column)| (entry.full_name, xxh3_64(&column.encode())))
        .collect()
}
