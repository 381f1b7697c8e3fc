//! Making the world match a snapshot, in place.

use std::sync::Arc;

use bevy_ecs::lifecycle::{ADD, INSERT};
use bevy_ecs::prelude::*;
use bevy_state::state::{StateTransition, StateTransitionSystems};

use super::parking::{park, unpark};
use super::registry::Entry;
use super::rows::Rows;
use super::saved::{Birth, Roster};
use super::snapshot::{Member, Snapshot, members};
use super::{LoadError, Saved};
use crate::states::{GameStates, Gate};

/// A pass can set off observers, whose changes the next pass undoes.
const MOST_PASSES: usize = 6;

/// The snapshot that a change of state is part of.
#[derive(Resource)]
struct Loading(Arc<Snapshot>);

/// An `OnExit` sees the old game, and an `OnEnter` the loaded one.
pub(super) fn add_the_middle_of_a_transition(world: &mut World) {
    let load = |world: &mut World| {
        world.remove_resource::<Loading>().into_iter().for_each(|loading| write(world, &loading.0))
    };
    let load = load
        .run_if(resource_exists::<Loading>)
        .after(StateTransitionSystems::ExitSchedules)
        .before(StateTransitionSystems::TransitionSchedules);
    world.resource_mut::<Schedules>().add_systems(StateTransition, load);
}

/// Finds what would stop a load, before that has changed anything.
pub(super) fn check(world: &mut World, snapshot: &Snapshot) -> Result<(), LoadError> {
    let changes = snapshot
        .entries
        .iter()
        .zip(&snapshot.columns)
        .filter_map(|(entry, column)| Some((entry, column.change(world)?)));
    let (of_sources, of_others): (Vec<_>, Vec<_>) =
        changes.partition(|(_, change)| change.needs_its_source);
    if of_sources.is_empty() {
        return Ok(());
    }
    let following = Gate::with_their_dependents(
        world,
        of_others.iter().map(|(_, change)| change.events).collect(),
    );
    match of_sources.iter().find(|(_, change)| !following.contains(&change.events)) {
        Some((entry, _)) => Err(LoadError::StateWithoutItsSource { name: entry.name.clone() }),
        None => Ok(()),
    }
}

pub(super) fn restore(world: &mut World, snapshot: Snapshot) -> Result<(), LoadError> {
    let snapshot = Arc::new(snapshot);
    let changes: Vec<_> =
        snapshot.columns.iter().filter_map(|column| column.change(world)).collect();
    if !changes.is_empty() {
        if world.resource::<Roster>().seek.is_some() {
            // An `OnExit` could otherwise despawn what the seek comes back to.
            match_entities(world, &snapshot, Extent::Park);
        }
        changes.into_iter().for_each(|change| (change.ask)(world));
        world.insert_resource(Loading(snapshot.clone()));
        Gate::run(world, world.resource::<GameStates>().saved_events());
    }
    write(world, &snapshot);
    match snapshot
        .entries
        .iter()
        .zip(&snapshot.columns)
        .find(|(_, column)| column.change(world).is_some())
    {
        Some((entry, _)) => Err(LoadError::StateWithoutItsSource { name: entry.name.clone() }),
        None => Ok(()),
    }
}

/// Parked entities take over from their stand-ins, and those that have none go.
pub(crate) fn end_a_seek(world: &mut World) {
    let stand_ins = world.resource_mut::<Roster>().seek.take().unwrap_or_default();
    if members(world).iter().any(|member| member.is_parked) {
        let snapshot = Snapshot::of(world);
        write(world, &snapshot);
    }
    for entity in stand_ins {
        world
            .get_mut::<Birth>(entity)
            .into_iter()
            .for_each(|mut birth| birth.is_a_stand_in = false);
    }
}

fn write(world: &mut World, snapshot: &Snapshot) {
    let is_observed = |id| {
        [ADD, INSERT]
            .into_iter()
            .filter_map(|event| world.observers().try_get_observers(event))
            .any(|all| all.component_observers().contains_key(&id))
    };
    // Bevy can insert several components at once only if their types are known together. So those that are
    // observed come last, and find the others there. The order of children needs the children.
    let mut columns: Vec<_> = snapshot.entries.iter().zip(&snapshot.columns).collect();
    columns.sort_by_cached_key(|(entry, _)| {
        (entry.name == "Children", entry.kind.component(world).is_some_and(is_observed))
    });

    // `Saved` comes before the observed ones, or last if it is observed itself.
    let is_plain = |(entry, _): &&(&Entry, _)| {
        entry.name != "Children" && !entry.kind.component(world).is_some_and(is_observed)
    };
    let marks_last = world.component_id::<Saved>().is_some_and(is_observed);
    let (before, after) = columns.split_at(if marks_last {
        columns.len()
    } else {
        columns.iter().take_while(is_plain).count()
    });

    for _ in 0..MOST_PASSES {
        world.resource_mut::<Roster>().last = snapshot.last_number;
        let (rows, spawned, mut has_changed) = match_entities(world, snapshot, Extent::All);
        before.iter().for_each(|(_, column)| has_changed |= column.restore(world, &rows));
        // One may be gone, or have it already as a required component.
        _ = world
            .try_insert_batch_if_new(spawned.into_iter().map(|entity| (entity, Saved::default())));
        after.iter().for_each(|(_, column)| has_changed |= column.restore(world, &rows));
        world.flush();
        if !has_changed {
            return;
        }
    }
    log::error!(
        "a load has not come to rest, since an observer or a hook keeps changing the saved state back"
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Park,
    All,
}

/// Gives the world an entity for each row, and takes its others away. It also gives those that it
/// has spawned, and says whether it did anything.
fn match_entities(
    world: &mut World,
    snapshot: &Snapshot,
    extent: Extent,
) -> (Rows, Vec<Entity>, bool) {
    let mut members = members(world).into_iter().peekable();
    let (mut found, mut others) = (Vec::with_capacity(snapshot.identities.len()), Vec::new());
    for identity in &snapshot.identities {
        others.extend(std::iter::from_fn(|| members.next_if(|member| member.identity < *identity)));
        found.push(members.next_if(|member| member.identity == *identity));
    }
    others.extend(members);

    let is_in_a_seek = world.resource::<Roster>().seek.is_some();
    others.retain(|other| !(is_in_a_seek && other.is_parked));
    if extent == Extent::All && !others.is_empty() {
        // A relationship may despawn what is linked to one that goes.
        let staying =
            Rows::new(world, found.iter().flatten().map(|member| member.entity).collect());
        snapshot.entries.iter().for_each(|entry| entry.kind.unlink_from_others(world, &staying));
    }
    for other in &others {
        if is_in_a_seek && !other.is_a_stand_in {
            park(world, other.entity, &snapshot.entries);
        } else if extent == Extent::All {
            despawn_alone(world, other);
        }
    }
    if extent == Extent::Park {
        return (Rows::new(world, Vec::new()), Vec::new(), false);
    }

    let missing = snapshot.identities.iter().zip(&found).filter(|(_, member)| member.is_none());
    let births: Vec<_> = missing
        .map(|(identity, _)| Birth { identity: *identity, is_a_stand_in: is_in_a_seek })
        .collect();
    let spawned: Vec<_> = world.spawn_batch(births).collect();
    world.resource_mut::<Roster>().seek.iter_mut().for_each(|stand_ins| stand_ins.extend(&spawned));
    let (mut new, mut stale) = (spawned.iter().copied(), Vec::new());
    for (row, parked) in (0..)
        .zip(&found)
        .filter_map(|(row, member)| Some((row, member.as_ref().filter(|member| member.is_parked)?)))
    {
        unpark(world, parked.entity);
        stale.push(row);
    }
    let entities = found
        .iter()
        .filter_map(|member| member.as_ref().map(|member| member.entity).or_else(|| new.next()));
    let has_changed = !(others.is_empty() && spawned.is_empty() && stale.is_empty());
    let mut rows = Rows::new(world, entities.collect());
    rows.stale = stale;
    (rows, spawned, has_changed)
}

/// The saved entities below it are matched for themselves.
fn despawn_alone(world: &mut World, &Member { entity, is_parked, .. }: &Member) {
    let mut left = vec![entity];
    while let Some(parent) = left.pop() {
        for child in world.get::<Children>(parent).map_or(Vec::new(), |children| children.to_vec())
        {
            match world.get::<Saved>(child) {
                Some(_) => _ = world.entity_mut(child).remove::<ChildOf>(),
                None => left.push(child),
            }
        }
    }
    if is_parked {
        // So that its observers can query it.
        unpark(world, entity);
    }
    _ = world.try_despawn(entity);
}
