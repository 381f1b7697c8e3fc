use std::time::Duration;

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

fn catching_up(rate: u32, most: Duration) -> Clock {
    ClockBuilder::new(hz(rate)).catch_up(most).build(ManualSource::new()).unwrap()
}

fn owed_and_dropped(clock: &Clock) -> [u64; 2] {
    [clock.status().owed_ticks, clock.status().dropped_ticks].map(Ticks::get)
}

#[rstest]
#[case(Duration::ZERO, 88)]
#[case(ms(500), 93)]
#[case(Duration::MAX, 100)]
fn a_server_makes_up_for_a_slow_tick(#[case] most: Duration, #[case] ticks: u64) {
    let mut clock = catching_up(10, most);
    let time = clock.source().clone();
    let mut world =
        step_fn(|step| time.advance(ms(if step.tick().get() == 20 { 2000 } else { 0 })));
    while time.now() < ms(10_000) {
        let wait = clock.time_until_next_tick().unwrap();
        frame(&mut clock, wait, &mut world);
    }
    assert_eq!((clock.tick().get(), owed_and_dropped(&clock)), (ticks, [0, 100 - ticks]));
}

#[rstest]
#[case(ms(249), 2)]
#[case(ms(300), 3)]
#[case(ms(99), 0)]
fn the_limit_is_in_whole_ticks(#[case] most: Duration, #[case] owed: u64) {
    let mut clock = catching_up(10, most);
    clock.advance_by(ms(2000), &mut Stepping);
    assert_eq!(owed_and_dropped(&clock), [owed, 12 - owed]);
}

#[test]
fn a_limit_made_from_ticks_is_that_many_ticks() {
    let mut clock = catching_up(60, hz(60).duration_of(Ticks::new(5)));
    clock.advance_by(ms(1000), &mut Stepping);
    assert_eq!(clock.status().owed_ticks.get(), 5);
}

#[test]
fn hours_offline_are_coasted_at_once_or_stepped_within_the_limits() {
    let mut clock = clock(60);
    clock.owe(hz(60).ticks_in(Duration::from_secs(8 * 3600)));
    assert_eq!(counts(clock.clone().advance_by(ms(50), &mut Coasting)), [1, 1_728_002, 0]);
    assert_eq!(counts(clock.advance_by(ms(50), &mut Stepping)), [8, 0, 0]);
    assert_eq!(counts(clock.advance_by(ms(50), &mut halting_at(11))), [4, 0, 0]);
    assert_eq!(owed_and_dropped(&clock), [1_727_994, 0]);
    clock.forgive_owed();
    assert_eq!(owed_and_dropped(&clock), [0, 1_727_994]);
}

#[test]
fn warp_adds_nothing_to_what_is_owed() {
    let mut clock = catching_up(60, Duration::MAX);
    clock.owe(Ticks::new(7));
    clock.set_time_scale(scale(1e5));
    clock.advance_by(ms(16), &mut Stepping);
    assert_eq!(owed_and_dropped(&clock), [7, 96_000 - 1967]);
}

#[test]
fn any_number_can_be_owed() {
    let mut clock = catching_up(60, Duration::MAX);
    [Ticks::MAX; 2].into_iter().for_each(|ticks| clock.owe(ticks));
    assert_eq!(counts(clock.advance_by(Duration::MAX, &mut Stepping))[0], 8);
    clock.advance_by(ms(50), &mut Coasting);
    assert_eq!((clock.tick(), clock.time_until_next_tick()), (Tick::MAX, None));
}

#[test]
fn new_limits_keep_what_is_owed_and_bad_ones_change_nothing() {
    let builder = ClockBuilder::new(hz(50));
    let mut clock = builder.catch_up(ms(1000)).build(ManualSource::new()).unwrap();
    frame(&mut clock, ms(1000), &mut Stepping);
    clock.set_limits(builder.max_steps(Ticks::new(2))).unwrap();
    assert!(clock.set_limits(builder.max_steps(Ticks::ZERO)).is_err());
    assert_eq!(counts(frame(&mut clock, ms(100), &mut Stepping)), [2, 0, 3]);
    assert_eq!(clock.status().owed_ticks.get(), 42);
}

#[test]
fn time_slept_at_a_scale_of_zero_is_not_owed() {
    let mut clock =
        ClockBuilder::new(hz(60)).catch_up(ms(99_000)).build(ManualSource::new()).unwrap();
    clock.set_time_scale(TimeScale::ZERO);
    clock.source().advance(ms(60_000));
    clock.set_time_scale(TimeScale::REAL_TIME);
    assert_eq!(counts(frame(&mut clock, ms(50), &mut Coasting)), [1, 2, 0]);
}

#[test]
fn one_limit_can_be_changed_and_the_others_stay() {
    let builder = ClockBuilder::new(hz(60)).catch_up(ms(500)).work_budget(ms(8)).smoothing(true);
    let mut clock = builder.build(ManualSource::new()).unwrap();
    clock.set_limits(clock.limits().max_steps(Ticks::new(20))).unwrap();
    assert_eq!(clock.limits(), builder.max_steps(Ticks::new(20)));
    assert_eq!(counts(frame(&mut clock, ms(1000), &mut Stepping)), [20, 0, 10]);
}

#[test]
fn a_late_join_catches_up_as_fast_as_the_work_budget_allows() {
    let time = ManualSource::new();
    let mut clock = ClockBuilder::new(hz(30)).work_budget(ms(8)).build(time.clone()).unwrap();
    let usual = clock.limits();
    clock.owe(hz(30).ticks_in(ms(20 * 60_000)));
    let mut frames = 0;
    while clock.status().owed_ticks > Ticks::ZERO {
        clock.set_limits(usual.max_steps(Ticks::MAX)).unwrap();
        clock.advance_by(ns(16_666_667), &mut step_fn(|_| time.advance(ns(20_000))));
        frames += 1;
    }
    assert!((85..95).contains(&frames), "{frames}");
}
