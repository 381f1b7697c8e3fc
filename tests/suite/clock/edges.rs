use std::time::Duration;

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

use std::cell::Cell;

#[test]
fn no_time_is_lost_between_reads() {
    let reading = Cell::new(ms(500));
    let source = source_fn(|| reading.replace(reading.get() + ns(1000)));
    let mut clock = SimulationClock::new(source, hz(60));
    let sum: Duration = (0..10_000).map(|_| clock.advance(&mut Stepping).real_delta).sum();
    assert_eq!(sum, reading.get() - ns(1000) - ms(500));
}

#[test]
fn a_source_that_goes_back_gives_an_empty_frame() {
    let reading = Cell::new(ms(1000));
    let mut clock = SimulationClock::new(source_fn(|| reading.get()), hz(60));
    let deltas = [200, 250].map(|millis| {
        reading.set(ms(millis));
        clock.advance(&mut Stepping).real_delta
    });
    assert_eq!((deltas, clock.tick().get()), ([ms(0), ms(50)], 3));
}

#[test]
fn scale_zero_holds_time_still() {
    let mut clock = clock(10);
    clock.advance_by(ms(125), &mut Stepping);
    clock.set_time_scale(TimeScale::ZERO);
    assert_eq!(counts(clock.advance_by(ms(1000), &mut Stepping)), [0, 0, 0]);
    assert_eq!((clock.alpha(), clock.achieved_time_scale(), clock.is_paused()), (0.25, 0.0, false));
}

#[test]
fn a_loading_screen_can_be_discarded() {
    let mut clock = clock(60);
    clock.source().advance(ms(4000));
    clock.discard_wall_time();
    assert_eq!(counts(frame(&mut clock, ms(50), &mut Stepping)), [3, 0, 0]);
}

#[test]
fn resuming_discards_wall_time_only_if_it_was_paused() {
    let mut clock = clock(60);
    clock.source().advance(ms(50));
    clock.set_paused(false);
    assert_eq!(clock.advance(&mut Stepping).real_delta, ms(50));
    clock.set_paused(true);
    clock.source().advance(ms(30));
    clock.set_paused(true);
    assert_eq!(clock.advance(&mut Stepping).real_delta, ms(30));
    clock.source().advance(ms(5000));
    clock.set_paused(false);
    assert_eq!(counts(frame(&mut clock, ms(50), &mut Stepping)), [3, 0, 0]);
}

#[test]
fn reads_have_no_side_effects() {
    let mut clock = clock(60);
    frame(&mut clock, ms(40), &mut Stepping);
    let first = (clock.time(), clock.alpha(), clock.status(), clock.render_time());
    clock.source().advance(ms(10));
    let (render_time, status, alpha) = (clock.render_time(), clock.status(), clock.alpha());
    assert_eq!((clock.time(), alpha, status, render_time), first);
}

#[test]
fn restore_starts_a_clean_era() {
    let mut clock = clock(60);
    clock.restore(Tick::new(65_535));
    clock.run_ticks(Ticks::new(2), &mut Stepping);
    assert_eq!(clock.tick().get(), 65_537);

    clock.advance_by(ms(1010), &mut Stepping);
    clock.plan(ms(50));
    clock.pause_at(Tick::new(70_000)).unwrap();
    take_a_stamp(&mut clock);
    clock.source().advance(ms(999));
    clock.reset();
    assert_eq!(clock.status(), crate::common::clock(60).status());
    assert_eq!(take_a_stamp(&mut clock).to_string(), "0#1");
    assert_eq!(counts(clock.advance(&mut Stepping)), [0, 0, 0]);
    clock.run_ticks(Ticks::new(60), &mut Stepping);
    assert_eq!((clock.time().as_secs_f64(), clock.status().dropped_ticks.get()), (1.0, 0));
}

#[test]
fn a_load_goes_on_with_the_stamps_and_a_refused_one_changes_nothing() {
    let mut first = clock(60);
    first.advance_by(ms(60), &mut Stepping);
    take_a_stamp(&mut first);
    first.commit_ticks(Ticks::ZERO);

    let mut second = warped(60, 2.0);
    second.load(&first.save()).unwrap();
    assert_eq!(
        (take_a_stamp(&mut second).to_string(), second.alpha(), second.time_scale()),
        ("3#2".into(), 0.0, scale(2.0))
    );

    let mut other = clock(64);
    other.advance_by(ms(20), &mut Stepping);
    let before = other.status();
    assert_eq!(
        other.load(&first.save()).unwrap_err().to_string(),
        "saved at a tick rate of 60 Hz, but this clock runs at 64 Hz"
    );
    assert_eq!(other.status(), before);
}

#[test]
fn a_rollback_refires_timers_and_keeps_alpha_and_the_plan() {
    let mut clock =
        ClockBuilder::new(hz(64)).start_tick(Tick::new(95)).build(ManualSource::new()).unwrap();
    let mut saved = Farm::new();
    saved.harvests = Scheduler::new();
    saved.harvests.schedule_at(Tick::new(98), 1);
    let mut world = saved.clone();
    clock.advance_by(ns(15_625_000 * 11 / 2), &mut world);
    assert_eq!((clock.tick().get(), clock.alpha()), (100, 0.5));

    assert_eq!(clock.plan(ns(15_625_000 * 2)).wanted.get(), 2);
    clock.rewind(Tick::new(95));
    assert_eq!(clock.alpha(), 0.5);
    (0..6).for_each(|_| _ = clock.commit_step(&mut saved));
    clock.settle(Ticks::ONE);
    assert_eq!((&saved, saved.last_sale.unwrap().time().tick().get()), (&world, 98));
    assert_eq!(
        (clock.tick().get(), clock.alpha(), clock.status().dropped_ticks.get()),
        (101, 0.5, 1)
    );
}

#[rstest]
fn nothing_overflows(
    #[values((1, u32::MAX), (60, 1), (1_000_000, 1), (u32::MAX, u32::MAX - 1))] ratio: (u32, u32),
    #[values(1e-9, 1.0, 1e9)] factor: f64,
    #[values(false, true)] unlimited: bool,
) {
    let mut builder = ClockBuilder::new(TickRate::from_ratio(ratio.0, ratio.1).unwrap());
    if unlimited {
        builder =
            builder.max_steps(Ticks::MAX).max_warp_frame(Duration::MAX).max_step_rate(u64::MAX);
        builder = builder.work_budget(Duration::MAX).smoothing(true);
    }
    let mut clock = builder.build(ManualSource::new()).unwrap();
    clock.set_time_scale(scale(factor));
    clock.set_slew(Slew::from_f64(if unlimited { 1.1 } else { 1.0 }).unwrap());
    let mut shown = clock.render_time();
    for delta in [ns(999_999_999), Duration::MAX, ms(16), Duration::MAX, Duration::ZERO] {
        clock.source().advance(delta);
        clock.advance_by(delta, &mut Coasting);
        assert!(clock.render_time() >= shown && (clock.alpha() as f32) < 1.0);
        assert!(
            clock.achieved_time_scale() <= factor && clock.render_time().phase(Duration::MAX) < 1.0
        );
        assert_eq!(clock.time_until_next_tick().is_none(), clock.tick() == Tick::MAX);
        shown = clock.render_time();
    }
}

#[test]
fn the_clock_stops_at_the_last_tick() {
    let mut clock = clock(60);
    clock.restore(Tick::MAX - Ticks::new(2));
    assert_eq!(counts(clock.advance_by(ms(100), &mut Stepping)), [2, 0, 4]);
    let mut must_not_run = step_fn(|_| panic!("no step leaves the last tick"));
    assert_eq!(counts(clock.advance_by(ms(100), &mut must_not_run)), [0, 0, 6]);
    assert_eq!(counts(clock.run_ticks(Ticks::MAX, &mut must_not_run)), [0, 0, u64::MAX]);
    assert_eq!((clock.commit_step(&mut must_not_run), clock.commit_tick()), (true, Tick::MAX));
}
