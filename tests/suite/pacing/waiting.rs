use std::time::Duration;

use proptest::prelude::*;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

#[test]
fn the_limiter_waits_for_the_grid_and_not_a_period() {
    let mut clock = clock(200);
    clock.source().advance(ns(5_500_000));
    assert_eq!(clock.time_until_next_tick(), Some(Duration::ZERO));
    clock.advance(&mut Stepping);
    assert_eq!(clock.time_until_next_tick(), Some(ns(4_500_000)));
    clock.source().advance(ms(1));
    assert_eq!(clock.time_until_next_tick(), Some(ns(3_500_000)));
}

#[test]
fn no_tick_is_coming_while_time_stands_still() {
    assert_eq!(warped(60, 0.0).time_until_next_tick(), None);
    let mut clock = clock(60);
    clock.set_paused(true);
    assert_eq!(clock.time_until_next_tick(), None);
}

#[test]
fn slew_and_scale_multiply_and_leave_each_other_and_the_guard_alone() {
    let (mut clock, fast) = (clock(100), Slew::from_f64(1.03).unwrap());
    clock.set_slew(fast);
    assert_eq!(counts(clock.clone().advance_by(ms(10_000), &mut Coasting)), [1, 12, 1017]);
    frames::steady(7919).take(7919).for_each(|delta| _ = clock.advance_by(delta, &mut Stepping));
    assert_eq!((clock.tick().get(), clock.alpha(), clock.achieved_time_scale()), (103, 0.0, 1.0));

    clock.set_time_scale(scale(10.0));
    assert_eq!(clock.advance_by(ms(100), &mut Stepping).stepped.get(), 103);
    assert_eq!(clock.status().slew, fast);
    clock.set_slew(Slew::default());
    assert_eq!(
        (clock.time_scale(), clock.advance_by(ms(100), &mut Stepping).stepped.get()),
        (scale(10.0), 100)
    );
}

#[test]
fn smoothing_budget_slew_and_pacing_change_no_state() {
    struct Nested(Farm, Clock);

    impl Nested {
        fn run(&mut self, ticks: Ticks) {
            let Self(farm, clock) = self;
            clock.pause_at(clock.tick() + ticks).unwrap();
            clock.set_paused(false);
            let source = clock.source().clone();
            for (index, jitter) in (0..).zip(frames::hitching(90, clock.tick().get())) {
                clock.set_slew(Slew::from_f64(0.95 + 0.01 * f64::from(index % 10)).unwrap());
                let wait = clock.time_until_next_tick().unwrap();
                let mut costly = step_fn(|step| {
                    source.advance(ms(3));
                    farm.step(step);
                });
                if frame(clock, wait + jitter, &mut costly).arrived {
                    return;
                }
            }
        }
    }

    // The check's reference steps the farm directly, and its coasts go through the inner clock.
    impl FixedStepper for Nested {
        fn step(&mut self, _: &mut Step) {
            self.1.commit_step(&mut self.0);
        }

        fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
            self.run(limit);
            limit
        }
    }

    let builder = ClockBuilder::new(hz(60)).smoothing(true).work_budget(ms(8));
    let new_world = || Nested(Farm::new(), builder.build(ManualSource::new()).unwrap());
    check_determinism(hz(60), Ticks::new(1000), new_world, |world, _| world.0.clone()).unwrap();
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_wait_is_exact_to_the_nanosecond(
        ticks in 1..70_000_u32,
        seconds in 1..1100_u32,
        factor in prop_oneof![Just(1.0), 0.001..3.0, 1.0..1e9],
        slew in prop_oneof![Just(1.0), 0.9..1.1],
        passed in 0..50_000_000_u64,
    ) {
        let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_ratio(ticks, seconds).unwrap());
        clock.set_time_scale(scale(factor));
        clock.set_slew(Slew::from_f64(slew).unwrap());
        frame(&mut clock, ns(passed), &mut Coasting);
        let wait = clock.time_until_next_tick().unwrap();
        prop_assert_eq!(frame(&mut clock, wait - ns(1), &mut Coasting).ran(), Ticks::ZERO);
        prop_assert!(frame(&mut clock, ns(1), &mut Coasting).ran() > Ticks::ZERO);
    }
}

#[test]
fn the_wait_counts_from_the_new_reading_of_a_source_that_went_back() {
    let mut clock = clock(100);
    frame(&mut clock, ms(1000), &mut Stepping);
    *clock.source_mut() = ManualSource::new();
    clock.advance(&mut Stepping);
    clock.source().advance(ms(4));
    assert_eq!(clock.time_until_next_tick(), Some(ms(6)));
}
