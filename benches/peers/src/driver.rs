//! What the driver adds to each stepped tick under warp.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tickwarp::{
    ClockBuilder, InstantSource, ManualSource, SimulationClock, TickRate, TimeScale, step_fn,
};

use crate::race::{Contender, Race};

const FRAMES: usize = 100;
/// One 64th of a second at 1,000×.
const TICKS_A_FRAME: usize = 1000;

/// As cheap as a step can be without being optimized away, so that it hides nothing.
fn step(last: &mut u64, tick: u64) {
    *last = black_box(tick);
}

pub fn per_tick() {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_64);
    clock.set_time_scale(TimeScale::of(1000.0));
    let mut last = 0;
    let driven = Contender::new("tickwarp", FRAMES * TICKS_A_FRAME, move || {
        for _ in 0..FRAMES {
            let mut world = step_fn(|tick| step(&mut last, tick.tick().get()));
            clock.advance_by(Duration::from_micros(15_625), &mut world);
        }
        last
    });

    let (mut last, mut next) = (0, 0);
    let bare = Contender::new("a bare for loop", FRAMES * TICKS_A_FRAME, move || {
        for _ in 0..FRAMES {
            let first = next;
            next += black_box(TICKS_A_FRAME as u64);
            for tick in first..next {
                step(&mut last, tick);
            }
        }
        last
    });

    Race { title: "A stepped tick under warp", turns: 100, rounds_per_turn: 5, tolerance: Some(0) }
        .run(vec![driven, bare]);
}

/// A frame of 4,000 steps of 1 µs, with and without a budget that it does not reach.
pub fn work_budget() {
    #[inline(never)]
    fn spin(rounds: u32) {
        black_box(
            (0..rounds).fold(1_u64, |value, _| (value ^ value >> 7).wrapping_mul(0x9E37_79B9)),
        );
    }

    let started = Instant::now();
    spin(black_box(100_000_000));
    let rounds = (100.0 / started.elapsed().as_secs_f64()) as u32;

    let contender = |name, builder: ClockBuilder| {
        let mut clock =
            builder.max_step_rate(u64::MAX).build(InstantSource::new()).expect("no limit is zero");
        clock.set_time_scale(TimeScale::of(4000.0));
        Contender::new(name, 4000, move || {
            clock.advance_by(Duration::from_micros(15_625), &mut step_fn(|_| spin(rounds)));
            clock.tick().get()
        })
    };
    let plain = ClockBuilder::new(TickRate::HZ_64);
    let contenders = vec![
        contender("no budget", plain),
        contender("a work budget", plain.work_budget(Duration::from_secs(1))),
    ];
    Race { title: "A step of about 1 µs", turns: 400, rounds_per_turn: 1, tolerance: Some(0) }
        .run(contenders);
}
