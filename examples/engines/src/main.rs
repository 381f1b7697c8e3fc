//! One simulation on three engines, each at another frame rate, ending in one state.

mod on_bevy;
mod on_hecs;
mod on_vec;
mod rules;

use std::process::ExitCode;

use clap::Parser;
use tickwarp::testing::frames;
use tickwarp::{ManualSource, SimulationClock, Tick, TickRate};

use crate::rules::{Engine, Fountain};

const END: Tick = Tick::new(3600);

/// Runs one simulation on hecs, on bevy_ecs and on a plain Vec.
#[derive(Parser)]
struct Args {
    /// The seed of the simulation
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn main() -> ExitCode {
    let [hecs, bevy, vec] = run_all(Args::parse().seed);
    if hecs == bevy && bevy == vec {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: the engines ended in different states");
    ExitCode::FAILURE
}

fn run_all(seed: u64) -> [u64; 3] {
    [
        run("hecs", 60, seed, on_hecs::new),
        run("bevy_ecs", 144, seed, on_bevy::new),
        run("Vec", 24, seed, on_vec::new),
    ]
}

fn run<E: Engine>(name: &str, fps: u32, seed: u64, new_engine: fn(Fountain) -> E) -> u64 {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    let mut engine = new_engine(Fountain::new(seed, clock.time()));
    clock.pause_at(END).expect("the clock is at tick 0");
    for delta in frames::hitching(fps, seed) {
        if clock.advance_by(delta, &mut engine).arrived {
            break;
        }
    }
    let sparks = engine.sparks();
    let (count, digest) = (sparks.len(), rules::digest(sparks));
    println!("{name:<8} {fps:>3} fps, tick {}, {count} sparks, state {digest:016x}", clock.tick());
    digest
}

#[test]
fn the_engines_agree_and_the_seed_matters() {
    let (one, two) = (run_all(1), run_all(2));
    assert_eq!((one, two), ([one[0]; 3], [two[0]; 3]));
    assert_ne!(one, two);
}
