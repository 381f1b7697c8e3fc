//! Bugs planted in the arena, to learn which kinds the determinism check finds.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

use glam::DVec2;
use hecs::{Entity, World};
use tickwarp::testing::DeterminismCheck;
use tickwarp::{Cooldown, GameClock, SimTime, Step, Tick, Ticks};

use crate::game::components::{Enemy, Position, Velocity, Weapons};
use crate::game::state::{Dice, State};
use crate::game::{self, Game, GameSave, RATE};
use crate::player::Player;

type System = fn(&mut World, &mut State, &mut Step);
type Coast = fn(&mut World, &mut State, SimTime, Ticks) -> Ticks;

/// The scenario that finds the bug in a game built with `plant`, and loaded with `after_load`.
fn found_by(plant: impl Fn(Game) -> Game, after_load: fn(&mut Game)) -> Option<&'static str> {
    let with_game = |game, old: Option<&Player>| {
        let mut player = Player::bot(7, GameClock::new(RATE).now()).unwrap();
        let Player::Bot { bot, recorder, .. } = &mut player else { unreachable!() };
        if let Some(Player::Bot { bot: old, .. }) = old {
            *bot = old.clone();
        }
        *recorder.world_mut() = plant(game);
        player
    };
    let new = || with_game(game::new_game(7, GameClock::new(RATE).now()).unwrap(), None);
    let reload = |old: &Player| {
        let mut game = GameSave::of(old.game()).unwrap().into_game();
        after_load(&mut game);
        with_game(game, Some(old))
    };
    let digest = |player: &Player, now| game::digest(player.game(), now);
    let result =
        DeterminismCheck::new(RATE, Ticks::new(2400), new, digest).round_trip(reload).run();
    result.err().map(|divergence| divergence.scenario())
}

/// Has an effect once in the run, well after its opening.
fn reseed(state: &mut State, step: &Step, seed: impl FnOnce() -> u64) {
    if step.tick() == Tick::new(540) {
        state.dice = Dice(seed());
    }
}

fn regenerate_in_hash_order(world: &mut World, state: &mut State, _: &mut Step) {
    let enemies: HashSet<Entity> =
        world.query_mut::<Entity>().with::<&Enemy>().into_iter().collect();
    for enemy in enemies {
        world.get::<&mut Enemy>(enemy).unwrap().health += 1e-3 * f64::from(state.dice.roll(9));
    }
}

static NEXT_ID: AtomicU64 = AtomicU64::new(0);
static HAS_SEEN_THE_TUTORIAL: AtomicBool = AtomicBool::new(false);
static SEED_OF_THE_PROCESS: OnceLock<u64> = OnceLock::new();

#[test]
fn a_step_that_reads_the_outside_is_found() {
    let cases: [(&str, System); 6] = [
        ("hash map order", regenerate_in_hash_order),
        ("wall clock", |_: &mut _, state: &mut _, step: &mut _| {
            reseed(state, step, || UNIX_EPOCH.elapsed().unwrap().as_millis() as u64)
        }),
        ("global counter", |_: &mut _, state: &mut _, step: &mut _| {
            reseed(state, step, || NEXT_ID.fetch_add(1, Relaxed))
        }),
        ("unseeded random", |_: &mut _, state: &mut _, step: &mut _| {
            reseed(state, step, || RandomState::new().hash_one(0))
        }),
        ("address", |_: &mut _, state: &mut _, step: &mut _| {
            reseed(state, step, || Box::into_raw(Box::new(0)).addr() as u64)
        }),
        ("left from the last game", |_: &mut _, state: &mut _, step: &mut _| {
            reseed(state, step, || HAS_SEEN_THE_TUTORIAL.swap(true, Relaxed).into())
        }),
    ];
    for (name, system) in cases {
        assert_eq!(
            found_by(|game| game.with_system(system), |_| {}),
            Some("stepped a second time"),
            "{name}"
        );
    }
}

fn past_telemetry(world: &mut World, state: &mut State, from: SimTime, limit: Ticks) -> Ticks {
    let mut blind = state.clone();
    blind.telemetry_due.take_due(from + limit);
    game::coast(world, &mut blind, from, limit)
}

fn one_tick_too_far(world: &mut World, state: &mut State, from: SimTime, limit: Ticks) -> Ticks {
    match game::coast(world, state, from, limit) {
        Ticks::ZERO => Ticks::ZERO,
        ticks => limit.min(ticks + Ticks::ONE),
    }
}

fn blind_to_slow_motion(
    world: &mut World,
    state: &mut State,
    from: SimTime,
    limit: Ticks,
) -> Ticks {
    // It counts timers in ticks of the world's time, as if those were the clock's.
    let mut blind = State { time: tickwarp::GameTime::new(from), ..state.clone() };
    game::coast(world, &mut blind, from, limit)
}

fn while_things_move(_: &mut World, state: &mut State, _: SimTime, limit: Ticks) -> Ticks {
    if state.controls.heading == DVec2::ZERO { limit } else { Ticks::ZERO }
}

fn rolling_the_dice(world: &mut World, state: &mut State, from: SimTime, limit: Ticks) -> Ticks {
    state.dice.roll(2);
    game::coast(world, state, from, limit)
}

#[test]
fn a_wrong_coast_is_found() {
    let coasts: [Coast; 5] = [
        past_telemetry,
        one_tick_too_far,
        blind_to_slow_motion,
        while_things_move,
        rolling_the_dice,
    ];
    for coast in coasts {
        let scenario = found_by(|game| game.with_coast(coast), |_| {});
        assert!(scenario.is_some_and(|name| name.starts_with("coasts")), "{scenario:?}");
    }
}

#[test]
fn a_halt_that_a_coast_passes_is_found() {
    let halt: System = |_, _, step| {
        if step.tick() == Tick::new(9) {
            step.halt();
        }
    };
    assert_eq!(found_by(|game| game.with_system(halt), |_| {}), Some("coasts of one tick"));
}

fn narrow_floats(game: &mut Game) {
    for Position(place) in game.world_mut().query_mut::<&mut Position>() {
        place.shift(|place| *place = place.as_vec2().as_dvec2());
    }
}

fn restart_cooldowns(game: &mut Game) {
    for weapons in game.world_mut().query_mut::<&mut Weapons>() {
        weapons.gun = Cooldown::new(weapons.gun.duration());
    }
}

fn respawn_enemies(game: &mut Game) {
    let world = game.world_mut();
    let enemies: Vec<_> = world.query_mut::<Entity>().with::<&Enemy>().into_iter().collect();
    for enemy in enemies {
        let parts = world.remove::<(Position, Velocity, Enemy)>(enemy).unwrap();
        world.despawn(enemy).unwrap();
        world.spawn(parts);
    }
}

#[test]
fn a_lossy_save_is_found() {
    type AfterLoad = fn(&mut Game);
    let cases: [(&str, AfterLoad); 5] = [
        ("random state left out", |game: &mut Game| game.resources_mut().dice = Dice(7)),
        ("held keys left out", |game: &mut Game| {
            game.resources_mut().controls = Default::default()
        }),
        ("floats narrowed", narrow_floats),
        ("timers restarted", restart_cooldowns),
        ("entities given new ids", respawn_enemies),
    ];
    for (name, after_load) in cases {
        assert_eq!(found_by(|game| game, after_load), Some("save and load"), "{name}");
    }
}

#[test]
fn state_that_hides_in_a_system_is_found() {
    let with_a_counter = |game: Game| {
        let shots_at_last_bonus = AtomicU64::new(0);
        game.with_system(move |_, state, _| {
            if state.tally.shots >= shots_at_last_bonus.load(Relaxed) + 5 {
                shots_at_last_bonus.store(state.tally.shots, Relaxed);
                state.tally.crates += 1;
            }
        })
    };
    assert_eq!(found_by(with_a_counter, |_| {}), Some("save and load"));
}

fn after_the_run(_: &mut World, state: &mut State, step: &mut Step) {
    if step.tick() > Tick::new(2400) {
        state.dice = Dice(RandomState::new().hash_one(0));
    }
}

fn by_the_platforms_sine(world: &mut World, _: &mut State, step: &mut Step) {
    for enemy in world.query_mut::<&mut Enemy>() {
        enemy.health += 1e-3 * step.now().as_secs_f64().sin();
    }
}

fn fixed_for_the_process(_: &mut World, state: &mut State, _: &mut Step) {
    state.tally.expired = *SEED_OF_THE_PROCESS.get_or_init(|| RandomState::new().hash_one(0) >> 1);
}

/// These differ only between machines or runs of the program, or later than the check looks.
#[test]
fn some_bugs_are_out_of_its_sight() {
    for system in [after_the_run, by_the_platforms_sine, fixed_for_the_process] {
        assert_eq!(found_by(|game| game.with_system(system), |_| {}), None);
    }
}
