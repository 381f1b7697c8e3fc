use std::time::Duration;

use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::testing::frames;

use crate::common::*;

#[rstest]
fn easing_is_equal_at_any_frame_rate(#[values(10, 125, 100_000)] fps: u32) {
    let mut camera = Damped::new(0.0_f64, ms(100));
    assert_eq!(*camera.follow(100.0, Duration::ZERO), 0.0);
    frames::steady(fps).take(fps as usize / 5).for_each(|delta| _ = camera.follow(100.0, delta));
    assert!((camera.value() - 75.0).abs() < 1e-9);
}

#[rstest]
fn a_moving_target_is_trailed_by_one_distance_under_any_jitter(#[values(7, 60, 500)] fps: u32) {
    let (mut camera, mut secs) = (Damped::new(0.0, ms(100)), 0.0);
    for delta in frames::hitching(fps, 1).take(500) {
        secs += delta.as_secs_f64();
        let gap = 30.0 * secs - camera.follow(30.0 * secs, delta);
        let exact = 30.0 * 0.1 / std::f64::consts::LN_2 * (1.0 - 0.5_f64.powf(secs / 0.1));
        assert!((gap - exact).abs() < 1e-9, "{gap} and {exact}");
    }
}

#[test]
fn extreme_times_give_the_value_or_the_target() {
    let after = |half_life, delta| *Damped::new(1.0_f64, half_life).follow(3.0, delta);
    assert_eq!([after(ns(0), ns(0)), after(ns(0), ms(5)), after(ns(1), Duration::MAX)], [3.0; 3]);
    assert_eq!(after(Duration::MAX, ns(1)), 1.0);
}

#[test]
fn a_shift_keeps_the_motion_and_a_teleport_ends_it() {
    let mut camera = Damped::new(0.0_f64, ms(50));
    camera.set_half_life(ms(100));
    camera.follow(8.0, Duration::ZERO);
    camera.shift(|x| *x += 100.0);
    assert!((camera.follow(108.0, ms(100)) - 104.0).abs() < 1e-12);
    camera.teleport(-5.0);
    assert_eq!(*camera.follow(-5.0, ms(16)), -5.0);
}

#[rstest::rstest]
fn it_trails_no_further_at_any_speed_than_at_real_time(#[values(0.1, 1.0, 100.0, 1e5)] speed: f64) {
    let (mut clock, mut camera) = (warped(60, speed), Damped::new(500.0, ms(120)));
    let at_real_time = 100.0 * 0.12 / std::f64::consts::LN_2;
    let mut trail = 0.0;
    for delta in tickwarp::testing::frames::jittered(60, 1).take(200) {
        clock.advance_by(delta, &mut Coasting);
        let ship = 100.0 * clock.render_time().as_secs_f64();
        trail = ship - camera.follow_at(ship, clock.render_time());
        assert!((0.0..at_real_time + 1e-3).contains(&trail), "{trail}");
    }
    assert!((trail / at_real_time / speed.min(1.0) - 1.0).abs() < 0.01, "{trail}");
}

#[test]
fn it_cuts_at_a_jump_that_it_did_not_see_and_eases_in_a_pause() {
    let (mut clock, mut camera) = (clock(60), Damped::new(0.0, ms(100)));
    camera.follow_at(0.0, clock.render_time());
    clock.restore(Tick::new(9));
    clock.set_paused(true);
    (0..3).for_each(|_| _ = clock.advance_by(ms(100), &mut Stepping));
    assert_eq!(*camera.follow_at(64.0, clock.render_time()), 64.0);
    let eased: f64 = *camera.follow_at(0.0, clock.render_time());
    assert!((camera.follow_at(0.0, clock.render_time()) / eased - 0.5).abs() < 1e-9);
}

#[test]
fn a_nan_passes() {
    let mut camera = Damped::new(0.0, ms(100));
    camera.follow(f64::NAN, ms(16));
    assert_eq!(*camera.follow(3.0, ms(16)), 3.0);
}
