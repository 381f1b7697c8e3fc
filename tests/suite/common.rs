use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use proptest::test_runner::{Config, RngSeed};
use tickwarp::*;

pub type Clock = SimulationClock<ManualSource>;

pub fn hz(hz: u32) -> TickRate {
    TickRate::from_hz(hz).unwrap()
}

pub fn clock(rate: u32) -> Clock {
    SimulationClock::new(ManualSource::new(), hz(rate))
}

pub fn warped(rate: u32, factor: f64) -> Clock {
    let mut clock = clock(rate);
    clock.set_time_scale(scale(factor));
    clock
}

pub fn scale(scale: f64) -> TimeScale {
    TimeScale::from_f64(scale).unwrap()
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub fn ns(nanos: u64) -> Duration {
    Duration::from_nanos(nanos)
}

/// Simulation time at 60 Hz.
pub fn at(tick: u64) -> SimTime {
    SimTime::new(Tick::new(tick), TickRate::HZ_60)
}

/// The instant `alpha` of the way from `tick` to the next, at 60 Hz. All are of one era.
pub fn instant(tick: u64, alpha: f64) -> PresentationInstant {
    thread_local!(static CLOCK: Clock = clock(60));
    let mut clock = CLOCK.with(Clock::clone);
    clock.commit_ticks(Ticks::new(tick + 1));
    clock.render_time_at(alpha).unwrap()
}

/// Takes a stamp and stays at the tick, as only a step that does not finish can.
pub fn take_a_stamp(clock: &mut Clock) -> UniqueStamp {
    let mut world = step_fn(|step| panic::resume_unwind(Box::new(step.unique_now())));
    let unwound = panic::catch_unwind(AssertUnwindSafe(|| clock.commit_step(&mut world)));
    *unwound.unwrap_err().downcast().unwrap()
}

/// The message that `call` panics with.
#[track_caller]
pub fn panic_of<T>(call: impl FnOnce() -> T) -> String {
    let payload = panic::catch_unwind(AssertUnwindSafe(call)).err().expect("it should panic");
    let text = payload.downcast_ref::<&str>().map(|text| text.to_string());
    text.unwrap_or_else(|| *payload.downcast().unwrap())
}

/// Lets `wall` pass on the clock's source, and runs a frame.
pub fn frame(clock: &mut Clock, wall: Duration, world: &mut impl FixedStepper) -> FrameReport {
    clock.source().advance(wall);
    clock.advance(world)
}

/// Stepped, coasted and dropped.
pub fn counts(report: FrameReport) -> [u64; 3] {
    [report.stepped, report.coasted, report.dropped].map(Ticks::get)
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Plays `usual` seeds, or as many as `PROPTEST_CASES` says. A failure prints its seed last.
pub fn for_each_seed(usual: u64, play: fn(u64)) {
    let seeds = std::env::var("PROPTEST_CASES").map_or(usual, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        play(seed);
    }
}

/// A world with no state, which cannot coast.
pub struct Stepping;

impl FixedStepper for Stepping {
    fn step(&mut self, _: &mut Step) {}
}

/// A world with no state, which always coasts.
pub struct Coasting;

impl FixedStepper for Coasting {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

/// A world that is ready only below a tick.
pub struct ReadyBelow(pub u64);

impl FixedStepper for ReadyBelow {
    fn step(&mut self, _: &mut Step) {}

    fn is_ready(&self, tick: Tick) -> bool {
        tick.get() < self.0
    }
}

impl InputHandler<u64> for ReadyBelow {
    fn handle(&mut self, _: Input<u64>, _: &mut Step) {}
}

pub fn halting_at(tick: u64) -> impl FixedStepper {
    step_fn(move |step| {
        if step.tick().get() == tick {
            step.halt();
        }
    })
}

/// A sound world with floats, timers, stamps and input, which coasts from event to event.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Farm {
    pub harvests: Scheduler<u64>,
    pub gold: u64,
    pub price: f64,
    pub last_sale: Option<UniqueStamp>,
}

impl Farm {
    pub fn new() -> Self {
        let mut harvests = Scheduler::new();
        harvests.schedule_every(Tick::new(3), Ticks::new(97), 5).unwrap();
        Self { harvests, gold: 1, price: 1.0, last_sale: None }
    }

    pub fn digest(&self, _: SimTime) -> u64 {
        xxhash_rust::xxh3::xxh3_64(format!("{self:?}").as_bytes())
    }
}

impl FixedStepper for Farm {
    fn step(&mut self, step: &mut Step) {
        while let Some((_, crop)) = self.harvests.pop_due(step.tick()) {
            self.gold = self.gold.wrapping_mul(31).wrapping_add(crop ^ step.tick().get());
            self.price += 0.1 * step.delta_secs_f64();
            self.last_sale = Some(step.unique_now());
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        limit.min(self.coast_limit(from))
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.harvests.next_due().map_or(Ticks::MAX, |due| from.tick().until(due))
    }
}

impl InputHandler<u64> for Farm {
    fn handle(&mut self, input: Input<u64>, step: &mut Step) {
        self.price += input.fraction();
        self.harvests.schedule_at(step.tick() + Ticks::new(input.event() % 50), *input.event());
    }
}
