use std::time::Duration;

use proptest::prelude::*;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

fn delta() -> impl Strategy<Value = Duration> {
    prop_oneof![4 => 0..40_000_000_u64, 1 => 0..100_u64, 1 => 0..6_000_000_000_u64].prop_map(ns)
}

/// In billionths, so that a model can use it exactly.
fn billionths() -> impl Strategy<Value = u64> {
    prop_oneof![Just(1_000_000_000), 0..4_000_000_000_u64, 0..1_000_000_000_000_000_u64]
}

fn rate() -> impl Strategy<Value = TickRate> {
    let ratio = prop_oneof![
        (1..2000_u32, Just(1)),
        (1..100_000_u32, 1..2000_u32),
        (any::<u32>(), 5000..u32::MAX)
    ];
    ratio.prop_filter_map("a valid rate", |(ticks, seconds)| {
        TickRate::from_ratio(ticks, seconds).ok()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn ticks_run_plus_dropped_are_exact_however_time_is_cut(
        rate in rate(),
        frames in prop::collection::vec((delta(), billionths()), 1..40),
    ) {
        let mut clock = SimulationClock::new(ManualSource::new(), rate);
        let (ticks, seconds) = rate.as_ratio();
        let one_tick = u128::from(seconds) * 10_u128.pow(18);
        let mut exact = 0;
        for (delta, billionths) in frames {
            clock.set_time_scale(scale(billionths as f64 / 1e9));
            clock.advance_by(delta, &mut Coasting);
            exact += delta.as_nanos() * u128::from(billionths) * u128::from(ticks);
            prop_assert_eq!(u128::from(clock.tick().get() + clock.status().dropped_ticks.get()), exact / one_tick);
            let alpha = ((exact % one_tick) as f64 / one_tick as f64).min(1.0 - f64::from(f32::EPSILON) / 2.0);
            prop_assert!((clock.alpha() - alpha).abs() < 1e-14);
        }
    }

    #[test]
    fn the_plan_follows_its_formula(rate in 1..2000_u32, delta in delta(), billionths in billionths(), max_steps in 1..50_u64) {
        let mut clock = ClockBuilder::new(hz(rate)).max_steps(Ticks::new(max_steps)).build(ManualSource::new()).unwrap();
        clock.set_time_scale(scale(billionths as f64 / 1e9));
        let plan = clock.plan(delta);

        let (billion, max_steps, scale) = (1_000_000_000_u128, u128::from(max_steps), u128::from(billionths));
        let usable = delta.min(ms(100)).as_nanos();
        let asked = delta.as_nanos() * scale * u128::from(rate) / billion.pow(2);
        let (budget, reach) = if scale <= billion {
            (max_steps, 0)
        } else {
            let budget = (max_steps * scale).div_ceil(billion).min(max_steps.max((122_880 * usable).div_ceil(billion)));
            (budget, (scale * usable * u128::from(rate)).div_ceil(billion.pow(2)))
        };
        prop_assert_eq!([plan.wanted, plan.budget].map(|ticks| u128::from(ticks.get())), [asked.min(budget.max(reach)), budget]);
    }

    #[test]
    fn render_time_never_goes_back(
        smoothing: bool,
        frames in prop::collection::vec((delta(), 0..9_u8, 0.0..3.0_f64), 1..80),
    ) {
        let mut clock = ClockBuilder::new(hz(60)).smoothing(smoothing).build(ManualSource::new()).unwrap();
        let mut shown = clock.render_time();
        for (delta, action, number) in frames {
            let tick = clock.tick().get();
            match action {
                0 => clock.set_paused(number < 1.0),
                1 => clock.set_time_scale(scale(number)),
                2 => _ = clock.advance_by(delta, &mut ReadyBelow(tick + number as u64)),
                3 => _ = clock.advance_by(delta, &mut halting_at(tick)),
                4 => _ = clock.run_ticks(Ticks::new(number as u64), &mut Stepping),
                5 => _ = clock.plan(delta),
                6 => clock.pause_at(Tick::new(tick + number as u64)).unwrap(),
                _ => _ = clock.advance_by(delta, &mut Coasting),
            }
            let now = clock.render_time();
            prop_assert!(now >= shown && now.as_secs_f64() >= shown.as_secs_f64());
            prop_assert!((-1.0 / 60.0..=0.0).contains(&now.secs_since(clock.time())));
            shown = now;
        }
    }

    #[test]
    fn the_state_at_a_tick_is_the_same_however_it_is_reached(
        end in 1..1500_u64,
        fps in prop_oneof![Just(60), Just(144), 5..300_u32],
        jitter: Option<u64>,
        factor in prop_oneof![Just(1.0), 0.5..200.0, Just(1e5)],
        coasts: bool,
    ) {
        let (mut stepped, mut game_clock) = (Farm::new(), GameClock::new(hz(60)));
        (0..end).for_each(|_| game_clock.step(&mut stepped));

        let (mut farm, mut clock) = (Farm::new(), warped(60, factor));
        let mut deltas: Box<dyn Iterator<Item = Duration>> = match jitter {
            Some(seed) => Box::new(frames::hitching(fps, seed)),
            None => Box::new(frames::steady(fps)),
        };
        clock.pause_at(Tick::new(end)).unwrap();
        for delta in deltas.by_ref().take(100_000) {
            let world: &mut dyn FixedStepper = if coasts { &mut farm } else { &mut step_fn(|step| farm.step(step)) };
            if frame(&mut clock, delta, &mut &mut *world).arrived {
                break;
            }
        }
        prop_assert_eq!(farm, stepped);
    }

    #[test]
    fn a_driven_frame_agrees_with_plan_and_settle(
        frames in prop::collection::vec((prop_oneof![4 => 0..25_u64, 1 => Just(0), 1 => 0..1500_u64], 0..14_u8), 1..80),
    ) {
        let (mut driven, mut by_hand) = (clock(60), clock(60));
        for (millis, action) in frames {
            for clock in [&mut driven, &mut by_hand] {
                match action {
                    0 => clock.set_time_scale(scale(2.0)),
                    1..=3 => clock.set_time_scale(TimeScale::REAL_TIME),
                    4 => _ = clock.plan(ms(millis)),
                    _ => {}
                }
            }
            let is_ready = action != 5;
            let report = driven.advance_by(ms(millis), &mut ReadyBelow(if is_ready { u64::MAX } else { 0 }));

            let plan = by_hand.plan(ms(millis));
            let (ran, dropped) = (if is_ready { plan.wanted.min(plan.budget) } else { Ticks::ZERO }, by_hand.status().dropped_ticks);
            by_hand.commit_ticks(ran);
            by_hand.settle(ran);
            prop_assert_eq!(driven.status(), by_hand.status());
            prop_assert_eq!((report.stepped, report.dropped), (ran, by_hand.status().dropped_ticks - dropped));
        }
    }

    #[test]
    fn a_scale_survives_its_own_float(value in prop_oneof![1e-9..10.0, 1e6..1e9_f64]) {
        prop_assert_eq!(scale(scale(value).as_f64()), scale(value));
        prop_assert!((scale(value).as_f64() - value).abs() <= 1e-9);
    }
}
