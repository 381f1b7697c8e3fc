//! Timers, and the things that they bring and take away.

use glam::DVec2;
use hecs::{DynamicBundle, Entity, World};
use tickwarp::{Interpolated, SimTime, Step, Ticks, TimeScale};

use super::components::{Enemy, Expiry, Pickup, Position, Velocity};
use super::state::{Event, State};
use super::{REACH, millis, place_of, within};

const PICKUP_RANGE: f64 = 1.5;
const SLOW_MOTION: f64 = 0.3;

pub fn run_timers(world: &mut World, state: &mut State, step: &mut Step) {
    let now = step.now();
    while let Some((_, event)) = state.plain_timers.pop_due(now.tick()) {
        apply(world, state, now, event);
    }
    while let Some((_, event)) = state.world_timers.pop_due(state.time.dilated(now).tick()) {
        apply(world, state, now, event);
    }
}

fn apply(world: &mut World, state: &mut State, now: SimTime, event: Event) {
    let mut drop_pickup = |pickup: Pickup, lifetime| {
        let at = state.dice.point(REACH * 0.8);
        spawn_for(world, state, now, lifetime, at, (pickup,));
    };
    match event {
        Event::DropArtifact => drop_pickup(Pickup::Artifact, millis(3_000)),
        Event::DropSlowMotion => drop_pickup(Pickup::SlowMotion, millis(10_000)),
        Event::Wave => {
            state.tally.waves += 1;
            for _ in 0..4 + state.dice.roll(6) {
                let at = state.dice.point(1.0).normalize_or(DVec2::X) * REACH;
                world.spawn((
                    Position(Interpolated::new(at)),
                    Velocity(DVec2::ZERO),
                    Enemy { health: 3.0 },
                ));
            }
        }
        Event::Expire(entity) => {
            state.tally.expired += u64::from(world.satisfies::<&Pickup>(entity));
            despawn(world, state, entity);
        }
        Event::EndSlowMotion => state.time.set_dilation(now, TimeScale::REAL_TIME),
    }
}

pub fn pickups_in_reach(world: &World, state: &State, now: SimTime) -> Vec<Entity> {
    within::<&Pickup>(world, place_of(world, state.player, now), PICKUP_RANGE, now)
}

pub fn collect_pickups(world: &mut World, state: &mut State, step: &mut Step) {
    for entity in pickups_in_reach(world, state, step.now()) {
        let pickup = *world.get::<&Pickup>(entity).expect("it was found as a pickup");
        despawn(world, state, entity);
        match pickup {
            Pickup::Crate(id) => {
                state.tally.crates += 1;
                state.tally.last_crate = Some(id);
            }
            Pickup::Artifact => state.tally.artifacts += 1,
            // From the next tick, because this one has already moved things.
            Pickup::SlowMotion => start_slow_motion(state, step.now() + Ticks::ONE),
        }
    }
}

fn start_slow_motion(state: &mut State, from: SimTime) {
    state.tally.slow_motions += 1;
    state.time.set_dilation(from, TimeScale::of(SLOW_MOTION));
    let end = state.plain_timers.schedule_at(from.tick() + millis(2_500), Event::EndSlowMotion);
    // If the earlier one has already fired, its id cancels nothing.
    if let Some(earlier) = state.slow_motion_end.replace(end) {
        state.plain_timers.cancel(earlier);
    }
}

/// Spawns something that lasts for `lifetime` of in-world time.
pub fn spawn_for(
    world: &mut World,
    state: &mut State,
    now: SimTime,
    lifetime: Ticks,
    at: DVec2,
    parts: impl DynamicBundle,
) {
    let entity = world.spawn(parts);
    let due = state.time.dilated(now).tick() + lifetime;
    let expiry = Expiry(state.world_timers.schedule_at(due, Event::Expire(entity)));
    world.insert(entity, (Position(Interpolated::new(at)), expiry)).expect("it was just spawned");
}

pub fn despawn(world: &mut World, state: &mut State, entity: Entity) {
    if let Ok(Expiry(timer)) = world.query_one_mut::<&Expiry>(entity) {
        state.world_timers.cancel(*timer);
    }
    world.despawn(entity).expect("nothing is despawned twice");
}
