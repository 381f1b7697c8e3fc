//! The gun, and what its shots hit.

use hecs::{Entity, World};
use rapier2d::prelude::{QueryFilter, Ray, RigidBodyHandle, Vector};
use tickwarp::hecs::sorted;
use tickwarp::prelude::*;

use super::hero::Hero;
use super::{Button, Cue, Flight, Look, Pose, State};

const SPEED: f32 = 45.0;
const PUSH: f32 = 2.5;

pub fn fire(world: &mut World, state: &mut State, step: &mut Step) {
    let (hero, pose) = world
        .query_one_mut::<(&mut Hero, &Interpolated<Pose>)>(state.hero)
        .expect("the hero lives");
    let pose = *pose.get(step.now());
    if state.controls.is_held(&Button::Fire)
        || state.controls.was_pressed(step.now(), &Button::Fire)
    {
        let flight = Flight(Vector::from_angle(pose.turn.radians() as f32) * SPEED);
        for _ in 0..hero.gun.take_held(state.time.dilated(step.now())) {
            world.spawn((
                Interpolated::new(pose),
                Look::Shot,
                Lifetime::new(step.now()),
                flight.clone(),
            ));
        }
    }
}

/// A shot that hits moves exactly to the surface, and its life ends there. So the picture shows it
/// all the way, and the spark comes as it arrives.
pub fn fly(world: &mut World, state: &mut State, step: &mut Step) {
    let (now, delta) = (step.now(), state.time.delta_secs_f32());
    let shooter = *world.get::<&RigidBodyHandle>(state.hero).expect("the hero has a body");
    let mut hits = Vec::new();
    for (_, (pose, life, flight)) in
        sorted::<(&mut Interpolated<Pose>, &mut Lifetime, &Flight)>(world)
    {
        if !life.is_alive() {
            continue;
        }
        let path = Ray::new(pose.get(now).place, flight.0);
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
