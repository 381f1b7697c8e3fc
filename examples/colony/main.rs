//! A headless colony made of three parts that run at three rates, and coast together.

#[cfg(test)]
mod bugs;
mod colony;
mod economy;
#[path = "../common/exit.rs"]
mod exit;
mod settlers;
#[path = "../common/table.rs"]
mod table;
#[cfg(test)]
mod tests;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use colony::Colony;
use economy::DAILY;
use indicatif::ProgressBar;
use tickwarp::prelude::*;
use tickwarp::testing::frames;

const RATE: TickRate = TickRate::HZ_60;
const MAX_DAYS: u32 = 100_000;

type Clock = SimulationClock<InstantSource>;

/// Runs a colony whose game day is two minutes, and prints its accounts and a digest of its state.
#[derive(Parser)]
#[command(name = "colony", allow_negative_numbers = true)]
struct Args {
    /// The day to end on [default: 5, plus the days spent offline]
    #[arg(long, value_parser = value_parser!(u32).range(1..=i64::from(MAX_DAYS)))]
    days: Option<u32>,
    /// How many settlers there are
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(..=1_000_000))]
    settlers: u32,
    /// The frame rate, in mock time
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u32).range(1..=10_000))]
    fps: u32,
    /// The time scale, from 0.1 to 1e9
    #[arg(long, default_value_t = 1000.0)]
    warp: f64,
    /// Save at noon on the first day, then load and make up for this many hours away
    #[arg(long, value_name = "HOURS")]
    offline: Option<f64>,
    /// Save halfway, and go on from that save at this tick rate
    #[arg(long, value_name = "N")]
    reopen_at_hz: Option<TickRate>,
}

fn main() -> ExitCode {
    exit::report(run(&Args::parse()).map(|state| println!("state {state:016x}")))
}

fn run(args: &Args) -> Result<u64> {
    let warp = TimeScale::from_f64(args.warp).with_context(|| format!("--warp {}", args.warp))?;
    ensure!(args.warp >= 0.1, "--warp {} is below 0.1, and the run would take too long", args.warp);
    let day = DAILY.duration_of(Ticks::ONE);
    let away = (Duration::try_from_secs_f64(args.offline.unwrap_or(0.0) * 3600.0).ok())
        .filter(|away| *away <= day * MAX_DAYS)
        .with_context(|| {
            format!("--offline takes from 0 to {} hours", (day * MAX_DAYS).as_secs() / 3600)
        })?;
    let length = day * args.days.unwrap_or(5 + away.div_duration_f64(day).ceil() as u32);

    let (mut clock, mut colony) = (new_clock(RATE)?, Colony::new(args.settlers, RATE));
    let play_until = |clock: &mut Clock, colony: &mut Colony, end: Tick| -> Result<()> {
        clock.pause_at(end.max(clock.tick()))?;
        clock.set_time_scale(warp);
        clock.set_paused(false);
        frames::steady(args.fps)
            .find(|delta| clock.advance_by(*delta, &mut colony.parts()).arrived);
        Ok(())
    };
    let tick_after = |time| Tick::ZERO + RATE.ticks_in(time);

    if args.offline.is_some() {
        play_until(&mut clock, &mut colony, tick_after(day / 2))?;
        let save = colony.save(clock.save())?;
        clock = new_clock(RATE)?;
        colony = Colony::load(&save, &mut clock)?;
        make_up_for(away.min(length - day / 2), &mut clock, &mut colony);
    }
    if let Some(rate) = args.reopen_at_hz {
        play_until(&mut clock, &mut colony, tick_after((length - day / 2) / 2) + Ticks::ONE)?;
        (clock, colony) = reopen(&clock, &colony, rate)?;
    }
    // The last day's accounts are made in the step that begins the next.
    let last_noon =
        SimTime::new(Tick::ZERO + clock.rate().ticks_in(length - day / 2), clock.rate());
    play_until(&mut clock, &mut colony, last_noon.next_at_rate(DAILY) + Ticks::ONE)?;

    let rows = (1..)
        .zip(&colony.days)
        .map(|(number, day)| [number, day.jobs, day.eaten, day.stores].map(|n| n.to_string()));
    println!("{}\n", table::table(["Day", "Jobs", "Meals eaten", "In store"], rows));
    Ok(xxhash_rust::xxh3::xxh3_64(&colony.save(clock.save())?))
}

fn new_clock(rate: TickRate) -> Result<Clock> {
    Ok(ClockBuilder::new(rate).work_budget(Duration::from_millis(8)).build(InstantSource::new())?)
}

/// Each turn of the loop is one frame of a loading screen.
fn make_up_for(away: Duration, clock: &mut Clock, colony: &mut Colony) {
    let (ticks, started, mut frames) = (clock.rate().ticks_in(away), Instant::now(), 0);
    let bar = ProgressBar::new(ticks.get());
    clock.owe(ticks);
    while clock.status().owed_ticks > Ticks::ZERO {
        bar.inc(clock.advance_by(Duration::ZERO, &mut colony.parts()).ran().get());
        frames += 1;
    }
    bar.finish();
    let (hours, secs) = (away.as_secs_f64() / 3600.0, started.elapsed().as_secs_f64());
    println!("Made up for {hours:.2} hours ({ticks} ticks) in {secs:.2} s and {frames} frames.\n");
}

fn reopen(old_clock: &Clock, old: &Colony, rate: TickRate) -> Result<(Clock, Colony)> {
    ensure!(rate >= TickRate::hz(1), "--reopen-at-hz takes at least 1 Hz");
    let mut clock = new_clock(rate)?;
    let colony = Colony::load(&old.save(old_clock.save())?, &mut clock)?;

    let (before, after) = (old.secs_left(old_clock.time()), colony.secs_left(clock.time()));
    let row = |name: String, pair: [f64; 2]| {
        [name, format!("{:.3} s", pair[0]), format!("{:.3} s", pair[1])]
    };
    let time = row("Game time".into(), [old_clock, &clock].map(|clock| clock.time().as_secs_f64()));
    let jobs = before.iter().zip(&after).map(|(before, after)| [*before, *after]);
    let some_jobs =
        jobs.clone().zip(1..=3).map(|(pair, id)| row(format!("Left of settler {id}'s job"), pair));
    let header = ["", &format!("At {}", old_clock.rate()), &format!("At {rate}")];
    println!("{}\n", table::table(header, [time].into_iter().chain(some_jobs)));
    let worst = jobs.map(|[before, after]| (before - after).abs()).fold(0.0, f64::max);
    println!(
        "No job's timer moved by more than {worst:.4} s. A tick is now {:.4} s.\n",
        rate.tick_secs_f64()
    );
    Ok((clock, colony))
}
