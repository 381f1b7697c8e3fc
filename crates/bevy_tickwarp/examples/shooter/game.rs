//! The rules. A ship shoots at waves of falling rocks, and recharges its shield between them.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_tickwarp::{SimNow, TickInput};
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use serde::{Deserialize, Serialize};

const ROCKS_A_WAVE: u32 = 8;
const REST: Ticks = Ticks::new(90);
const TOP: f32 = 10.0;

/// The game's one tick input: how the player holds the controls from now on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Helm {
    pub steer: f32,
    pub is_firing: bool,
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
pub struct Ship {
    helm: Helm,
    gun: Cooldown,
}

/// A child of the ship.
#[derive(Component)]
pub struct Muzzle;

/// A shot, which rises, or a rock. Entities are no ids for a save, so each has a stamp.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Body {
    pub id: UniqueStamp,
    speed: f32,
}

#[derive(Message, Clone, PartialEq)]
pub enum Sound {
    Shot,
    Boom,
}

#[derive(Event)]
struct Hit;

pub fn plugin(app: &mut App) {
    app.insert_resource(bevy_time::Time::<bevy_time::Fixed>::from_hz(60.0))
        .init_state::<Phase>()
        .halt_on_transition::<Phase>()
        .add_cue::<Sound>()
        .add_systems(Startup, new_game)
        .add_systems(OnEnter(Phase::Rest), |now: SimNow, mut level: ResMut<Level>| {
            (level.rocks, level.next_rock) = (0, now.tick() + REST);
        })
        .add_systems(FixedUpdate, (steer, fly, collide, fire, run_the_level).chain())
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
    let level = Level { score: 0, shield: 100, rocks: 0, next_rock: Tick::ZERO };
    let ship = Ship { helm: Helm::default(), gun: Cooldown::new(Ticks::new(12)) };
    replace(world, level, (ship, InterpolatedTransform::new(Transform::IDENTITY)), Phase::Wave);
}

/// Empties the world. Setting `State` itself runs no `OnEnter`, whose work a save already holds.
pub fn replace(world: &mut World, level: Level, ship: (Ship, InterpolatedTransform), phase: Phase) {
    let mut things = world.query_filtered::<Entity, Or<(With<Ship>, With<Body>)>>();
    things.iter(world).collect::<Vec<_>>().into_iter().for_each(|thing| _ = world.despawn(thing));
    world.insert_resource(level);
    world.insert_resource(State::new(phase));
    world.insert_resource(NextState::<Phase>::Unchanged);
    world.spawn((ship, children![(Muzzle, Transform::from_xyz(0.0, 0.5, 0.0))]));
}

fn steer(
    step: FixedStep,
    input: TickInput<Helm>,
    ship: Single<(&mut Ship, &mut InterpolatedTransform)>,
) {
    let (mut ship, mut place) = ship.into_inner();
    ship.helm = input.iter().last().map_or(ship.helm, |input| *input.event());
    let x = place.get(step.now()).translation.x + 6.0 * ship.helm.steer * step.delta_secs_f32();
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
    mut bodies: Query<(&Body, &mut Life, &InterpolatedTransform)>,
) {
    // A query's order is not the same after a load.
    let mut bodies: Vec<_> = bodies.iter_mut().sort_by_key::<&Body, _>(|body| body.id).collect();
    while let Some((body, mut life, place)) = bodies.pop() {
        let here = place.get(*now).translation;
        let met = bodies.iter_mut().find(|(other, life, place)| {
            life.is_alive()
                && other.speed != body.speed
                && place.get(*now).translation.distance(here) < 1.0
        });
        if let Some((_, other, _)) = met.filter(|_| life.is_alive()) {
            life.end(*now);
            other.end(*now);
            commands.trigger(Hit);
        }
    }
}

fn body(step: &mut Step, speed: f32, place: Transform) -> impl Bundle + use<> {
    let life = Life(Lifetime::new(step.now()));
    (Body { id: step.unique_now(), speed }, life, InterpolatedTransform::new(place))
}

fn fire(
    mut step: FixedStepMut,
    mut commands: Commands,
    mut sounds: CueWriter<Sound>,
    (mut ship, muzzle): (Single<&mut Ship>, Single<Entity, With<Muzzle>>),
    poses: TransformHelper,
) -> Result {
    if ship.helm.is_firing && ship.gun.try_trigger(step.now()) {
        let from = poses.compute_global_transform(*muzzle)?.compute_transform();
        commands.spawn(body(&mut step, 20.0, from));
        sounds.raise(Sound::Shot);
    }
    Ok(())
}

fn run_the_level(
    mut step: FixedStepMut,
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
            commands.spawn(body(&mut step, -12.0, Transform::from_xyz(x.into(), TOP, 0.0)));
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
    let is_still = *phase == Phase::Rest && ship.helm == Helm::default() && bodies.is_empty();
    if is_still { from.tick().until(level.next_rock) } else { Ticks::ZERO }
}
