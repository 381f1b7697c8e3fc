//! Running and jumping.

use std::time::Duration;

use hecs::World;
use rapier2d::prelude::{PhysicsWorld, QueryFilter, Ray, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;

use super::{Button, Cue, State, millis, shots};

pub const HALF_HEIGHT: f32 = 0.5;
pub const RADIUS: f32 = 0.35;
pub const GRAVITY: f32 = 38.0;
const RUN_SPEED: f32 = 9.0;
const ACCELERATION: f32 = 70.0;
const JUMP_SPEED: f32 = 16.5;
/// More than one shot in a tick, which no cooldown could keep.
const RATE_OF_FIRE: TickRate = TickRate::hz(72);

/// Its timers run on the world's time, so slow motion slows them too.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hero {
    /// Runs after a press of Jump, so that a press just before landing counts.
    jump_buffer: Cooldown,
    /// Runs after leaving the ground, so that a press just after a ledge counts.
    coyote_time: Cooldown,
    pub(super) gun: Cadence,
}

impl Hero {
    pub fn new() -> Self {
        Self {
            jump_buffer: Cooldown::new(millis(120)),
            coyote_time: Cooldown::new(millis(100)),
            gun: Cadence::ready(shots::gun_time(Duration::ZERO), RATE_OF_FIRE),
        }
    }
}

pub fn run_and_jump(world: &mut World, state: &mut State, step: &mut Step) {
    let State { controls, physics, time, cues, .. } = state;
    let (hero, &body) =
        world.query_one_mut::<(&mut Hero, &RigidBodyHandle)>(state.hero).expect("the hero lives");
    let (now, delta) = (time.dilated(step.now()), time.delta_secs_f32());
    let mut velocity = physics.bodies[body].linvel();

    let heading =
        f32::from(controls.is_held(&Button::Right)) - f32::from(controls.is_held(&Button::Left));
    velocity.x +=
        (heading * RUN_SPEED - velocity.x).clamp(-ACCELERATION * delta, ACCELERATION * delta);

    if controls.was_pressed(step.now(), &Button::Jump) {
        hero.jump_buffer.restart(now);
    }
    if velocity.y < JUMP_SPEED / 4.0 && is_standing(physics, body) {
        hero.coyote_time.restart(now);
    }
    if !hero.jump_buffer.is_ready(now) && !hero.coyote_time.is_ready(now) {
        hero.jump_buffer.clear();
        hero.coyote_time.clear();
        velocity.y = JUMP_SPEED;
        cues.raise(
            step.now(),
            Cue::Dust(physics.bodies[body].translation() - Vector::Y * HALF_HEIGHT),
        );
    } else if velocity.y > 0.0 && !controls.is_held(&Button::Jump) {
        // Letting go early makes a lower jump.
        velocity.y -= 1.5 * GRAVITY * delta;
    }
    physics.bodies[body].set_linvel(velocity, true);
}

fn is_standing(physics: &PhysicsWorld, body: RigidBodyHandle) -> bool {
    let others = QueryFilter::new().exclude_rigid_body(body).exclude_sensors();
    [-0.8, 0.8].into_iter().any(|side| {
        let hip = physics.bodies[body].translation() + Vector::X * side * RADIUS;
        physics.cast_ray(&Ray::new(hip, -Vector::Y), HALF_HEIGHT + 0.06, true, others).is_some()
    })
}
