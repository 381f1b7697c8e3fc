//! Changing the speed, and what is then run, owed and shown.

use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::testing::frames;

use crate::common::*;

fn catching_up() -> Clock {
    ClockBuilder::new(hz(60)).catch_up(std::time::Duration::MAX).build(ManualSource::new()).unwrap()
}

fn covered(clock: &Clock) -> u64 {
    (clock.tick() + clock.status().owed_ticks).get()
}

#[rstest]
#[case(&[(1.0, 1000), (100.0, 0)], 60)]
#[case(&[(1.0, 60_000), (100.0, 0)], 3600)]
#[case(&[(1.0, 1000), (100.0, 10)], 120)]
#[case(&[(100.0, 1000), (1.0, 0)], 60)]
#[case(&[(0.5, 1000), (1.0, 1000)], 90)]
#[case(&[(1.0, 500), (3.0, 500), (100.0, 0)], 120)]
#[case(&[(1.0, 500), (100.0, 500), (2.0, 0)], 90)]
fn slept_time_counts_at_the_lower_speed(#[case] spells: &[(f64, u64)], #[case] ticks: u64) {
    let mut clock = catching_up();
    for (speed, millis) in spells {
        clock.set_time_scale(scale(*speed));
        clock.source().advance(ms(*millis));
    }
    assert_eq!(clock.moment().tick().get(), ticks);
    clock.advance(&mut Stepping);
    assert_eq!(covered(&clock) + clock.status().dropped_ticks.get(), ticks);
    assert!(covered(&clock) >= ticks.min(60 * clock.source().now().as_secs()));
}

#[test]
fn a_given_delta_counts_at_the_new_speed_and_a_sleeper_wakes_on_time() {
    let mut clock = clock(50);
    clock.source().advance(ms(10));
    clock.set_time_scale(scale(10.0));
    assert_eq!(clock.time_until_next_tick(), Some(ms(1)));
    assert_eq!(clock.advance_by(ms(10), &mut Stepping).ran().get(), 5);
}

#[rstest]
fn a_hidden_tab_under_warp_keeps_up_with_real_time(#[values(1.01, 2.0, 3.5)] speed: f64) {
    let mut clock = catching_up();
    clock.set_time_scale(scale(speed));
    (0..30).for_each(|_| _ = frame(&mut clock, ms(1000), &mut Stepping));
    assert_eq!(covered(&clock), 1800);
}

fn costing(source: &ManualSource, micros: u64) -> impl FixedStepper + use<> {
    let source = source.clone();
    step_fn(move |_| source.advance(ns(1000 * micros)))
}

#[test]
fn slow_steps_under_warp_take_a_tenth_of_a_second_a_frame() {
    let mut clock = warped(60, 1e5);
    let mut world = costing(clock.source(), 1000);
    frame(&mut clock, ms(100), &mut world);
    assert_eq!(clock.advance(&mut world).real_delta, ms(100));
}

#[test]
fn the_average_speed_is_steady_and_soon_exact_again() {
    let builder = ClockBuilder::new(hz(60)).work_budget(ms(8));
    let mut clock = builder.build(ManualSource::new()).unwrap();
    let mut world = costing(clock.source(), 200);
    clock.set_time_scale(scale(100.0));
    for (index, delta) in frames::jittered(60, 1).take(300).enumerate() {
        frame(&mut clock, delta - ms(8), &mut world);
        let average = clock.status().average_time_scale;
        assert!(index < 40 || (average - 40.0).abs() < 2.0, "{average}");
    }
    clock.set_time_scale(scale(0.3));
    (0..45).for_each(|_| _ = frame(&mut clock, ms(16), &mut world));
    assert_eq!(clock.status().average_time_scale, 0.3);
    (0..45).for_each(|_| _ = frame(&mut clock, ms(16), &mut ReadyBelow(0)));
    assert_eq!(clock.status().average_time_scale, 0.0);
}

#[test]
fn limits_turn_smoothing_on_and_off_and_otherwise_leave_it() {
    let mut clock = clock(60);
    let (plain, mut deltas) = (clock.limits(), frames::jittered(60, 1));
    let mut smooths_with = |limits| {
        clock.set_limits(limits).unwrap();
        let last = deltas
            .by_ref()
            .take(9)
            .map(|delta| clock.advance_by(delta, &mut Stepping))
            .last()
            .unwrap();
        assert_eq!(clock.render_time().delta(), last.smoothed_delta);
        last.smoothed_delta != last.real_delta
    };
    assert_eq!(
        [plain.smoothing(true), ClockBuilder::new(hz(60)), plain].map(&mut smooths_with),
        [true, true, false]
    );
}

#[test]
fn no_call_runs_a_world_that_is_not_ready() {
    let (mut clock, mut by_hand) = (clock(60), GameClock::new(hz(60)));
    clock.plan(ms(50));
    let ends = [(); 3].map(|()| {
        by_hand.step(&mut ReadyBelow(1));
        clock.commit_step(&mut ReadyBelow(1))
    });
    assert_eq!((ends, clock.tick().get(), by_hand.now().tick().get()), ([false, true, true], 1, 1));
    assert_eq!(counts(clock.settle(Ticks::ONE)), [1, 0, 2]);
}
