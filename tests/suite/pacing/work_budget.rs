use std::time::Duration;

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

use std::cell::Cell;

/// One frame of endless warp, with steps of the given costs: its work, steps and reads.
fn busy_frame(budget: Duration, cost: impl Fn(u64) -> Duration) -> (Duration, u64, u64) {
    let (now, reads) = (Cell::new(Duration::ZERO), Cell::new(0));
    let source = source_fn(|| {
        reads.set(reads.get() + 1);
        now.get()
    });
    let mut clock = ClockBuilder::new(hz(64))
        .max_step_rate(u64::MAX)
        .work_budget(budget)
        .build(source)
        .unwrap();
    clock.set_time_scale(scale(1e5));
    let report = clock.advance_by(
        ns(15_625_000),
        &mut step_fn(|step| now.set(now.get() + cost(step.tick().get()))),
    );
    assert_eq!((report.stepped + report.dropped).get(), 100_000);
    assert_eq!(clock.achieved_time_scale(), report.stepped.get() as f64);
    (now.get(), report.stepped.get(), reads.get())
}

#[rstest]
fn a_frame_keeps_to_its_budget(
    #[values(1, 7, 50, 333, 2000)] micros: u64,
    #[values(200, 8000)] budget: u64,
) {
    let (cost, budget) = (Duration::from_micros(micros), Duration::from_micros(budget));
    let (work, ..) = busy_frame(budget, |_| cost);
    assert!(work >= budget && work < budget + cost, "{work:?}");
}

#[test]
fn it_holds_when_the_cost_of_steps_varies() {
    let (growing, ..) = busy_frame(ms(8), |tick| ns(1000 + tick * 50));
    let (spiky, ..) = busy_frame(ms(8), |tick| if tick % 1000 == 999 { ms(2) } else { ns(1000) });
    assert!(
        growing.abs_diff(ms(8)) < ms(8) / 10 && spiky.abs_diff(ms(8)) <= ms(2),
        "{growing:?}, {spiky:?}"
    );
}

#[test]
fn the_source_is_read_rarely() {
    let (_, steps, reads) = busy_frame(ms(8), |_| ns(1000));
    assert!(steps == 8000 && (100..160).contains(&reads), "{reads} reads");
}

#[test]
fn one_step_always_runs_and_a_free_world_runs_all() {
    assert_eq!(busy_frame(ns(1), |_| ms(50)).1, 1);
    let (_, steps, reads) = busy_frame(ms(8), |_| Duration::ZERO);
    assert!(steps == 100_000 && (97..120).contains(&reads), "{reads} reads");
}

#[test]
fn the_other_limits_hold_under_a_budget() {
    let mut clock =
        ClockBuilder::new(hz(64)).work_budget(ms(8)).build(ManualSource::new()).unwrap();
    clock.set_time_scale(scale(1e5));
    let delta = ns(15_625_000);
    assert_eq!(counts(clock.clone().advance_by(delta, &mut Stepping)), [1920, 0, 98_080]);
    assert_eq!(counts(clock.clone().advance_by(delta, &mut Coasting)), [1, 99_999, 0]);
    assert_eq!(counts(clock.clone().advance_by(delta, &mut ReadyBelow(7))), [7, 0, 99_993]);
    assert_eq!(counts(clock.advance_by(delta, &mut halting_at(2))), [3, 0, 0]);
}

#[rstest]
fn a_coarse_source_overruns_by_its_resolution_and_a_stride(#[values(1, 25, 300)] micros: u64) {
    let (work, cost, resolution) =
        (Cell::new(Duration::ZERO), Duration::from_micros(micros), ms(16));
    let source = source_fn(|| resolution * (work.get().as_millis() as u32 / 16));
    let builder = ClockBuilder::new(hz(64)).max_step_rate(u64::MAX).work_budget(ms(8));
    let mut clock = builder.build(source).unwrap();
    clock.set_time_scale(scale(1e5));
    clock.advance_by(ms(16), &mut step_fn(|_| work.set(work.get() + cost)));
    assert!((resolution..ms(8) + resolution + cost * 1024).contains(&work.get()));
}
