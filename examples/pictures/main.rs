//! Two mistakes of drawing, each beside its cure. It makes the manual's pictures of them.

mod correction;
#[path = "../common/exit.rs"]
mod exit;
mod shot;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use plotters::style::RGBColor;

/// For the mistake, and for the cure.
const COLOURS: [RGBColor; 2] = [RGBColor(213, 94, 0), RGBColor(0, 114, 178)];

/// Shows a shot with and without a lifetime, and a wrong prediction with and without a correction.
#[derive(Parser)]
#[command(name = "pictures")]
struct Args {
    /// Write shot.svg and correction.svg to this folder
    #[arg(long, value_name = "FOLDER")]
    plot: Option<PathBuf>,
}

fn main() -> ExitCode {
    exit::report(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let (shots, runners) = (shot::play(), correction::play());
    shot::describe(&shots);
    correction::describe(&runners);
    let Some(folder) = args.plot else { return Ok(()) };
    shot::plot(&folder.join("shot.svg"), &shots)
        .and_then(|()| correction::plot(&folder.join("correction.svg"), &runners))
        .with_context(|| format!("cannot write to {}", folder.display()))
}
