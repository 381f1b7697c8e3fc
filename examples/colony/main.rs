//! A headless colony on a session. Its parts run at different rates, and coast together.

#[cfg(test)]
mod bugs;
#[path = "../common/exit.rs"]
mod exit;
mod player;
mod reopen;
mod rules;
#[path = "../common/table.rs"]
mod table;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use tickwarp::prelude::*;

use crate::player::Player;
use crate::rules::economy::DAILY;
use crate::rules::{Colony, RATE};

const MAX_DAYS: u32 = 100_000;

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
    /// Save after the first harvest, then load and make up for this many hours away
    #[arg(long, value_name = "HOURS")]
    offline: Option<f64>,
    /// Save halfway, and go on from that save at this tick rate
    #[arg(long, value_name = "N")]
    reopen_at_hz: Option<TickRate>,
    /// Write a replay of the game to this file
    #[arg(long, value_name = "FILE", conflicts_with = "reopen_at_hz")]
    record: Option<PathBuf>,
    /// Watch a replay, and play nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["days", "settlers", "offline", "reopen_at_hz", "record"])]
    replay: Option<PathBuf>,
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
    // The last day's accounts are made in the step that begins the next.
    let end_at = |rate: TickRate| {
        SimTime::new(Tick::ZERO + rate.ticks_in(length - day / 2), rate).next_at_rate(DAILY)
            + Ticks::ONE
    };

    let mut player = Player::new(args.settlers, args.fps, warp);
    if let Some(path) = &args.replay {
        let mut watch = || -> Result<()> { Ok(player.session.watch(&fs::read(path)?)?) };
        watch().with_context(|| format!("cannot watch {}", path.display()))?;
        player.play_until(*player.session.held().end())?;
        return Ok(report(player.session.world()));
    }
    player.farm()?;
    if args.offline.is_some() {
        player.make_up_for(away.min(length - day / 2))?;
    }
    if let Some(rate) = args.reopen_at_hz {
        player.play_until(Tick::new(end_at(RATE).get() / 2 + 1))?;
        let (mut clock, mut colony) =
            reopen::reopen(player.session.world(), player.session.time(), rate)?;
        clock.run_ticks(clock.tick().until(end_at(rate)), &mut colony);
        return Ok(report(&colony));
    }
    player.play_until(end_at(RATE))?;
    if let Some(path) = &args.record {
        fs::write(path, player.session.save_replay())
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(report(player.session.world()))
}

/// Prints the accounts, and gives the digest.
fn report(colony: &Colony) -> u64 {
    let rows = (1..)
        .zip(&colony.resources().days)
        .map(|(number, day)| [number, day.jobs, day.eaten, day.stores].map(|n| n.to_string()));
    println!("{}\n", table::table(["Day", "Jobs", "Meals eaten", "In store"], rows));
    colony.digest()
}
