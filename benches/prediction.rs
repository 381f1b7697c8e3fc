//! `Prediction` beside a ring of states that is written by hand, on the same world.

#[path = "../examples/common/table.rs"]
mod table;

use std::hint::black_box;
use std::time::{Duration, Instant};

use tickwarp::prelude::*;
use tickwarp::sync::{Inbox, Prediction};

const WINDOW: usize = 32;
const REPLAYED: Ticks = Ticks::new(12);

/// Its step is almost free, so that only what prediction adds is timed.
#[derive(PartialEq)]
struct World(Vec<u32>);

impl Clone for World {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl FixedStepper for World {
    fn step(&mut self, step: &mut Step) {
        self.0[0] = black_box(self.0[0].wrapping_mul(31).wrapping_add(step.tick().get() as u32));
    }
}

impl InputHandler<u32> for World {
    fn handle(&mut self, input: Input<u32>, _: &mut Step) {
        self.0[0] ^= input.event();
    }
}

trait Predictor: FixedStepper {
    fn knock(&mut self, at: SimTime, now: Tick);
    fn digest(&self) -> u32;
}

impl Predictor for Prediction<World, u32> {
    fn knock(&mut self, at: SimTime, _: Tick) {
        black_box(self.correct(Inbox::<u32>::new().receipt(at.tick()), |world| world.0[0] ^= 1));
    }

    fn digest(&self) -> u32 {
        self.world().0[0]
    }
}

struct Ring {
    world: World,
    past: Vec<World>,
}

impl FixedStepper for Ring {
    fn step(&mut self, step: &mut Step) {
        self.past[step.tick().get() as usize % WINDOW].clone_from(&self.world);
        self.world.step(step);
    }
}

impl Predictor for Ring {
    fn knock(&mut self, at: SimTime, now: Tick) {
        self.world.clone_from(&self.past[at.tick().get() as usize % WINDOW]);
        self.world.0[0] ^= 1;
        GameClock::starting_at(at).run_until(now, self);
    }

    fn digest(&self) -> u32 {
        self.world.0[0]
    }
}

/// The time of one tick in a frame of its own, or of one correction.
fn round(
    game: &mut (impl Predictor, SimulationClock<ManualSource>),
    corrects: bool,
    count: u32,
) -> Duration {
    let (predictor, clock) = game;
    let start = Instant::now();
    for _ in 0..count {
        if corrects {
            predictor.knock(clock.time() - REPLAYED, clock.tick());
        } else {
            clock.advance_by(Duration::from_micros(15_625), predictor);
        }
    }
    start.elapsed() / count
}

fn race(bytes: usize, corrects: bool) -> [String; 4] {
    let clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_64);
    let world = World(vec![1; bytes / 4]);
    let prediction = Prediction::new(world.clone(), clock.time(), Ticks::new(WINDOW as u64));
    let mut ours = (prediction, clock.clone());
    let mut ring = (Ring { past: vec![world.clone(); WINDOW], world }, clock);
    round(&mut ours, false, 100);
    round(&mut ring, false, 100);

    let count = (10_000_000 / (bytes + 1000)) as u32;
    let mut rounds: Vec<_> = (0..101)
        .map(|_| [round(&mut ours, corrects, count), round(&mut ring, corrects, count)])
        .collect();
    assert_eq!(ours.0.digest(), ring.0.digest());
    let ratio = |[ours, ring]: &[Duration; 2]| ours.div_duration_f64(*ring);
    rounds.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
    let (median, kind) = (rounds[50], if corrects { "a correction of 12 ticks" } else { "a tick" });
    let [ours, ring] = median.map(|time| format!("{time:.1?}"));
    [format!("{kind}, {bytes} bytes"), ours, ring, format!("{:.2}", ratio(&median))]
}

fn main() {
    let rows = [false, true]
        .into_iter()
        .flat_map(|corrects| [100, 10_000, 1_000_000].map(|bytes| race(bytes, corrects)));
    println!("{}", table::table(["", "Prediction", "By hand", "Ratio"], rows));
}
