use std::time::Duration;

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

#[test]
fn alpha_stays_below_one_as_f32() {
    let mut clock = clock(30);
    clock.advance_by(ns(33_333_333), &mut Stepping);
    assert_eq!(clock.tick(), Tick::ZERO);
    assert!((0.999_999..1.0).contains(&(clock.alpha() as f32)));
}

#[test]
fn it_is_never_before_the_start_of_the_era() {
    let mut clock =
        ClockBuilder::new(hz(10)).start_tick(Tick::new(20)).build(ManualSource::new()).unwrap();
    let mut shown_after = |millis| {
        clock.advance_by(ms(millis), &mut Stepping);
        clock.render_time().as_secs_f64()
    };
    assert_eq!([0, 50, 50, 50].map(&mut shown_after), [2.0, 2.0, 2.0, 2.05]);
    clock.restore(Tick::new(50));
    assert_eq!(clock.render_time_at(0.0).unwrap().as_secs_f64(), 5.0);
    clock.rewind(Tick::new(10));
    assert_eq!(clock.render_time().as_secs_f64(), 1.0);
    clock.commit_ticks(Ticks::new(2));
    assert_eq!(clock.render_time().as_secs_f64(), 1.1);
}

#[test]
fn alpha_waits_while_no_tick_runs_and_invents_none() {
    let mut clock = clock(10);
    clock.advance_by(ms(175), &mut Stepping);
    for millis in [50, 10, 0] {
        clock.advance_by(ms(millis), &mut ReadyBelow(0));
        assert!((0.999_999..1.0).contains(&(clock.alpha() as f32)));
    }
    assert_eq!(counts(clock.advance_by(ms(90), &mut Stepping)), [1, 0, 0]);
    assert_eq!(clock.alpha(), 0.25);
}

#[test]
fn a_rollback_neither_ends_a_wait_nor_brings_back_an_old_one() {
    let mut clock = clock(10);
    clock.advance_by(ms(550), &mut Stepping);
    clock.advance_by(ms(100), &mut ReadyBelow(0));
    clock.rewind(Tick::new(3));
    clock.commit_ticks(Ticks::new(2));
    assert!(clock.alpha() > 0.99);
    clock.run_ticks(Ticks::ONE, &mut Stepping);
    clock.rewind(Tick::new(5));
    assert_eq!(clock.alpha(), 0.5);
}

#[test]
fn another_alpha_must_be_from_zero_to_one() {
    let clock = clock(60);
    assert_eq!(
        [-0.1, 1.1, f64::NAN].map(|alpha| clock.render_time_at(alpha)),
        [Err(Error::AlphaOutOfRange); 3]
    );
    assert_eq!(instant(4, 1.0), instant(5, 0.0));
    assert_ne!(instant(4, 0.5), instant(4, 0.25));
}

#[rstest]
fn differences_stay_fine_after_any_warp(#[values(0, 1 << 62)] tick: u64) {
    assert_eq!(instant(tick + 7, 0.5).secs_since(at(tick)), 0.125);
    assert_eq!(instant(tick, 0.5).secs_since(at(tick + 8)), -0.125);
    assert!((instant(tick + 1, 0.25).secs_after(instant(tick, 0.75)) - 0.5 / 60.0).abs() < 1e-17);
}

#[test]
fn instants_of_other_rates_subtract_but_do_not_order() {
    let mut other = clock(2);
    other.advance_by(ms(1250), &mut Stepping);
    assert_eq!(other.render_time().secs_since(at(30)), 0.25);
    assert_eq!(instant(60, 0.0).secs_after(other.render_time()), 0.25);
    assert_eq!(instant(60, 0.0).partial_cmp(&other.render_time()), None);
}

#[rstest]
fn a_pulse_is_as_smooth_after_any_warp(#[values(1, 31 * 24, 1 << 40)] hours: u64) {
    let start = hours * 3600 * 60;
    for quarter in 0..200 {
        let (early, late) =
            [0, start].map(|base| instant(base + quarter / 4, (quarter % 4) as f64 / 4.0)).into();
        assert!((early.phase(ms(800)) - quarter as f64 / 192.0 % 1.0).abs() < 1e-12);
        assert_eq!(late.phase(ms(800)), early.phase(ms(800)));
        assert_eq!(late.wrapped_secs_f32(ms(3_600_000)), quarter as f32 / 240.0);
    }
}

#[test]
fn a_pulse_stays_in_range() {
    let almost = instant(59, 1.0 - 1e-12);
    assert!((almost.phase(ms(1000)) as f32) < 1.0 && almost.wrapped_secs_f32(ms(1000)) < 1.0);
    assert!((instant(0, 0.75).phase(ms(5)) - 0.5).abs() < 1e-12);
    assert_eq!((almost.phase(Duration::ZERO), almost.wrapped_secs_f32(Duration::ZERO)), (0.0, 0.0));
}

#[test]
fn a_frame_that_only_rolls_back_waits_where_it_ends() {
    let mut clock = clock(10);
    clock.advance_by(ms(550), &mut Stepping);
    clock.plan(ms(100));
    clock.rewind(Tick::new(3));
    clock.settle(Ticks::ZERO);
    assert!(clock.alpha() > 0.99);
}

#[test]
fn the_latest_tick_is_shown_until_the_next_has_run() {
    let mut clock = clock(10);
    clock.advance_by(ms(325), &mut Stepping);
    clock.show_latest();
    for (millis, ready_below) in [(0, 9), (50, 9), (100, 0)] {
        clock.advance_by(ms(millis), &mut ReadyBelow(ready_below));
        assert_eq!(clock.render_time().secs_since(clock.time()), 0.0);
        assert!((0.999_999..1.0).contains(&(clock.alpha() as f32)));
    }
    clock.rewind(Tick::new(1));
    clock.commit_ticks(Ticks::new(2));
    assert_eq!(clock.render_time().as_secs_f64(), 0.3, "a rollback keeps it");
    clock.advance_by(ms(50), &mut Stepping);
    assert_eq!(clock.render_time().as_secs_f64(), 0.325);
}

#[rstest]
fn an_arrival_draws_its_tick(#[values(30, 60, 144)] fps: u32, #[values(1.0, 7.3)] factor: f64) {
    let (mut clock, mut x) = (warped(60, factor), Interpolated::new(0.0));
    clock.pause_at(Tick::new(10)).unwrap();
    for delta in testing::frames::steady(fps).take(50) {
        clock.advance_by(delta, &mut step_fn(|step| x.set(step.now(), x.get(step.now()) + 1.0)));
    }
    assert_eq!(x.sample(clock.render_time()), 10.0);
}

#[test]
fn a_single_step_while_paused_is_seen() {
    let (mut clock, mut x) = (clock(60), Interpolated::new(0.0));
    clock.set_paused(true);
    clock.restore(Tick::new(500));
    for expected in [1.0, 2.0] {
        clock.run_ticks(Ticks::ONE, &mut step_fn(|step| x.set(step.now(), expected)));
        clock.advance_by(ms(16), &mut Stepping);
        assert_eq!(x.sample(clock.render_time()), expected);
    }
}

#[rstest]
fn a_time_of_any_rate_is_reached_exactly(#[values(0, 60 << 50)] base: u64) {
    let shown =
        [(5, 0.0), (5, 0.999), (5, 1.0), (6, 0.0)].map(|(tick, alpha)| instant(base + tick, alpha));
    for time in [at(base + 6), SimTime::new(Tick::new(base / 6 + 1), hz(10))] {
        assert_eq!(shown.map(|at| at.has_reached(time)), [false, false, true, true]);
    }
    let between = SimTime::new(Tick::new(4 * base + 21), hz(240));
    assert_eq!(
        [0.24, 0.25].map(|alpha| instant(base + 5, alpha).has_reached(between)),
        [false, true]
    );
}

#[test]
fn a_delayed_instant_stops_at_tick_zero() {
    let delayed = |ticks| instant(5, 0.5).delayed(Ticks::new(ticks));
    assert_eq!([2, 5].map(delayed), [instant(3, 0.5), instant(0, 0.5)]);
    assert_eq!([6, u64::MAX].map(delayed), [instant(0, 0.0); 2]);
}

#[test]
fn a_cut_lasts_until_the_second_frame_and_plays_no_part_in_comparing() {
    let mut clock = clock(60);
    clock.set_paused(true);
    for _ in 0..2 {
        let first = clock.render_time();
        clock.run_ticks(Ticks::ZERO, &mut Stepping);
        let later = [3, 4, 5].map(|millis| {
            frame(&mut clock, ms(millis), &mut Stepping);
            clock.render_time()
        });
        assert_eq!((first.is_cut(), later.map(|at| at.is_cut())), (true, [true, false, false]));
        assert_eq!((later.map(|at| at.delta()), later), ([3, 4, 5].map(ms), [first; 3]));
        clock.rewind(clock.tick());
        _ = clock.set_rate(hz(30));
        assert!(!clock.render_time().is_cut());
        clock.reset();
    }
    let captured = [(); 2].map(|()| {
        clock.run_for(ms(40), &mut Stepping);
        clock.render_time().is_cut()
    });
    assert_eq!(captured, [true, false]);
}

#[test]
fn an_interpolated_refuses_an_instant_that_it_would_draw_wrongly() {
    let (x, now) = (Interpolated::new(1.0), instant(9, 0.5));
    let delayed = now.delayed(Ticks::ONE);
    for shifted in [delayed, delayed.at_rate(hz(10)), GameTime::new(at(0)).dilated_at(now)] {
        assert!(panic_of(|| x.sample(shifted)).contains("`History`"));
        assert!(panic_of(|| *x.sample_discrete(shifted)).contains("`History`"));
    }
    assert_eq!(x.sample(now.delayed(Ticks::ZERO).at_rate(hz(10))), 1.0);
}
