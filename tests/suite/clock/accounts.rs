//! What the clock says that it ran, dropped and achieved.

use rstest::rstest;
use tickwarp::testing::frames;
use tickwarp::*;

use crate::common::*;

#[rstest]
fn a_stalled_clock_reports_no_speed_until_a_tick_runs(#[values(1.0, 0.5, 2.0)] factor: f64) {
    let mut clock = warped(60, factor);
    clock.advance_by(ms(40), &mut ReadyBelow(0));
    for delta in frames::steady(144).take(144) {
        clock.advance_by(delta, &mut ReadyBelow(0));
        assert_eq!(clock.achieved_time_scale(), 0.0);
    }
    for delta in frames::steady(144).take(10) {
        clock.advance_by(delta, &mut Stepping);
        let expected = if clock.tick() > Tick::ZERO { factor } else { 0.0 };
        assert_eq!(clock.achieved_time_scale(), expected);
    }
}

#[rstest]
#[case::all_run(9, [3, 0], 1.0)]
#[case::some_refused(1, [1, 2], 1.0 / 3.0)]
fn ticks_run_by_hand_in_an_open_plan_are_that_plans(
    #[case] ready_below: u64,
    #[case] ran_and_dropped: [u64; 2],
    #[case] achieved: f64,
) {
    let mut clock = clock(60);
    let plan = clock.plan(ms(50));
    let ran = clock.run_ticks(plan.wanted, &mut ReadyBelow(ready_below)).ran();
    let report = clock.settle(ran);
    assert_eq!([clock.tick().get(), clock.status().dropped_ticks.get()], ran_and_dropped);
    assert_eq!([report.ran().get(), report.dropped.get()], ran_and_dropped);
    assert_eq!((clock.achieved_time_scale(), report.real_delta), (achieved, ms(50)));
}

#[rstest]
fn a_halt_or_an_arrival_in_ticks_run_by_hand_ends_the_plan(#[values(false, true)] halts: bool) {
    let mut clock = clock(60);
    clock.pause_at(Tick::new(2)).unwrap();
    clock.plan(ms(100));
    let ran = clock.run_ticks(Ticks::new(6), &mut halting_at(if halts { 0 } else { 9 })).ran();
    let report = clock.settle(ran);
    assert_eq!((report.halted, report.arrived, report.dropped), (halts, !halts, Ticks::ZERO));
}

#[rstest]
fn the_arrival_of_a_plan_left_open_is_reported_once(#[values(false, true)] by_run_ticks: bool) {
    let mut clock = clock(60);
    clock.pause_at(Tick::new(2)).unwrap();
    let plan = clock.plan(ms(100));
    clock.commit_ticks(plan.wanted);
    let report = match by_run_ticks {
        true => clock.run_ticks(Ticks::ONE, &mut Stepping),
        false => clock.advance_by(ms(50), &mut Stepping),
    };
    assert!(report.arrived && !clock.advance_by(ms(50), &mut Stepping).arrived);
    assert_eq!((clock.tick().get(), clock.status().dropped_ticks.get()), (2, 0));
}

#[test]
fn ticks_past_a_target_are_never_dropped() {
    let mut clock = warped(60, 1e5);
    clock.pause_at(Tick::new(6000)).unwrap();
    let frames = [(); 4].map(|()| counts(clock.advance_by(ms(16), &mut Stepping)));
    assert_eq!(frames, [[1967, 0, 4033], [1967, 0, 2066], [1967, 0, 99], [99, 0, 0]]);

    clock.pause_at(Tick::new(6010)).unwrap();
    assert_eq!(counts(clock.run_ticks(Ticks::MAX, &mut ReadyBelow(6004))), [4, 0, 6]);
}

#[test]
fn the_report_gives_the_smoothed_delta_whatever_the_pause_scale_and_slew() {
    let mut smoothed =
        ClockBuilder::new(hz(60)).smoothing(true).build(ManualSource::new()).unwrap();
    smoothed.set_time_scale(scale(3.0));
    smoothed.set_slew(Slew::from_f64(1.1).unwrap());
    let (mut plain, mut smoother) = (clock(60), FrameSmoother::new());
    for (index, delta) in frames::jittered(60, 1).take(200).enumerate() {
        smoothed.set_paused(index >= 100);
        let report = smoothed.advance_by(delta, &mut Stepping);
        assert_eq!((report.real_delta, report.smoothed_delta), (delta, smoother.smooth(delta)));
        assert_eq!(plain.advance_by(delta, &mut Stepping).smoothed_delta, delta);
    }
}
