//! The cost of each part of the library. `benches/peers` sets them beside other crates.

use std::hint::black_box;
use std::time::Duration;

use divan::{Bencher, bench};
use tickwarp::testing::frames;
use tickwarp::*;

const FRAME: Duration = Duration::from_nanos(6_944_444);

fn main() {
    divan::main();
}

/// Counts ticks, and coasts if it may.
struct Counter {
    ticks: u64,
    coasts: bool,
}

impl FixedStepper for Counter {
    fn step(&mut self, _: &mut Step) {
        self.ticks = black_box(self.ticks + 1);
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if self.coasts { limit } else { Ticks::ZERO }
    }
}

impl InputHandler<u32> for Counter {
    fn handle(&mut self, input: Input<u32>, _: &mut Step) {
        black_box(input);
    }
}

fn clock(builder: ClockBuilder, scale: f64) -> SimulationClock<InstantSource> {
    let mut clock = builder.build(InstantSource::new()).unwrap();
    clock.set_time_scale(TimeScale::of(scale));
    clock
}

fn plain() -> ClockBuilder {
    ClockBuilder::new(TickRate::HZ_64)
}

fn frame(bencher: Bencher, mut clock: SimulationClock<InstantSource>, coasts: bool) {
    let mut world = Counter { ticks: 0, coasts };
    bencher.bench_local(|| {
        black_box(&mut clock).advance_by(black_box(FRAME), &mut world);
        clock.render_time()
    });
}

#[bench(args = [0.5, 1.0, 1e5, 1e9])]
fn coasting_frame(bencher: Bencher, scale: f64) {
    frame(bencher, clock(plain(), scale), true);
}

#[bench(args = [100.0, 1000.0])]
fn stepping_frame(bencher: Bencher, scale: f64) {
    frame(bencher, clock(plain(), scale), false);
}

#[bench]
fn smoothed_frame(bencher: Bencher) {
    frame(bencher, clock(plain().smoothing(true), 1.0), false);
}

#[bench]
fn smoother(bencher: Bencher) {
    let (mut smoother, mut deltas) = (FrameSmoother::new(), frames::jittered(60, 1));
    bencher.bench_local(|| deltas.next().map(|raw| smoother.smooth(raw)));
}

#[bench]
fn frame_with_a_stamped_input(bencher: Bencher) {
    let (mut clock, mut queue, mut wall) = (clock(plain(), 1.0), InputQueue::new(), Duration::ZERO);
    let mut world = Counter { ticks: 0, coasts: false };
    bencher.bench_local(|| {
        wall += FRAME;
        queue.push_at(wall, 1).unwrap();
        clock.advance_by(FRAME, &mut queue.feed(&clock, &mut world))
    });
}

fn repeating_timers(pending: u64) -> Scheduler<u64> {
    let mut timers = Scheduler::new();
    for id in 0..pending {
        timers.schedule_every(Tick::new(id % 1000), Ticks::new(500 + id * 7 % 1001), id).unwrap();
    }
    timers
}

#[bench(args = [1000, 100_000], sample_count = 2000, sample_size = 1)]
fn tick_of_repeating_timers(bencher: Bencher, pending: u64) {
    let (mut timers, mut now) = (repeating_timers(pending), Tick::ZERO);
    bencher.bench_local(|| {
        now += Ticks::ONE;
        std::iter::from_fn(|| timers.pop_due(now)).count()
    });
}

#[bench(args = [1000, 100_000])]
fn schedule_and_cancel(bencher: Bencher, pending: u64) {
    let mut timers = repeating_timers(pending);
    bencher.bench_local(|| {
        let id = timers.schedule_at(black_box(Tick::new(500)), 0);
        timers.cancel(id)
    });
}

#[bench]
fn set_and_sample(bencher: Bencher) {
    let mut clock = clock(plain(), 1.0);
    let (left, mut place) = (clock.time(), Interpolated::new([0.0_f32; 3]));
    clock.advance_by(3 * FRAME, &mut step_fn(|_| {}));
    bencher.bench_local(|| {
        black_box(&mut place).set(left, black_box([1.0; 3]));
        place.sample(clock.render_time())
    });
}

#[bench]
fn pulse(bencher: Bencher) {
    let at = clock(plain().start_tick(Tick::new(1 << 40)), 1.0).render_time();
    bencher.bench_local(|| black_box(at).phase(black_box(Duration::from_millis(800))));
}

/// With a snapshot in every frame, which is more than any server sends.
#[bench(sample_size = 1000)]
fn playout_frame(bencher: Bencher) {
    let mut playout = sync::Playout::new(TickRate::hz(144));
    bencher.with_inputs(readings()).bench_local_values(|(now, reading)| {
        playout.observe_reading(reading, now);
        playout.render_time(now)
    });
}

/// A server's time and reading in each of its frames.
fn readings() -> impl FnMut() -> (Duration, sync::Reading) {
    let mut server = SimulationClock::new(ManualSource::new(), TickRate::hz(144));
    move || {
        server.source().advance(FRAME);
        server.advance(&mut step_fn(|_| {}));
        (server.source().now(), server.reading())
    }
}

/// With an answer in every frame, and the clock's own frame.
#[bench(sample_size = 1000)]
fn steered_frame(bencher: Bencher) {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(144));
    let mut lead = sync::InputLead::new();
    bencher.with_inputs(readings()).bench_local_values(|(now, reading)| {
        clock.source().advance(FRAME);
        lead.observe_reading(now, reading);
        lead.steer(&mut clock);
        clock.advance(&mut step_fn(|_| {}))
    });
}
