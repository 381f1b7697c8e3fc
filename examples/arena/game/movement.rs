//! Walking and flying.

use glam::DVec2;
use hecs::World;
use tickwarp::Step;

use super::components::{Enemy, Position, Velocity, Weapons};
use super::state::State;
use super::{REACH, place_of};

const PLAYER_SPEED: f64 = 7.0;
const ENEMY_SPEED: f64 = 5.0;

pub fn steer(world: &mut World, state: &mut State, step: &mut Step) {
    let player = place_of(world, state.player, step.now());
    for (position, velocity) in world.query_mut::<(&Position, &mut Velocity)>().with::<&Enemy>() {
        velocity.0 = (player - *position.0.get(step.now())).normalize_or_zero() * ENEMY_SPEED;
    }
    for velocity in world.query_mut::<&mut Velocity>().with::<&Weapons>() {
        velocity.0 = state.controls.heading * PLAYER_SPEED;
    }
}

/// With the dilated delta, which is how slow motion slows things down.
pub fn integrate(world: &mut World, state: &mut State, step: &mut Step) {
    for (Position(position), velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
        let moved = *position.get(step.now()) + velocity.0 * state.time.delta_secs_f64();
        position.set(step.now(), moved.clamp(DVec2::splat(-REACH), DVec2::splat(REACH)));
    }
}
