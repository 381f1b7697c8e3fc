//! The shooter. Its arithmetic is `+ − × ÷` and square roots alone, which every target rounds
//! alike; `sin` and `powf` differ between platforms.

pub mod combat;
pub mod components;
mod movement;
mod spawning;
pub mod state;

use std::time::Duration;

use glam::DVec2;
use hecs::{Entity, Query, World};
use serde::{Deserialize, Serialize};
use tickwarp::hecs::{HecsStepper, WorldSave};
use tickwarp::replay::Keyframe;
use tickwarp::{
    Cooldown, Error, GameTime, Interpolated, Interval, Scheduler, SimTime, Step, Tick, TickRate,
    Ticks,
};

use self::components::{Position, Saved, Velocity, Weapons};
use self::state::{Dice, Event, State};

pub const RATE: TickRate = TickRate::HZ_60;
/// Metres from the centre to a wall.
const REACH: f64 = 20.0;

pub type Game = HecsStepper<State>;

const fn millis(millis: u64) -> Ticks {
    RATE.ticks_in(Duration::from_millis(millis))
}

pub fn new_game(seed: u64, now: SimTime) -> Result<Game, Error> {
    let mut world = World::new();
    let weapons = Weapons { gun: Cooldown::new(millis(250)), heat: 0.0, overheated: false };
    let player =
        world.spawn((Position(Interpolated::new(DVec2::ZERO)), Velocity(DVec2::ZERO), weapons));

    let mut world_timers = Scheduler::new();
    world_timers.schedule_every(Tick::ZERO + millis(500), millis(9_000), Event::Wave)?;
    world_timers.schedule_every(Tick::ZERO + millis(2_000), millis(7_000), Event::DropArtifact)?;
    world_timers.schedule_every(
        Tick::ZERO + millis(3_000),
        millis(17_000),
        Event::DropSlowMotion,
    )?;

    let state = State {
        player,
        controls: Default::default(),
        dice: Dice(seed),
        time: GameTime::new(now),
        world_timers,
        plain_timers: Scheduler::new(),
        slow_motion_end: None,
        tally: Default::default(),
        telemetry_due: Interval::new(now, millis(10_000))?,
        telemetry: Default::default(),
    };
    Ok(with_systems(world, state))
}

fn with_systems(world: World, state: State) -> Game {
    HecsStepper::new(world, state)
        .with_system(spawning::run_timers)
        .with_system(movement::steer)
        .with_system(combat::shoot)
        .with_system(combat::burn)
        .with_system(movement::integrate)
        .with_system(combat::collide)
        .with_system(spawning::collect_pickups)
        .with_system(record_telemetry)
        .with_coast(coast)
}

fn record_telemetry(_: &mut World, state: &mut State, step: &mut Step) {
    if state.telemetry_due.take_due(step.now()) > 0 {
        state.telemetry.push_front((step.now(), state.tally));
        state.telemetry.truncate(4);
    }
}

/// While nothing moves, burns or cools, ticks change nothing until the next timer.
pub fn coast(world: &mut World, state: &mut State, from: SimTime, limit: Ticks) -> Ticks {
    let only_a_still_player =
        world.query_mut::<&Velocity>().into_iter().map(|velocity| velocity.0).eq([DVec2::ZERO]);
    let at_rest = state.controls.heading == DVec2::ZERO && !state.controls.flame;
    let cold = weapons(world, state).heat == 0.0;
    let nothing_to_collect = spawning::pickups_in_reach(world, state, from).is_empty();
    if !(only_a_still_player && at_rest && cold && nothing_to_collect) {
        return Ticks::ZERO;
    }
    let due = [
        state.world_timers.next_due().and_then(|due| state.time.tick_reaching(due)),
        state.plain_timers.next_due(),
        Some(state.telemetry_due.next_due()),
    ];
    due.into_iter().flatten().map(|due| from.tick().until(due)).fold(limit, Ticks::min)
}

/// All that a game needs in order to play on.
#[derive(Serialize, Deserialize)]
pub struct GameSave {
    world: WorldSave<Saved>,
    state: State,
}

impl GameSave {
    pub fn of(game: &Game) -> Result<Self, Error> {
        Self::of_parts(game.world(), game.resources())
    }

    pub fn of_parts(world: &World, state: &State) -> Result<Self, Error> {
        Ok(Self { world: WorldSave::capture_exact(world)?, state: state.clone() })
    }

    pub fn into_parts(self) -> (World, State) {
        (self.world.into_world(), self.state)
    }

    pub fn into_game(self) -> Game {
        let (world, state) = self.into_parts();
        with_systems(world, state)
    }
}

/// A copy for a timeline. A hecs world is not `Clone`, so it is a save.
pub fn keyframe(game: &Game) -> Keyframe<Game> {
    let save = GameSave::of(game).expect("every component is listed in `Saved`");
    Keyframe::saved(postcard::to_stdvec(&save).expect("the state serializes"), |game, bytes| {
        *game = postcard::from_bytes::<GameSave>(bytes).expect("a save loads").into_game();
    })
}

/// A hash of the whole state.
pub fn digest(game: &Game, now: SimTime) -> u64 {
    let save = GameSave::of(game).expect("every component is listed in `Saved`");
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&(now, save)).expect("the state serializes"))
}

fn weapons<'w>(world: &'w mut World, state: &State) -> &'w mut Weapons {
    world.query_one_mut::<&mut Weapons>(state.player).expect("the player is never despawned")
}

pub fn place_of(world: &World, entity: Entity, now: SimTime) -> DVec2 {
    *world.get::<&Position>(entity).expect("every entity has a position").0.get(now)
}

/// The entities that match `Q` and their offsets from `centre`: nearest first, and then by id.
pub fn around<Q: Query>(world: &World, centre: DVec2, now: SimTime) -> Vec<(Entity, DVec2)> {
    let mut query = world.query::<(Entity, &Position)>().with::<Q>();
    let mut found: Vec<_> =
        query.iter().map(|(entity, position)| (entity, *position.0.get(now) - centre)).collect();
    found.sort_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()).then(a.0.cmp(&b.0)));
    found
}

/// Those of [`around`] that are within `range`.
fn within<Q: Query>(world: &World, centre: DVec2, range: f64, now: SimTime) -> Vec<Entity> {
    let near = around::<Q>(world, centre, now)
        .into_iter()
        .take_while(|(_, offset)| offset.length() <= range);
    near.map(|(entity, _)| entity).collect()
}
