//! The cost of a timeline on the arena, and of a diff. `benches/README.md` has the method.

#[path = "../examples/arena/bot.rs"]
mod bot;
#[path = "../examples/arena/game/mod.rs"]
#[expect(dead_code, reason = "nothing here takes a digest")]
mod game;
#[path = "../examples/common/table.rs"]
mod table;

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use game::components::{Enemy, Position, Saved, Velocity};
use game::state::Command;
use game::{Game, GameSave, RATE};
use glam::DVec2;
use tickwarp::hecs::WorldSave;
use tickwarp::prelude::*;
use tickwarp::replay::Timeline;
use tickwarp::testing::diff;

const HOUR: u64 = 60 * 3600;
/// The bare game and the timeline take turns of this many ticks.
const TURN: u64 = 3600;

fn main() -> Result<()> {
    let mut rows = Vec::new();
    for (hours, megabytes) in [(1, 64), (10, 64), (10, 1)] {
        // Two equal games differ in speed by a few percent, with where they lie in memory.
        let mut runs = (0..7).map(|_| travel(hours, megabytes)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!(
            "{hours} h in {megabytes} MB: recording added {:.1}% to {:.1}%",
            runs[0].0, runs[6].0
        );
        rows.push(runs.swap_remove(3).1);
    }
    let header =
        ["Run", "In use", "A tick", "Recorded", "Seek", "Worst seek", "Step back", "Worst step"];
    println!("\n{}\n", table::table(header, rows));
    compare_worlds()
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Steps `ticks`, as live play at 1× does, handing over the inputs that are due.
#[inline(never)]
fn play<W: FixedStepper + InputHandler<Command>>(
    clock: &mut GameClock,
    world: &mut W,
    inputs: &[Input<Command>],
) {
    let mut inputs = inputs.iter().peekable();
    for _ in 0..TURN {
        clock.step(&mut step_fn(|step| {
            while let Some(input) = inputs.next_if(|input| input.tick() == step.tick()) {
                world.handle(*input, step);
            }
            world.step(step);
        }));
    }
}

/// What the bot does in its next turn. It plays a game of its own, so that it is not timed.
fn next_inputs(bot: &mut bot::Bot, clock: &mut GameClock, game: &mut Game) -> Vec<Input<Command>> {
    let mut inputs = Vec::new();
    for _ in 0..TURN {
        clock.step(&mut step_fn(|step| {
            for command in bot.decide(game, step.now()).into_iter().flatten() {
                inputs.push(Input::new(step.tick(), command));
                game.handle(Input::new(step.tick(), command), step);
            }
            game.step(step);
        }));
    }
    inputs
}

/// The percentage that recording adds, and a row for the table.
fn travel(hours: u64, megabytes: usize) -> Result<(f64, [String; 8])> {
    let mut clock = SimulationClock::new(ManualSource::new(), RATE);
    let new_game = || game::new_game(7, clock.time());
    let (mut bot, mut bots_game, mut bare) = (bot::Bot::new(7), new_game()?, new_game()?);
    let mut timeline = Timeline::new(new_game()?, &clock, megabytes * 1_000_000, game::keyframe)?;
    let mut clocks = [(); 3].map(|()| GameClock::new(RATE));

    let (end, mut bare_time, mut recorded_time) = (hours * HOUR, Duration::ZERO, Duration::ZERO);
    for turn in 0..end / TURN {
        let inputs = next_inputs(&mut bot, &mut clocks[0], &mut bots_game);
        // Whichever goes second finds the processor's predictions warm.
        for is_bare in [turn % 2 == 0, turn % 2 == 1] {
            if is_bare {
                bare_time += timed(|| play(&mut clocks[1], &mut bare, &inputs));
            } else {
                recorded_time += timed(|| play(&mut clocks[2], &mut timeline, &inputs));
            }
        }
    }

    let mut rng = fastrand::Rng::with_seed(1);
    let mut seek_times = |ticks: &mut dyn Iterator<Item = u64>| {
        let mut times: Vec<_> = ticks
            .map(|tick| timed(|| timeline.seek(&mut clock, Tick::new(tick)).unwrap()))
            .collect();
        times.sort();
        [times[times.len() / 2], times[times.len() - 1]]
            .map(|time| format!("{:.2} ms", 1e3 * time.as_secs_f64()))
    };
    let [seek, worst_seek] = seek_times(&mut (0..2000).map(|_| rng.u64(..=end)));
    let [step, worst_step] = seek_times(&mut (end - 600..end).rev());
    timeline.seek(&mut clock, Tick::new(end))?;
    diff(&GameSave::of(timeline.world())?, &GameSave::of(&bare)?)?;
    let added = 100.0 * (recorded_time.div_duration_f64(bare_time) - 1.0);
    Ok((
        added,
        [
            format!("{hours} h in {megabytes} MB"),
            format!("{:.1} MB", timeline.used_bytes() as f64 / 1e6),
            format!("{:.0?}", bare_time / end as u32),
            format!("{added:+.1}%"),
            seek,
            worst_seek,
            step,
            worst_step,
        ],
    ))
}

/// Two worlds of 100,000 entities, of which the last differs.
fn compare_worlds() -> Result<()> {
    let world = |last_health| {
        let (mut world, mut rng) = (hecs::World::new(), fastrand::Rng::with_seed(1));
        let mut vector = || DVec2::new(rng.f64(), rng.f64());
        let healths = (1..100_000).map(f64::from).chain([last_health]);
        world.extend(healths.map(|health| {
            (Position(Interpolated::new(vector())), Velocity(vector()), Enemy { health })
        }));
        WorldSave::<Saved>::capture_exact(&world)
    };
    let both = (world(1.0)?, world(2.0)?);
    ensure!(diff(&both.0, &both.1).is_err());
    let works: [&dyn Fn() -> Duration; 3] =
        [&|| timed(|| diff(&both.0, &both.1)), &|| timed(|| serde_json::to_vec(&both)), &|| {
            timed(|| postcard::to_stdvec(&both))
        }];
    let rounds: Vec<_> = (0..9).map(|_| works.map(|work| work())).collect();
    let medians = [0, 1, 2].map(|work| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[work]).collect();
        times.sort();
        format!("{:.0?}", times[times.len() / 2])
    });
    println!("{}", table::table(["Diff", "Both as JSON", "Both as postcard"], [medians]));
    Ok(())
}
