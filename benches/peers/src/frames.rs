//! One frame at 144 fps and 64 Hz: feed a delta, run the ticks, read the render time.
//!
//! Only the delta and the result pass through `black_box`.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Duration;

use bevy_time::{Fixed, Real, Time, Virtual, update_virtual_time};
use game_loop::{GameLoop, TimeTrait};
use tickwarp::testing::frames;
use tickwarp::{
    ClockBuilder, FixedStepper, InstantSource, ManualSource, SimTime, SimulationClock, Slew, Step,
    TickRate, Ticks, TimeScale, step_fn,
};

use crate::race::{Contender, Race};

const FRAMES: usize = 144 * 100;

/// A contender whose checksum is the ticks that it has run.
fn contender<S: 'static, T>(
    name: &'static str,
    count: usize,
    state: S,
    frame: impl Fn(&mut S, &mut u64, Duration) -> T + 'static,
) -> Contender<'static> {
    let deltas: Vec<_> = frames::jittered(144, 1).take(count).collect();
    let mut both = (state, 0);
    Contender::new(name, count, move || {
        let (state, ticks) = &mut both;
        for delta in &deltas {
            black_box(frame(state, ticks, black_box(*delta)));
        }
        *ticks
    })
}

fn clock_at(scale: f64) -> SimulationClock<ManualSource> {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_64);
    clock.set_time_scale(TimeScale::of(scale));
    clock
}

fn plain() -> ClockBuilder {
    ClockBuilder::new(TickRate::HZ_64)
}

fn ours(name: &'static str, builder: ClockBuilder, slew: f64) -> Contender<'static> {
    let mut clock = builder.build(ManualSource::new()).expect("no limit is zero");
    clock.set_slew(Slew::from_f64(slew).expect("a valid slew"));
    contender(name, FRAMES, clock, |clock, ticks, delta| {
        clock.advance_by(delta, &mut step_fn(|_| *ticks += 1));
        clock.render_time()
    })
}

fn ours_coasting(name: &'static str, count: usize, scale: f64) -> Contender<'static> {
    struct Counter<'a>(&'a mut u64);

    impl FixedStepper for Counter<'_> {
        fn step(&mut self, _: &mut Step) {
            *self.0 += 1;
        }

        fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
            *self.0 += limit.get();
            limit
        }
    }

    contender(name, count, clock_at(scale), |clock, ticks, delta| {
        let report = clock.advance_by(delta, &mut Counter(ticks));
        assert_eq!(report.dropped, Ticks::ZERO);
        clock.render_time()
    })
}

/// The least that gives bevy_time's ticks and fraction. Its own systems also copy a clock into
/// `Time` for each tick and after them, which a user outside Bevy would not.
fn bevy(
    name: &'static str,
    count: usize,
    (hz, speed): (f64, f64),
    measure: impl Fn(&mut Time<Real>, Duration) + 'static,
) -> Contender<'static> {
    let mut real = Time::<Real>::default();
    real.update_with_duration(Duration::ZERO);
    let mut virtual_time = Time::<Virtual>::default();
    virtual_time.set_relative_speed_f64(speed);
    // Its limit on a frame must not drop what the others run.
    virtual_time.set_max_delta(Duration::from_secs(100_000));
    let clocks = (real, virtual_time, Time::<Fixed>::from_hz(hz), Time::default());
    contender(name, count, clocks, move |(real, virtual_time, fixed, current), ticks, delta| {
        measure(real, delta);
        update_virtual_time(current, virtual_time, real);
        fixed.accumulate_overstep(virtual_time.delta());
        while fixed.overstep() >= fixed.timestep() {
            fixed.discard_overstep(fixed.timestep());
            fixed.advance_by(fixed.timestep());
            *ticks += 1;
        }
        fixed.overstep_fraction_f64()
    })
}

fn game_loop() -> Contender<'static> {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });

    #[derive(Clone, Copy)]
    struct FedTime(Duration);

    impl TimeTrait for FedTime {
        fn now() -> Self {
            Self(NOW.get())
        }

        fn sub(&self, earlier: &Self) -> f64 {
            (self.0 - earlier.0).as_secs_f64()
        }

        fn supports_sleep() -> bool {
            false
        }

        fn sleep(_: f64) {}
    }

    contender(
        "game-loop",
        FRAMES,
        GameLoop::<(), FedTime, ()>::new((), 64, 0.125, ()),
        |game, ticks, delta| {
            NOW.set(NOW.get() + delta);
            game.next_frame(|_| *ticks += 1, |_| {});
            game.blending_factor()
        },
    )
}

fn bare() -> Contender<'static> {
    contender("a bare f64 loop", FRAMES, (0.0, 1.0 / 64.0), |(held, tick_secs), ticks, delta| {
        *held += delta.as_secs_f64().min(0.125);
        while *held >= *tick_secs {
            *held -= *tick_secs;
            *ticks += 1;
        }
        *held / *tick_secs
    })
}

fn fed_bevy(count: usize, speed: f64) -> Contender<'static> {
    bevy("bevy_time", count, (64.0, speed), Time::<Real>::update_with_duration)
}

pub fn at_real_time() {
    // The float loops and smoothing may be one tick off.
    let race = |title| Race { title, turns: 100, rounds_per_turn: 5, tolerance: Some(1) };
    let contenders =
        vec![ours("tickwarp", plain(), 1.0), fed_bevy(FRAMES, 1.0), game_loop(), bare()];
    race("A frame at 1×").run(contenders);
    race("A frame with slew").run(vec![ours("tickwarp", plain(), 1.02), fed_bevy(FRAMES, 1.02)]);
    race("A frame with smoothing")
        .run(vec![ours("tickwarp", plain().smoothing(true), 1.0), fed_bevy(FRAMES, 1.0)]);
    // Smoothing has more to do where it keeps a cadence.
    let in_step = ClockBuilder::new(TickRate::hz(144)).smoothing(true);
    race("A frame with smoothing, at one tick a frame").run(vec![
        ours("tickwarp", in_step, 1.0),
        bevy("bevy_time", FRAMES, (144.0, 1.0), Time::<Real>::update_with_duration),
    ]);

    // These run as many ticks as real time gives them, so their counts differ.
    let reading = |name, builder: ClockBuilder| {
        let clock = builder.build(InstantSource::new()).expect("no limit is zero");
        contender(name, FRAMES, clock, |clock, ticks, _| {
            clock.advance(&mut step_fn(|_| *ticks += 1));
            clock.render_time()
        })
    };
    Race { tolerance: None, ..race("A frame that reads the real clock") }.run(vec![
        reading("tickwarp with smoothing", plain().smoothing(true)),
        reading("tickwarp", plain()),
        bevy("bevy_time", FRAMES, (64.0, 1.0), |real, _| real.update()),
    ]);
}

pub fn coasting() {
    let race = Race { title: "A coasting frame", turns: 100, rounds_per_turn: 5, tolerance: None };
    race.run(vec![
        ours("at 1×", plain(), 1.0),
        ours_coasting("at 100,000×", FRAMES, 1e5),
        ours_coasting("at 10⁹×", FRAMES, 1e9),
    ]);

    let race =
        Race { title: "A frame at 100,000×", turns: 10, rounds_per_turn: 2, tolerance: Some(1) };
    race.run(vec![ours_coasting("tickwarp, coasting", 144, 1e5), fed_bevy(144, 1e5)]);
}
