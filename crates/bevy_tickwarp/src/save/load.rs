//! Putting a saved game in the place of the running one.

use bevy_ecs::prelude::*;
use tickwarp::Tick;

use super::LoadError;
use super::file::Header;
use super::restore::{check, restore};
use super::snapshot::Snapshot;
use crate::clock::Clock;
use crate::follow::Followed;
use crate::now::{Detour, Phase};
use crate::parts::{Change, Parts};
use crate::past::{Delayed, Timeline, detour};

/// A game that is loaded before the app's first update. The startup schedules add a new game to it,
/// so it is put back after them. The resource is gone from then on.
#[derive(Resource, Default)]
pub(crate) struct EarlyLoad {
    is_made: bool,
    game: Option<(Header, Snapshot)>,
}

impl EarlyLoad {
    pub fn set_aside(world: &mut World) {
        if world.resource::<Self>().is_made {
            world.resource_mut::<Self>().game = Some((Header::of(world), Snapshot::of(world)));
        }
    }

    pub fn put_back(world: &mut World) {
        if let Some(Self { game: Some((header, snapshot)), .. }) = world.remove_resource() {
            put_in_place(world, header, snapshot).unwrap_or_else(|error| {
                log::error!("the game that was loaded before the app started is not kept: {error}")
            });
        }
    }
}

pub(super) fn load(world: &mut World, header: Header, snapshot: Snapshot) -> Result<(), LoadError> {
    put_in_place(world, header, snapshot)?;
    Parts::each(world, |part, world| part.drop_waiting_input(world));
    if let Some(mut early) = world.get_resource_mut() {
        // One that a startup system makes takes the place of the game that was set aside.
        *early = EarlyLoad { is_made: true, game: None };
    }
    Ok(())
}

fn put_in_place(world: &mut World, header: Header, snapshot: Snapshot) -> Result<(), LoadError> {
    check(world, &snapshot)?;
    let outcome = detour::take(world, Detour::Travel, |world, clock| {
        clock.load(&header.clock)?;
        if header.is_open {
            clock.open_tick(|_| {});
        }
        let outcome = Clock::between_ticks(world, Phase::OutsideTicks, clock.time(), |world| {
            restore(world, snapshot)
        });
        Delayed::drop_from(world, Tick::ZERO);
        Parts::tell(world, Change::Load);
        outcome
    });
    world.resource_mut::<Followed>().has_moved = true;
    Timeline::follow(world);
    outcome
}
