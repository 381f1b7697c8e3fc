//! A headless shooter, played by a seeded bot, whose state repeats byte for byte.
//!
//! One seed gives one digest at any frame rate or warp, through a save, and in a replay.

mod bot;
#[cfg(test)]
mod bugs;
#[path = "../common/capture.rs"]
mod capture;
#[path = "../common/exit.rs"]
mod exit;
mod game;
mod hud;
mod outcome;
mod player;
mod scrub;
mod session;
mod tape;
#[cfg(test)]
mod tests;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tickwarp::{Tick, TimeScale};

use crate::outcome::Outcome;
use crate::session::Session;
use crate::tape::Tape;

/// Plays a small shooter on manual time, and prints a digest of its whole state.
#[derive(Parser)]
#[command(name = "arena", allow_negative_numbers = true)]
struct Args {
    /// The seed of the game and the bot [default: 1, or the recording's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The tick to stop at, up to 100,000,000 [default: 7200, or the recording's last]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Frames a second, from 0.001 to 1,000,000 [default: 60]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// The time scale
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    warp: f64,
    /// Take frame times from a capture, or a CSV file with a `delta_ns` column, in place of --fps
    #[arg(long, value_name = "FILE")]
    frames: Option<PathBuf>,
    /// The program to take from a capture of PresentMon or CapFrameX
    #[arg(long, value_name = "NAME", requires = "frames")]
    app: Option<String>,
    /// Serialize everything at this tick, load it into a new world and clock, and play on
    #[arg(long, value_name = "TICK")]
    save_at: Option<u64>,
    /// Write the bot's inputs to a file
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    record: Option<PathBuf>,
    /// Play a file from --record in place of the bot
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Jump to this tick of the replay, and stop there. Repeat it to visit several in turn
    #[arg(long, value_name = "TICK", requires = "replay", conflicts_with_all = ["ticks", "save_at"])]
    seek: Vec<u64>,
}

fn main() -> ExitCode {
    exit::report(run(&Args::parse()))
}

fn run(args: &Args) -> Result<()> {
    let (seed, mut outcome) = play(args)?;
    if let Some((path, recording)) = args.record.as_ref().zip(outcome.recording.take()) {
        Tape { seed, recording }.write(path)?;
    }
    Ok(writeln!(stdout(), "seed       {seed}\n{outcome}")?)
}

/// Returns the seed too, which may be the recording's.
fn play(args: &Args) -> Result<(u64, Outcome)> {
    let mut session = session(args)?;
    let seed = session.seed;
    let outcome = match session.replay.take_if(|_| !args.seek.is_empty()) {
        Some(recording) => scrub::visit(Tape { seed, recording }, &args.seek)?,
        None => session.play()?,
    };
    Ok((seed, outcome))
}

fn session(args: &Args) -> Result<Session> {
    let mut session = Session::new(args.seed.unwrap_or(1), Tick::new(7200));
    if let Some(path) = &args.replay {
        let Tape { seed, recording } = Tape::read(path)?;
        ensure!(
            args.seed.is_none_or(|given| given == seed),
            "the replay would differ at tick 0: it was recorded with --seed {seed}"
        );
        session = Session::new(seed, recording.end().tick());
        session.replay = Some(recording);
    }
    if let Some(fps) = args.fps {
        ensure!((1e-3..=1e6).contains(&fps), "--fps {fps} is not from 0.001 to 1,000,000");
        session.frames = vec![Duration::from_secs_f64(1.0 / fps)];
    }
    if let Some(path) = &args.frames {
        session.frames = capture::read_deltas(path, args.app.as_deref())?;
    }
    session.end = args.ticks.map_or(session.end, Tick::new);
    session.warp =
        TimeScale::from_f64(args.warp).with_context(|| format!("--warp {:?}", args.warp))?;
    session.save_at = args.save_at.map(Tick::new);
    session.records = args.record.is_some();
    Ok(session)
}
