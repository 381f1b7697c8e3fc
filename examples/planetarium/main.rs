//! A solar system at 64 Hz: how far it shakes if the camera reads the wrong time, and how fast it
//! warps.
//!
//! Start with `solar`, which is the game. The other files measure it and report.

#[path = "../common/capture.rs"]
mod capture;
#[cfg(test)]
mod capture_tests;
#[path = "../common/exit.rs"]
mod exit;
mod frames;
mod plot;
mod report;
mod shake;
mod solar;
#[path = "../common/table.rs"]
mod table;
#[cfg(test)]
mod tests;
mod warp;

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::frames::Frames;

/// Measures camera shake and time warp in a small solar system.
#[derive(Parser)]
#[command(name = "planetarium")]
struct Args {
    /// Take frame times from a capture, or a CSV file with a `delta_ns` column, in place of real time
    #[arg(long, value_name = "FILE")]
    frames: Option<PathBuf>,
    /// The program to take from a capture of PresentMon or CapFrameX
    #[arg(long, value_name = "NAME", requires = "frames")]
    app: Option<String>,
    /// Print JSON in place of tables
    #[arg(long)]
    json: bool,
    /// Where to write the plot, as SVG
    #[arg(long, value_name = "FILE", default_value = "planetarium-shake.svg")]
    plot: PathBuf,
}

fn main() -> ExitCode {
    exit::report(run(&Args::parse()))
}

fn run(args: &Args) -> anyhow::Result<()> {
    let frames = match &args.frames {
        Some(path) => Frames::Captured(capture::read_deltas(path, args.app.as_deref())?),
        None => Frames::Live,
    };
    let shakes = shake::measure(&frames);
    let warps = warp::measure_all(&frames)?;

    if args.json {
        writeln!(stdout(), "{:#}", report::json(&shakes, &warps))?;
    } else {
        writeln!(stdout(), "{}", report::tables(&shakes, &warps))?;
    }
    plot::write(&args.plot, &shakes)?;
    if !args.json {
        writeln!(stdout(), "\nThe plot is in {}", args.plot.display())?;
    }
    Ok(())
}
