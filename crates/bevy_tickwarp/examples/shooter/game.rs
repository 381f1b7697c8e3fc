//! The rules. A ship and its turrets shoot at waves of falling rocks. The shield recharges between those.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use serde::{Deserialize, Serialize};

const ROCKS_A_WAVE: u32 = 8;
const REST: Ticks = Ticks::new(90);
const TOP: f32 = 10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Order {
    Build { x: f32 },
    Sell(Saved),
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Wave,
    Rest,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Level {
    pub score: u64,
    pub shield: u64,
    rocks: u32,
    next_rock: Tick,
}

#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Saved)]
pub struct Ship {
    gun: Cooldown,
    is_idle: bool,
}

/// It follows one rock until its beam is charged.
#[derive(Component, Clone, Serialize, Deserialize)]
#[require(Saved)]
pub struct Turret {
    #[entities]
    pub target: Option<Entity>,
    beam: Cooldown,
}

/// A child of the ship. It is not saved, so an observer makes it.
#[derive(Component)]
pub struct Muzzle;

/// A shot, which rises, or a rock.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[require(Saved)]
pub struct Body {
    speed: f32,
}

#[derive(Message, Clone, PartialEq)]
pub enum Sound {
    Built,
    Shot,
    Boom,
}

#[derive(Event)]
struct Hit;

pub fn plugin(app: &mut App) {
    app.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_hz(60.0))
        .init_state::<Phase>()
        .add_fixed_input::<KeyCode>()
        .add_input_handler(obey)
        .add_cue::<Sound>()
        .add_systems(Startup, new_game)
        .add_systems(OnEnter(Phase::Rest), |now: SimNow, mut level: ResMut<Level>| {
            (level.rocks, level.next_rock) = (0, now.tick() + REST);
        })
        .add_systems(FixedUpdate, (steer, fly, collide, aim_turrets, fire, run_the_level).chain())
        .add_observer(|ship: On<Add<Ship>>, mut commands: Commands| {
            commands.entity(ship.entity).with_child((Muzzle, Transform::from_xyz(0.0, 0.5, 0.0)));
        })
        .add_observer(|_: On<Hit>, mut level: ResMut<Level>, mut sounds: CueWriter<Sound>| {
            level.score += 10;
            sounds.raise(Sound::Boom);
        })
        .add_coast_limit(while_all_is_still)
        .add_systems(FixedCoast, |coast: Coast, mut level: ResMut<Level>| {
            level.shield += coast.ticks().get()
        });
}

pub fn new_game(world: &mut World) {
    world.despawn_all::<With<Saved>>();
    world.insert_resource(Level { score: 0, shield: 100, rocks: 0, next_rock: Tick::ZERO });
    world.insert_resource(NextState::PendingIfDifferent(Phase::Wave));
    let ship = Ship { gun: Cooldown::new(Ticks::new(12)), is_idle: true };
    world.spawn((ship, InterpolatedTransform::new(Transform::IDENTITY)));
}

fn obey(
    In(order): In<Order>,
    now: SimNow,
    all: Query<(Entity, &Saved), With<Turret>>,
    mut commands: Commands,
    mut sounds: CueWriter<Sound>,
) {
    match order {
        Order::Build { x } => {
            let turret = Turret { target: None, beam: Cooldown::new(Ticks::new(25)) };
            commands.spawn((
                turret,
                Life(Lifetime::new(*now)),
                InterpolatedTransform::new(Transform::from_xyz(x, 0.0, 0.0)),
            ));
            sounds.raise(Sound::Built);
        }
        Order::Sell(sold) => all
            .iter()
            .filter(|(_, saved)| **saved == sold)
            .for_each(|(turret, _)| commands.entity(turret).despawn()),
    }
}

fn steer(
    step: FixedStep,
    keys: FixedInput<KeyCode>,
    ship: Single<(&mut Ship, &mut InterpolatedTransform)>,
) {
    let (mut ship, mut place) = ship.into_inner();
    ship.is_idle = !keys.any_pressed([KeyCode::KeyA, KeyCode::KeyD, KeyCode::Space]);
    let heading = f32::from(keys.pressed(KeyCode::KeyD)) - f32::from(keys.pressed(KeyCode::KeyA));
    let x = place.get(step.now()).translation.x + 6.0 * heading * step.delta_secs_f32();
    place.set(step.now(), Transform::from_xyz(x.clamp(-4.0, 4.0), 0.0, 0.0));
}

fn fly(step: FixedStep, mut bodies: Query<(&Body, &mut Life, &mut InterpolatedTransform)>) {
    for (body, mut life, mut place) in bodies.iter_mut().filter(|body| body.1.is_alive()) {
        let mut pose = place.get(step.now());
        pose.translation.y += body.speed * step.delta_secs_f32();
        place.set(step.now(), pose);
        if !(0.0..=TOP).contains(&pose.translation.y) {
            life.end(step.now());
        }
    }
}

fn collide(
    now: SimNow,
    mut commands: Commands,
    mut bodies: Query<(&Body, &mut Life, &InterpolatedTransform, &Saved)>,
) {
    // A query's order is not the same after a load.
    let mut bodies: Vec<_> = bodies.iter_mut().sort::<&Saved>().collect();
    while let Some((body, mut life, place, _)) = bodies.pop() {
        let here = place.get(*now).translation;
        let met = bodies.iter_mut().find(|(other, life, place, _)| {
            life.is_alive()
                && other.speed != body.speed
                && place.get(*now).translation.distance(here) < 1.0
        });
        if let Some((_, other, ..)) = met.filter(|_| life.is_alive()) {
            life.end(*now);
            other.end(*now);
            commands.trigger(Hit);
        }
    }
}

fn aim_turrets(
    now: SimNow,
    mut commands: Commands,
    mut turrets: Query<(&mut Turret, &Saved)>,
    mut bodies: Query<(Entity, &Body, &mut Life, &Saved)>,
) {
    for (mut turret, _) in turrets.iter_mut().sort::<&Saved>() {
        match turret
            .target
            .and_then(|target| bodies.get_mut(target).ok())
            .filter(|rock| rock.2.is_alive())
        {
            Some((_, _, mut life, _)) if turret.beam.is_ready(*now) => {
                life.end(*now);
                commands.trigger(Hit);
            }
            Some(_) => {}
            None => {
                let rocks =
                    bodies.iter().filter(|(_, body, life, _)| body.speed < 0.0 && life.is_alive());
                turret.target = rocks.max_by_key(|rock| rock.3).map(|rock| rock.0);
                turret.target.into_iter().for_each(|_| turret.beam.restart(*now));
            }
        }
    }
}

fn body(now: SimTime, speed: f32, place: Transform) -> impl Bundle {
    (Body { speed }, Life(Lifetime::new(now)), InterpolatedTransform::new(place))
}

fn fire(
    (step, keys): (FixedStep, FixedInput<KeyCode>),
    mut commands: Commands,
    mut sounds: CueWriter<Sound>,
    (mut ship, muzzle): (Single<&mut Ship>, Single<Entity, With<Muzzle>>),
    poses: TransformHelper,
) -> Result {
    if keys.pressed(KeyCode::Space) && ship.gun.try_trigger(step.now()) {
        let from = poses.compute_global_transform(*muzzle)?.compute_transform();
        commands.spawn(body(step.now(), 20.0, from));
        sounds.raise(Sound::Shot);
    }
    Ok(())
}

fn run_the_level(
    step: FixedStep,
    mut commands: Commands,
    mut level: ResMut<Level>,
    (phase, mut next): (Res<State<Phase>>, ResMut<NextState<Phase>>),
) {
    let is_due = step.tick() >= level.next_rock;
    match phase.get() {
        Phase::Rest if is_due => next.set(Phase::Wave),
        Phase::Rest => level.shield += 1,
        Phase::Wave if level.rocks == ROCKS_A_WAVE => next.set(Phase::Rest),
        Phase::Wave if is_due => {
            let x = fastrand::Rng::with_seed(step.tick().get()).i8(-4..=4);
            commands.spawn(body(step.now(), -12.0, Transform::from_xyz(x.into(), TOP, 0.0)));
            (level.rocks, level.next_rock) = (level.rocks + 1, step.tick() + Ticks::new(15));
        }
        Phase::Wave => {}
    }
}

fn while_all_is_still(
    In(from): In<SimTime>,
    (level, phase): (Res<Level>, Res<State<Phase>>),
    ship: Single<&Ship>,
    bodies: Query<&Body>,
) -> Ticks {
    let is_still = *phase == Phase::Rest && ship.is_idle && bodies.is_empty();
    if is_still { from.tick().until(level.next_rock) } else { Ticks::ZERO }
}
