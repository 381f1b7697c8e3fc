//! The cookbook's recipes, on more inputs than its snippets.

use std::mem;
use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::testing::frames;

use crate::common::*;

#[rstest::rstest]
fn a_damped_camera_does_not_feel_a_shift_of_origin(#[values(20, 60, 144)] fps: u32) {
    let offsets = |limit: f64| {
        let (mut clock, mut ship, mut origin) = (clock(60), Interpolated::new(0.0), 0.0);
        let (mut camera, mut cameras_origin) = (Damped::new(0.0, ms(100)), 0.0);
        let offset = |delta| {
            let mut world = step_fn(|step| {
                ship.set(step.now(), ship.get(step.now()) + 2.0);
                if *ship.get(step.now()) > limit {
                    origin += 100.0;
                    ship.shift(|x| *x -= 100.0);
                }
            });
            frame(&mut clock, delta, &mut world);
            let moved = origin - mem::replace(&mut cameras_origin, origin);
            camera.shift(|x| *x -= moved);
            let drawn: f64 = ship.sample(clock.render_time());
            drawn - camera.follow(drawn, delta)
        };
        frames::steady(fps).take(500).map(offset).collect::<Vec<_>>()
    };
    assert!(offsets(100.0).iter().zip(offsets(f64::MAX)).all(|(a, b)| (a - b).abs() < 1e-9));
}

#[rstest::rstest]
#[case(1.0, 0.5)]
#[case(0.001, 4.0)]
#[case(2.0, 0.0)]
fn a_cooldown_keeps_its_ticks_in_another_zone(#[case] from: f64, #[case] to: f64) {
    let (mut own, mut spell) = (GameTime::new(at(0)), Cooldown::new(Ticks::new(500)));
    own.set_dilation(at(0), scale(from));
    spell.restart(own.dilated(at(36_000)));
    own.set_dilation(at(36_000), scale(to));
    let left = |tick| spell.remaining(own.dilated(at(tick))).get();
    assert_eq!([left(36_000), left(36_100)], [500, 500 - (100.0 * to) as u64]);
}

#[rstest::rstest]
fn a_hidden_tab_loses_no_tick(
    #[values(0.5, 1.0, 2.0, 50.0)] speed: f64,
    #[values(1, 60)] secs: u64,
) {
    let worlds: [&mut dyn FixedStepper; 2] = [&mut Coasting, &mut Stepping];
    for world in worlds {
        let builder =
            ClockBuilder::new(TickRate::HZ_60).max_steps(Ticks::MAX).max_warp_frame(Duration::MAX);
        let mut clock = builder.build(ManualSource::new()).unwrap();
        clock.set_time_scale(scale(speed));
        (0..3).for_each(|_| _ = frame(&mut clock, ms(1000 * secs), &mut &mut *world));
        assert_eq!(clock.tick().get(), (180.0 * speed) as u64 * secs);
    }
}

#[rstest::rstest]
fn a_film_has_even_steps(#[values(20, 60)] rate: u32, #[values(5, 24, 60)] fps: u32) {
    let (mut clock, mut secs) = (clock(rate), Interpolated::new(0.0));
    clock.run_ticks(Ticks::ONE, &mut step_fn(|step| secs.set(step.now(), step.delta_secs_f64())));
    for (picture, delta) in (0..300).zip(frames::steady(fps)) {
        assert!(
            (secs.sample(clock.render_time()) - f64::from(picture) / f64::from(fps)).abs() < 1e-6
        );
        clock.run_for(
            delta,
            &mut step_fn(|step| secs.set(step.now(), (step.now() + Ticks::ONE).as_secs_f64())),
        );
    }
}

#[rstest::rstest]
fn a_warp_eases_up_and_arrives_at_real_time(
    #[values(10, 60)] rate: u32,
    #[values(3, 60, 144)] fps: u32,
) {
    let mut clock = clock(rate);
    let (landing, mut speeds) = (clock.time() + Ticks::new(36_000 * u64::from(rate)), vec![1.0]);
    let mut deltas = frames::steady(fps).enumerate();
    while clock.time() < landing {
        let (number, delta) = deltas.next().unwrap();
        let delta = if number % 97 == 96 { ms(700) } else { delta };
        let rising = clock.time_scale().as_f64() * (4.0 * delta.as_secs_f64()).exp2();
        let falling = landing.secs_since(clock.time()) / (0.5 + delta.as_secs_f64());
        clock.set_time_scale(TimeScale::of(rising.min(falling).clamp(1.0, 10_000.0)));
        clock.advance_by(delta, &mut Coasting);
        speeds.push(clock.time_scale().as_f64());
    }
    assert!(speeds[1] < 3.0 && speeds.contains(&10_000.0));
    assert_eq!((speeds.last(), clock.is_paused()), (Some(&1.0), false));
}
