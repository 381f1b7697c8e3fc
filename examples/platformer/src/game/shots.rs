//! The gun, and what its shots hit.

use std::time::Duration;

use hecs::{Entity, World};
use rapier2d::prelude::{QueryFilter, Ray, RigidBodyHandle, Vector};
use tickwarp::hecs::sorted;
use tickwarp::prelude::*;

use super::hero::Hero;
use super::{Button, Cue, Fired, Flight, Look, Pose, State};

const SPEED: f32 = 45.0;
const PUSH: f32 = 0.5;

/// The gun counts microseconds, since in slow motion the world's ticks are too coarse for it.
pub fn gun_time(elapsed: Duration) -> SimTime {
    SimTime::new(Tick::new(elapsed.as_micros() as u64), TickRate::hz(1_000_000))
}

/// Each shot leaves at its own moment within the tick, from where the hero was then.
pub fn fire(world: &mut World, state: &mut State, step: &mut Step) {
    let now = step.now();
    if !state.controls.is_held(&Button::Fire) && !state.controls.was_pressed(now, &Button::Fire) {
        return;
    }
    let (hero, pose, body) = world
        .query_one_mut::<(&mut Hero, &Interpolated<Pose>, &RigidBodyHandle)>(state.hero)
        .expect("the hero lives");
    let (Pose { place, turn }, running) = (*pose.get(now), state.physics.bodies[*body].linvel());
    let velocity = Vector::from_angle(turn.radians() as f32) * SPEED;

    let (start, end) = (state.time.elapsed(now), state.time.elapsed(now + Ticks::ONE));
    let count = hero.gun.take_held_during(gun_time(start)..gun_time(end));
    for age in hero.gun.ages(count, gun_time(end)) {
        let fired = end.saturating_sub(age);
        // It is drawn within this tick already, so it starts as if it came from behind the gun.
        let wait = fired.saturating_sub(start).as_secs_f32();
        let place = place - running * age.as_secs_f32() - velocity * wait;
        let (pose, life) =
            (Interpolated::new(Pose { place, turn }), Lifetime::new(now - Ticks::ONE));
        world.spawn((pose, life, Look::Shot, Flight(velocity), Fired(fired)));
    }
}

/// A shot that hits moves exactly to the surface, and its life ends there. So the picture shows it
/// all the way, and the spark comes as it arrives.
pub fn fly(world: &mut World, state: &mut State, step: &mut Step) {
    let (now, delta) = (step.now(), state.time.delta_secs_f32());
    let shooter = *world.get::<&RigidBodyHandle>(state.hero).expect("the hero has a body");
    let mut hits = Vec::new();
    for (_, (pose, life, flight, fired)) in
        sorted::<(&mut Interpolated<Pose>, &mut Lifetime, &Flight, Option<&Fired>)>(world)
    {
        if !life.is_alive() {
            continue;
        }
        let wait = fired
            .map_or(0.0, |fired| fired.0.saturating_sub(state.time.elapsed(now)).as_secs_f32());
        let (path, delta) =
            (Ray::new(pose.get(now).place + flight.0 * wait, flight.0), delta - wait);
        let others = QueryFilter::new().exclude_rigid_body(shooter);
        let hit = state.physics.cast_ray_and_get_normal(&path, delta, true, others);
        let place = path.point_at(hit.map_or(delta, |(_, hit)| hit.time_of_impact));
        pose.set(now, Pose { place, ..*pose.get(now) });
        if let Some((collider, hit)) = hit {
            life.end(now);
            state.cues.raise(now, Cue::Spark { place, away: hit.normal });
            hits.extend(
                state.physics.colliders[collider].parent().map(|body| (body, place, flight.0)),
            );
        }
    }
    for (body, place, velocity) in hits {
        strike(world, state, now, body, place, velocity);
    }
}

/// Pushes a crate, or puts out a lantern.
fn strike(
    world: &mut World,
    state: &mut State,
    now: SimTime,
    handle: RigidBodyHandle,
    place: Vector,
    velocity: Vector,
) {
    // Another shot may have put it out in this same tick.
    let Some(body) = state.physics.bodies.get_mut(handle) else { return };
    if body.is_dynamic() {
        return body.apply_impulse_at_point(velocity.normalize() * PUSH, place, true);
    }
    let lantern = Entity::from_bits(body.user_data as u64).expect("each body knows its entity");
    state.cues.raise(now, Cue::Burst(body.translation()));
    state.physics.remove_body(handle);
    world.get::<&mut Lifetime>(lantern).expect("a lantern has a life").end(now);
    world.remove_one::<RigidBodyHandle>(lantern).expect("a lantern has a body");
}
