//! The planetarium's solar system on a thread of its own. `simulation.rs` and `drawing.rs` are the
//! parts to copy. This file plays a short flight through them, and reports.

mod drawing;
#[path = "../common/exit.rs"]
mod exit;
mod simulation;
#[path = "../planetarium/solar/mod.rs"]
#[expect(dead_code, reason = "it draws no terrain")]
mod solar;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use glam::DVec3;
use tickwarp::prelude::*;

use crate::drawing::Drawing;
use crate::simulation::{Effort, Order};
use crate::solar::Engine;

const FPS: u32 = 144;
const FRAMES: u32 = 8 * FPS;

/// Draws a simulation that runs on another thread, through a slow burn, a pause and a warp.
#[derive(Parser)]
#[command(name = "threaded")]
struct Args {
    /// Have the simulation panic after a second
    #[arg(long)]
    crash: bool,
}

struct Report {
    effort: Effort,
    longest_frame: Duration,
    /// In metres, from one extreme to the other.
    phobos_shake: f64,
    cues: Vec<Engine>,
    simulated: f64,
}

fn main() -> ExitCode {
    exit::report(fly(Args::parse().crash).map(|report| print(&report)))
}

/// What the player does in a frame.
fn order_in(frame: u32, crashes: bool) -> Option<Order> {
    let warp = |power: f64| Some(Order::Warp(TimeScale::of(1e5_f64.powf(power))));
    let along = f64::from(frame % FPS + 1) / f64::from(FPS);
    match (frame / FPS, frame % FPS) {
        (1, 0) if crashes => Some(Order::Crash),
        (1, 0) => Some(Order::Engine(Engine::Thrusting)),
        (2, 0) => Some(Order::Engine(Engine::Off)),
        (3, 0) => Some(Order::Pause(true)),
        (4, 0) => Some(Order::Pause(false)),
        (4, _) => warp(along),
        (6, _) => warp(1.0 - along),
        _ => None,
    }
}

fn fly(crashes: bool) -> Result<Report> {
    let (mut drawing, start) = (Drawing::start(), Instant::now());
    let (mut longest_frame, mut cues, mut simulated) = (Duration::ZERO, Vec::new(), 0.0);
    let (mut least, mut most) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for frame in 0..FRAMES {
        spin_sleep::sleep_until(start + Duration::from_secs(frame.into()) / FPS);
        let began = Instant::now();
        if let Some(order) = order_in(frame, crashes) {
            drawing.send(order);
        }
        if let Some(picture) = drawing.frame(|cue| cues.push(cue))? {
            (least, most) = (least.min(picture.phobos), most.max(picture.phobos));
            simulated = picture.at.as_secs_f64();
        }
        longest_frame = longest_frame.max(began.elapsed());
    }
    let (effort, phobos_shake) = (drawing.stop()?, most.distance(least));
    Ok(Report { effort, longest_frame, phobos_shake, cues, simulated })
}

fn print(report: &Report) {
    let Report { effort, longest_frame, phobos_shake, cues, simulated } = report;
    println!("{FRAMES} frames showed {:.1} hours, and the cues {cues:?}.", simulated / 3600.0);
    println!(
        "The longest frame took {longest_frame:.1?}, beside {} steps of 30 ms.",
        effort.slow_steps
    );
    println!("The simulation sent {} states, in {} buffers.", effort.states, simulation::BUFFERS);
    println!("It woke {} times in a pause of a second.", effort.wakes_in_a_pause);
    println!("Phobos moved {:.2} mm in the frame.", 1e3 * phobos_shake);
}

/// These run on the real clock, and so assert nothing about speed.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phobos_holds_still_and_the_simulation_rests() {
        let start = Instant::now();
        let Report { effort, phobos_shake, cues, simulated, .. } = fly(false).unwrap();
        assert!(phobos_shake < 1e-3 && simulated > 1000.0, "{phobos_shake} m in {simulated} s");
        assert_eq!(cues, [Engine::Thrusting, Engine::Off]);
        assert!(effort.wakes_in_a_pause <= 10 && effort.slow_steps > 0, "{effort:?}");
        assert!(f64::from(effort.states) < 101.0 * start.elapsed().as_secs_f64(), "{effort:?}");
    }

    #[test]
    fn a_thread_that_dies_is_named() {
        let error = fly(true).err().unwrap().to_string();
        assert_eq!(error, "the simulation thread died: it was told to crash");
    }
}
