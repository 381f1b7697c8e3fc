//! The gun, the flame, and what they hit.

use hecs::{Entity, World};
use tickwarp::Step;
use tickwarp::hecs::sorted;

use super::components::{Bullet, Enemy, Pickup, Position, Velocity};
use super::spawning::{despawn, spawn_for};
use super::state::State;
use super::{around, millis, place_of, weapons, within};

const BULLET_SPEED: f64 = 30.0;
const BULLET_DAMAGE: f64 = 1.0;
const HIT_RANGE: f64 = 0.6;
pub const FLAME_RANGE: f64 = 4.0;
// Per in-world second.
const FLAME_DAMAGE: f64 = 5.0;
const HEATING: f64 = 1.1;
const COOLING: f64 = 0.7;

pub fn shoot(world: &mut World, state: &mut State, step: &mut Step) {
    let now = step.now();
    let player = place_of(world, state.player, now);
    let Some(&(_, aim)) = around::<&Enemy>(world, player, now).first() else { return };
    if state.controls.gun && weapons(world, state).gun.try_trigger(state.time.dilated(now)) {
        state.tally.shots += 1;
        let bullet = (Bullet, Velocity(aim.normalize_or_zero() * BULLET_SPEED));
        spawn_for(world, state, now, millis(600), player, bullet);
    }
}

pub fn burn(world: &mut World, state: &mut State, step: &mut Step) {
    let dt = state.time.delta_secs_f64();
    let weapons = weapons(world, state);
    if !state.controls.flame || weapons.overheated {
        weapons.heat = (weapons.heat - COOLING * dt).max(0.0);
        weapons.overheated &= weapons.heat > 0.0;
        return;
    }
    weapons.heat = (weapons.heat + HEATING * dt).min(1.0);
    weapons.overheated = weapons.heat == 1.0;
    state.tally.overheats += u64::from(weapons.overheated);

    let player = place_of(world, state.player, step.now());
    for enemy in within::<&Enemy>(world, player, FLAME_RANGE, step.now()) {
        hurt(world, state, step, enemy, FLAME_DAMAGE * dt);
    }
}

pub fn collide(world: &mut World, state: &mut State, step: &mut Step) {
    let now = step.now();
    // In a stable order, since it decides which bullet is spent and which id is freed first.
    let bullets: Vec<_> = sorted::<(&Bullet, &Position)>(world)
        .map(|(bullet, (_, at))| (bullet, *at.0.get(now)))
        .collect();
    for (bullet, at) in bullets {
        if let Some(&enemy) = within::<&Enemy>(world, at, HIT_RANGE, now).first() {
            despawn(world, state, bullet);
            hurt(world, state, step, enemy, BULLET_DAMAGE);
        }
    }
    for biter in within::<&Enemy>(world, place_of(world, state.player, now), HIT_RANGE, now) {
        state.tally.bites += 1;
        despawn(world, state, biter);
    }
}

fn hurt(world: &mut World, state: &mut State, step: &mut Step, enemy: Entity, damage: f64) {
    let Ok(Enemy { health }) = world.query_one_mut::<&mut Enemy>(enemy) else { return };
    *health -= damage;
    if *health > 0.0 {
        return;
    }
    state.tally.kills += 1;
    let at = place_of(world, enemy, step.now());
    despawn(world, state, enemy);
    if state.dice.roll(2) == 0 {
        let loot = (Pickup::Crate(step.unique_now()),);
        spawn_for(world, state, step.now(), millis(8_000), at, loot);
    }
}
