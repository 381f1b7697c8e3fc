use std::time::Duration;

use rstest::rstest;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

#[derive(serde::Deserialize)]
struct Vector {
    delta_ns: u64,
    time_scale: f64,
    coasting: u8,
    wanted: u64,
    budget: u64,
    ran: u64,
    tick: u64,
    dropped_ticks: u64,
    alpha: f64,
    achieved_time_scale: f64,
    render_time_s: f64,
}

#[rstest]
fn the_plan_vectors_hold(#[values(false, true)] driven: bool) {
    let mut reader = csv::Reader::from_reader(&include_bytes!("../../data/plan-vectors.csv")[..]);
    let rows: Vec<Vector> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 600);

    let mut clock = clock(64);
    for (line, row) in (2..).zip(rows) {
        clock.set_time_scale(scale(row.time_scale));
        if driven {
            let world: &mut dyn FixedStepper =
                if row.coasting == 1 { &mut Coasting } else { &mut Stepping };
            assert_eq!(
                clock.advance_by(ns(row.delta_ns), world).ran().get(),
                row.ran,
                "line {line}"
            );
        } else {
            let plan = clock.plan(ns(row.delta_ns));
            assert_eq!(
                (plan.wanted.get(), plan.budget.get()),
                (row.wanted, row.budget),
                "line {line}"
            );
            clock.commit_ticks(Ticks::new(row.ran));
            clock.settle(Ticks::new(row.ran));
        }
        let status = clock.status();
        assert_eq!(
            (
                status.tick.get(),
                status.dropped_ticks.get(),
                status.alpha,
                clock.render_time().as_secs_f64()
            ),
            (row.tick, row.dropped_ticks, row.alpha, row.render_time_s),
            "line {line}"
        );
        assert!(
            (status.achieved_time_scale / row.achieved_time_scale - 1.0).abs() < 1e-12,
            "line {line}"
        );
    }
}

#[rstest]
fn a_second_is_exactly_sixty_ticks(#[values(11, 60, 61, 144, 1000, 99_991)] fps: u32) {
    let mut clock = clock(60);
    frames::steady(fps)
        .take(fps as usize)
        .for_each(|delta| _ = frame(&mut clock, delta, &mut Stepping));
    assert_eq!((clock.tick().get(), clock.alpha(), clock.time().as_secs_f64()), (60, 0.0, 1.0));
}

#[test]
fn an_ntsc_rate_is_exact() {
    let mut clock =
        SimulationClock::new(ManualSource::new(), TickRate::from_ratio(60_000, 1001).unwrap());
    frames::steady(30).take(30 * 1001).for_each(|delta| _ = clock.advance_by(delta, &mut Stepping));
    assert_eq!((clock.tick().get(), clock.alpha()), (60_000, 0.0));
}

#[test]
fn speed_is_reported_honestly_and_leaves_no_debt() {
    let mut clock = warped(64, 2000.0);
    clock.plan(ns(15_625_000));
    assert_eq!(clock.commit_ticks(Ticks::new(100)), Tick::new(100));
    clock.settle(Ticks::new(100));
    assert_eq!((clock.status().dropped_ticks.get(), clock.achieved_time_scale()), (1900, 100.0));
    assert_eq!(clock.plan(Duration::ZERO).wanted, Ticks::ZERO);
    clock.settle(Ticks::ZERO);
    assert_eq!(clock.achieved_time_scale(), 100.0, "a frame of zero length leaves it");
    clock.advance_by(ns(1), &mut Stepping);
    assert_eq!(clock.achieved_time_scale(), 2000.0, "a frame too short for a tick keeps up");
    clock.set_paused(true);
    assert_eq!(clock.achieved_time_scale(), 0.0);
}

#[test]
fn settling_twice_or_too_much_changes_nothing() {
    let mut clock = clock(60);
    clock.plan(ms(50));
    clock.commit_tick();
    clock.settle(Ticks::new(99));
    clock.settle(Ticks::ZERO);
    assert_eq!((clock.status().dropped_ticks, clock.achieved_time_scale()), (Ticks::ZERO, 1.0));
}

#[test]
fn the_spiral_of_death_settles() {
    let time = ManualSource::new();
    let mut clock =
        ClockBuilder::new(hz(100)).max_steps(Ticks::new(8)).build(time.clone()).unwrap();
    let mut slow = step_fn(|_| time.advance(ms(20)));
    time.advance(ms(10));
    let reports: Vec<_> = (0..20).map(|_| counts(clock.advance(&mut slow))).collect();
    assert!(reports.iter().all(|report| report[0] <= 8));
    assert_eq!(reports[19], [8, 0, 8]);
}

#[rstest]
#[case::a_minute(64, 60, [8, 0, 3832])]
#[case::suspend(60, 8 * 3600, [8, 0, 1_727_992])]
#[case::a_fast_rate(1000, 1, [125, 0, 875])]
#[case::a_slow_rate(10, 1, [8, 0, 2])]
#[case::rounded_up(75, 1, [10, 0, 65])]
fn a_stall_is_dropped_once(#[case] rate: u32, #[case] secs: u64, #[case] expected: [u64; 3]) {
    let mut clock = clock(rate);
    assert_eq!(counts(clock.clone().advance_by(ms(1000 * secs), &mut Coasting))[2], expected[2]);
    assert_eq!(counts(frame(&mut clock, ms(1000 * secs), &mut Stepping)), expected);
    assert_eq!(counts(frame(&mut clock, ms(50), &mut Stepping)), [u64::from(rate) / 20, 0, 0]);
}

#[test]
fn the_step_ceiling_is_at_least_twice_the_rate() {
    assert_eq!(warped(1_000_000, 100.0).plan(ms(100)).budget.get(), 200_000);
}

#[test]
fn every_limit_can_be_set_but_not_to_zero() {
    let builder = ClockBuilder::new(hz(100));
    let limited = builder
        .max_steps(Ticks::new(2))
        .max_warp_frame(ms(10))
        .max_step_rate(1000)
        .start_tick(Tick::new(7));
    let mut clock = limited.build(ManualSource::new()).unwrap();
    clock.set_time_scale(scale(50.5));
    let plan = clock.plan(ms(1000));
    assert_eq!((clock.tick().get(), plan.wanted.get(), plan.budget.get()), (7, 51, 10));

    for (zeroed, name) in [
        (builder.max_steps(Ticks::ZERO), "max_steps"),
        (builder.max_warp_frame(Duration::ZERO), "max_warp_frame"),
        (builder.max_step_rate(0), "max_step_rate"),
        (builder.work_budget(Duration::ZERO), "work_budget"),
    ] {
        assert!(zeroed.build(ManualSource::new()).unwrap_err().to_string().contains(name));
    }
}

#[rstest]
fn a_plan_left_open_is_settled_with_what_was_committed(#[values(false, true)] by_run_ticks: bool) {
    let mut clock = clock(60);
    let mut taken = None;
    let mut world = step_fn(|step| {
        taken = Some(step.unique_now());
        if step.tick().get() == 2 {
            step.halt();
            panic!("a bug in the world");
        }
    });
    let frame = std::panic::AssertUnwindSafe(|| clock.advance_by(ms(100), &mut world));
    assert!(std::panic::catch_unwind(frame).is_err());
    assert!(Some(take_a_stamp(&mut clock)) > taken, "the stamps of the broken step stay taken");

    let report = if by_run_ticks {
        clock.run_ticks(Ticks::new(3), &mut Stepping)
    } else {
        clock.advance_by(ms(50), &mut Stepping)
    };
    assert_eq!(
        (counts(report), clock.tick().get(), clock.status().dropped_ticks.get()),
        ([3, 0, 0], 5, 4)
    );
}

#[test]
fn what_the_accumulator_holds_does_not_move_the_limits() {
    let mut clock = warped(10, 1e-9);
    clock.advance_by(ns(1), &mut Stepping);
    clock.set_time_scale(scale(1e5));
    assert_eq!(clock.plan(ms(1000)).wanted.get(), 100_000);
}

#[test]
fn a_low_step_ceiling_or_warp_frame_gives_way_to_the_stall_guard() {
    let builder = ClockBuilder::new(hz(60));
    let plan = |builder: ClockBuilder, delta| {
        let mut clock = builder.build(ManualSource::new()).unwrap();
        clock.set_time_scale(scale(10.0));
        clock.plan(delta)
    };
    assert_eq!(plan(builder.max_step_rate(200), ms(7)).budget.get(), 8);
    assert_eq!(plan(builder.max_warp_frame(ms(10)), ms(1000)).wanted.get(), 80);
}
