use proptest::prelude::*;
use rstest::rstest;
use tickwarp::testing::frames;
use tickwarp::*;

use crate::common::*;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_inner_tick_runs_in_the_step_in_which_it_begins(
        outer in 1..200_u32,
        (ticks, seconds) in (1..500_u32, 1..8_u32),
        start in prop_oneof![Just(0), 0..1_u64 << 50],
    ) {
        let (mut clock, inner) = (clock(outer), TickRate::from_ratio(ticks, seconds).unwrap());
        clock.restore(Tick::new(start));
        let mut expected = (u128::from(start) * u128::from(ticks)).div_ceil(u128::from(outer * seconds));
        clock.run_ticks(Ticks::new(50), &mut step_fn(|step| {
            let (now, step_of) = (step.now(), |tick: u128| (tick * u128::from(outer * seconds) / u128::from(ticks)) as u64);
            assert_eq!(now.next_at_rate(inner).get(), step_of(expected));
            step.at_rate(inner, |slow| {
                assert_eq!((slow.now(), step_of(expected)), (SimTime::new(Tick::new(expected as u64), inner), now.tick().get()));
                expected += 1;
            });
            assert!(step.now() == now && step_of(expected) > now.tick().get());
        }));
    }
}

#[test]
fn stamps_and_halts_are_the_outer_steps_at_any_depth() {
    let mut stamps = Vec::new();
    let report = clock(60).run_ticks(
        Ticks::new(9),
        &mut step_fn(|step| {
            step.at_rate(hz(120), |fast| {
                fast.at_rate(hz(240), |faster| {
                    stamps.push((faster.unique_now(), faster.delta_secs_f64()))
                });
                fast.halt();
            });
            stamps.push((step.unique_now(), step.delta_secs_f64()));
        }),
    );
    assert!(report.halted && stamps.iter().all(|(stamp, _)| stamp.time() == at(0)));
    assert!(
        stamps
            .iter()
            .map(|(stamp, delta)| (stamp.sequence(), 1.0 / delta))
            .eq((1..).zip([240.0, 240.0, 240.0, 240.0, 60.0]))
    );
}

#[rstest]
fn a_slow_systems_value_moves_in_every_frame(#[values(10, 7, 25, 59, 60)] rate: u32) {
    let (mut clock, mut secs, mut drawn) = (clock(60), Interpolated::new(0.0), 0.0);
    for (frame, delta) in frames::steady(144).take(500).enumerate() {
        clock.advance_by(
            delta,
            &mut step_fn(|step| {
                step.at_rate(hz(rate), |slow| {
                    secs.set(slow.now(), (slow.now() + Ticks::ONE).as_secs_f64())
                });
            }),
        );
        let at = clock.render_time();
        let now = secs.sample(at.at_rate(hz(rate)));
        assert!(frame < 2 || (now > drawn && now - drawn < 2.0 / 144.0), "frame {frame}");
        assert!((now - at.as_secs_f64()).abs() < if 60 % rate == 0 { 1e-12 } else { 1.0 / 60.0 });
        drawn = now;
    }
}

#[test]
fn an_instant_at_a_rate_that_divides_or_multiplies_is_the_same_moment() {
    for at in [clock(60).render_time(), instant(11, 1.0), instant(12, 0.0), instant(13, 0.5)] {
        for rate in [10, 60, 240] {
            assert!(at.at_rate(hz(rate)).secs_after(at).abs() < 1e-15);
        }
    }
}
