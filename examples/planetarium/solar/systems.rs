//! What one tick does, and how many are jumped at once.

use glam::DVec3;
use hecs::World;
use tickwarp::{SimTime, Step, Tick, Ticks};

use super::orbit::{Orbit, Rails};
use super::{Engine, Mission, Position, Spin};

/// In m/s², across the orbit's plane, so that no burn is long enough to crash or escape.
const THRUST: f64 = 2.0;

pub fn follow_flight_plan(_: &mut World, mission: &mut Mission, step: &mut Step) {
    while let Some((_, engine)) = mission.flight_plan.pop_due(step.tick()) {
        mission.engine = engine;
    }
}

/// Integrates the ship by leapfrog, and puts it on the rails that its new state lies on.
pub fn thrust(world: &mut World, mission: &mut Mission, step: &mut Step) {
    if mission.engine == Engine::Off {
        return;
    }
    let rails = world.query_one_mut::<&mut Rails>(mission.ship).expect("the ship is on rails");
    let orbit = rails.0.last_mut().expect("the ship orbits Mars");
    let (mut position, mut velocity) = orbit.at_tick(step.now());

    let push = position.cross(velocity).normalize() * THRUST;
    let acceleration = |at: DVec3| push - at * orbit.gm / at.length().powi(3);
    let dt = step.delta_secs_f64();
    velocity += acceleration(position) * dt / 2.0;
    position += velocity * dt;
    velocity += acceleration(position) * dt / 2.0;

    *orbit = Orbit { epoch: step.now() + Ticks::ONE, position, velocity, ..*orbit };
}

pub fn move_on_rails(world: &mut World, _: &mut Mission, step: &mut Step) {
    let (now, next) = (step.now(), step.now() + Ticks::ONE);
    for (rails, position) in world.query_mut::<(&Rails, &mut Position)>() {
        position.0.set(now, rails.at_tick(next));
    }
    for spin in world.query_mut::<&mut Spin>() {
        spin.angle.set(now, angle_at(spin, next));
    }
}

/// With the engine off all is on rails, so a jump costs the same however long it is.
pub fn coast(world: &mut World, mission: &mut Mission, from: SimTime, limit: Ticks) -> Ticks {
    if mission.engine == Engine::Thrusting {
        return Ticks::ZERO;
    }
    let ticks = limit.min(from.tick().until(mission.flight_plan.next_due().unwrap_or(Tick::MAX)));
    for (rails, position) in world.query_mut::<(&Rails, &mut Position)>() {
        position.0.teleport(rails.at_tick(from + ticks));
    }
    for spin in world.query_mut::<&mut Spin>() {
        spin.angle.teleport(angle_at(spin, from + ticks));
    }
    ticks
}

fn angle_at(spin: &Spin, now: SimTime) -> f64 {
    spin.radians_per_sec * now.secs_since(spin.epoch)
}
