use std::time::Duration;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

fn smoothed(rate: u32) -> Clock {
    ClockBuilder::new(hz(rate)).smoothing(true).build(ManualSource::new()).unwrap()
}

/// The ticks that each frame ran, starting `offset` into a tick.
fn cadence(mut clock: Clock, offset: Duration, deltas: impl Iterator<Item = Duration>) -> Vec<u64> {
    // A stall passes the smoother unchanged, and so sets where in a tick the frames fall.
    clock.advance_by(ms(100) + offset, &mut Stepping);
    deltas.map(|delta| clock.advance_by(delta, &mut Stepping).stepped.get()).collect()
}

#[rstest]
fn vsync_judder_becomes_one_tick_a_frame_and_loses_no_time(#[values(0, 1)] first: usize) {
    let deltas = || [16_400_000, 16_933_334].map(ns).into_iter().cycle().skip(first).take(20_000);
    let ticks = cadence(smoothed(60), Duration::ZERO, deltas());
    assert!(ticks[30..].iter().all(|ticks| *ticks == 1));
    assert!(ticks.iter().sum::<u64>().abs_diff(20_000) <= 1);
}

#[rstest]
fn jitter_gives_a_steady_cadence_wherever_in_a_tick_frames_fall(
    #[values((60, 1), (120, 2))] rate: (u32, u64),
) {
    let mut judders_without = false;
    for (seed, offset) in (0..34).map(|index| (index, ns(index * 500_000))) {
        let deltas = || frames::jittered(60, seed).take(2000);
        let odd = |ticks: Vec<u64>| ticks[60..].iter().filter(|ticks| **ticks != rate.1).count();
        assert!(odd(cadence(smoothed(rate.0), offset, deltas())) <= 1, "offset {offset:?}");
        judders_without |= odd(cadence(clock(rate.0), offset, deltas())) > 100;
    }
    assert!(judders_without);
}

#[rstest]
#[case::slow_display(1001, 2)]
#[case::fast_display(999, 0)]
fn a_display_a_little_off_the_rate_costs_only_the_odd_frames_it_must(
    #[case] per_mille: u32,
    #[case] odd_frame: u64,
) {
    let ticks = cadence(
        smoothed(60),
        Duration::ZERO,
        frames::jittered(60, 1).map(|frame| frame * per_mille / 1000).take(20_000),
    );
    let odd: Vec<_> = ticks[60..].iter().filter(|ticks| **ticks != 1).collect();
    assert!(
        (19..=21).contains(&odd.len()) && odd.iter().all(|ticks| **ticks == odd_frame),
        "{odd:?}"
    );
}

#[rstest]
fn it_takes_most_of_the_noise_out(#[values(30, 60, 144)] fps: u32) {
    let (mut smoother, period) = (FrameSmoother::new(), ms(1000) / fps);
    let noise = |frame: Duration| frame.abs_diff(period);
    let raw: Duration = frames::jittered(fps, 1).take(2000).map(noise).sum();
    let left: Duration =
        frames::jittered(fps, 1).take(2000).map(|raw| noise(smoother.smooth(raw))).sum();
    assert!(left < raw / 8, "{left:?} of {raw:?}");
}

#[rstest]
fn it_follows_a_change_of_display_within_a_second(
    #[values(30, 60, 61, 240)] from: u32,
    #[values(30, 60, 144)] to: u32,
) {
    let mut smoother = FrameSmoother::new();
    frames::steady(from)
        .take(300)
        .chain(frames::steady(to).take(to as usize))
        .for_each(|raw| _ = smoother.smooth(raw));
    let period = ms(1000) / to;
    assert!(smoother.smooth(period).abs_diff(period) < period / 100);
}

#[test]
fn it_follows_variable_refresh() {
    let mut smoother = FrameSmoother::new();
    for index in 0..3000 {
        let raw = Duration::from_secs_f64(0.011 + 0.004 * (f64::from(index) / 100.0).sin());
        assert!(smoother.smooth(raw).abs_diff(raw) < raw / 20);
    }
}

#[test]
fn a_hitch_is_repaid_and_a_stall_reaches_the_guard() {
    let mut smoother = FrameSmoother::new();
    let raw = || [ms(10); 50].into_iter().chain([ms(19)]).chain([ms(10); 1000]);
    let given: Duration = raw().map(|raw| smoother.smooth(raw)).sum();
    assert!(given.abs_diff(raw().sum()) < ns(100_000));
    let unchanged = [Duration::ZERO, ms(100), Duration::MAX];
    assert_eq!(unchanged.map(|raw| smoother.smooth(raw)), unchanged);

    let mut clock = smoothed(64);
    (0..64).for_each(|_| _ = clock.advance_by(ns(15_625_000), &mut Stepping));
    assert_eq!(counts(clock.advance_by(ms(60_000), &mut Stepping)), [8, 0, 3832]);
}

#[test]
fn a_reset_leaves_no_time_owed() {
    let mut clock = smoothed(100);
    [ms(4); 50]
        .into_iter()
        .chain([ms(13)])
        .for_each(|delta| _ = clock.advance_by(delta, &mut Stepping));
    clock.reset();
    (0..1001).for_each(|_| _ = clock.advance_by(ms(4), &mut Stepping));
    assert!(clock.tick().get() == 400 && (clock.alpha() - 0.4).abs() < 0.01);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_lag_is_never_over_ten_milliseconds(
        runs in prop::collection::vec((prop_oneof![Just(0), 15_000_000..18_000_000_u64, 0..150_000_000_u64], 1..30_usize), 1..30),
    ) {
        let (mut smoother, mut clock) = (FrameSmoother::new(), smoothed(60));
        let (mut taken, mut given) = (Duration::ZERO, Duration::ZERO);
        for raw in runs.into_iter().flat_map(|(nanos, count)| std::iter::repeat_n(ns(nanos), count)) {
            taken += raw;
            given += smoother.smooth(raw);
            prop_assert!(taken.abs_diff(given) <= ms(10));

            clock.advance_by(raw, &mut Stepping);
            let counted = (clock.tick() + clock.status().dropped_ticks).get() as f64 + clock.alpha();
            prop_assert!((counted / 60.0 - taken.as_secs_f64()).abs() < 0.010_001);
        }
    }
}

#[rstest]
fn frames_that_are_no_whole_number_of_ticks_are_left_even(#[values(45, 75, 144)] fps: u32) {
    let mut clock = smoothed(60);
    for (index, delta) in frames::steady(fps).take(300).enumerate() {
        let shown = clock.render_time();
        clock.advance_by(delta, &mut Stepping);
        assert!(
            index < 4 || (clock.render_time().secs_after(shown) - delta.as_secs_f64()).abs() < 1e-6
        );
    }
}

#[test]
fn keeping_the_cadence_costs_at_most_half_a_tick() {
    let mut clock = smoothed(200);
    for frames in 1..=3000 {
        clock.advance_by(ns(5_005_000), &mut Stepping);
        let lag = f64::from(frames) * 1.001 - clock.tick().get() as f64 - clock.alpha();
        assert!(lag.abs() <= 0.5, "{lag} ticks");
    }
}

#[rstest]
fn a_coarse_timer_keeps_the_cadence_at_any_whole_number_of_ticks(
    #[values((300, 60), (600, 60), (960, 60), (240, 30), (1000, 50), (720, 144))] rates: (u32, u32),
) {
    let (rate, fps) = rates;
    for offset in (0..12).map(|index| ns(index * 300_000)) {
        let reading = |frame: u64| ms(frame * 1000 / u64::from(fps));
        let deltas = (0..2000).map(|frame| reading(frame + 1) - reading(frame));
        let ticks = cadence(smoothed(rate), offset, deltas);
        let odd = ticks[60..].iter().filter(|ticks| **ticks != u64::from(rate / fps));
        assert_eq!(odd.count(), 0, "offset {offset:?}");
    }
}
