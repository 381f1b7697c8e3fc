//! A headless factory whose things sleep until they have work. Start with `factory.rs`.

#[path = "../common/exit.rs"]
mod exit;
mod factory;
mod player;
mod plot;
mod speeds;
#[path = "../common/table.rs"]
mod table;
#[cfg(test)]
mod tests;
mod things;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use indicatif::ProgressBar;
use tickwarp::prelude::*;
use tickwarp::testing::frames;

use crate::factory::Factory;
use crate::player::Played;
use crate::things::{Kind, Thing};

const RATE: TickRate = TickRate::HZ_60;

type Clock = SimulationClock<InstantSource>;

/// Runs a factory, and prints how far it can be warped, what it made, and a digest of its state.
#[derive(Parser)]
#[command(name = "factory", allow_negative_numbers = true)]
struct Args {
    /// How many mines, carriers, assemblers and chests it starts with
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(1..=2_000_000))]
    things: u32,
    /// The tick to end on
    #[arg(long, value_name = "N", default_value_t = 36_000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    ticks: u64,
    /// The time scale, from 0.1 to 1e9
    #[arg(long, value_name = "X", default_value_t = 1000.0)]
    warp: f64,
    /// The frame rate, in mock time
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// Save at this tick, and go on from that save
    #[arg(long, value_name = "TICK")]
    save_at: Option<u64>,
    /// Step every thing in every tick
    #[arg(long)]
    no_sleep: bool,
    /// Leave out the table of speeds, which takes several seconds
    #[arg(long)]
    no_speeds: bool,
    /// Draw a corner of the factory soon after the end, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

fn main() -> ExitCode {
    exit::report(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let (factory, clock) = play(args)?;
    if !args.no_speeds {
        writeln!(stdout(), "{}\n", speeds::measure()?)?;
    }
    writeln!(stdout(), "{}\n", production(&factory))?;
    let state = xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&factory)?);
    if let Some(path) = &args.plot {
        plot::write(path, factory, clock)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    writeln!(stdout(), "state {state:016x}")?;
    Ok(())
}

fn clock_at(warp: TimeScale) -> Result<Clock> {
    // The work budget alone limits a frame.
    let builder =
        ClockBuilder::new(RATE).work_budget(Duration::from_millis(8)).max_step_rate(u64::MAX);
    let mut clock = builder.build(InstantSource::new())?;
    clock.set_time_scale(warp);
    Ok(clock)
}

fn play(args: &Args) -> Result<(Factory, Clock)> {
    let warp = TimeScale::from_f64(args.warp).with_context(|| format!("--warp {}", args.warp))?;
    ensure!(args.warp >= 0.1, "--warp {} is below 0.1, and the run would take too long", args.warp);
    ensure!(args.save_at <= Some(args.ticks), "--save-at is past the last tick, {}", args.ticks);

    let (mut clock, bar) = (clock_at(warp)?, ProgressBar::new(args.ticks));
    let mut world = Played(Factory::new(args.things, clock.time(), args.no_sleep));
    let play_until = |clock: &mut Clock, world: &mut Played, end| -> Result<()> {
        clock.pause_at(Tick::new(end))?;
        frames::steady(args.fps).find(|delta| {
            bar.set_position(clock.tick().get());
            clock.advance_by(*delta, world).arrived
        });
        Ok(())
    };
    if let Some(tick) = args.save_at {
        play_until(&mut clock, &mut world, tick)?;
        let bytes = postcard::to_stdvec(&(clock.save(), &world.0))?;
        let (time, factory) = postcard::from_bytes(&bytes)?;
        (clock, world) =
            (clock_at(warp)?, Played(Factory { never_sleeps: args.no_sleep, ..factory }));
        clock.load(&time)?;
    }
    play_until(&mut clock, &mut world, args.ticks)?;
    bar.finish_and_clear();
    Ok((world.0, clock))
}

fn production(factory: &Factory) -> String {
    let rows = [Kind::Mine, Kind::Assembler, Kind::Chest].map(|kind| {
        let machines = factory.things.iter().filter_map(|thing| match thing {
            Thing::Machine(machine) if machine.kind == kind => Some(machine),
            _ => None,
        });
        [
            format!("{kind:?}"),
            machines.clone().count().to_string(),
            machines.clone().filter(|machine| machine.busy_until.is_none()).count().to_string(),
            machines.map(|machine| u64::from(machine.jobs_done)).sum::<u64>().to_string(),
        ]
    });
    table::table(["Machine", "Count", "Waiting", "Jobs done"], rows).to_string()
}
