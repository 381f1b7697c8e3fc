use std::time::Duration;

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

#[rstest]
#[case(-1.0, "negative")]
#[case(f64::NAN, "NaN")]
#[case(f64::INFINITY, "infinite")]
#[case(f64::NEG_INFINITY, "infinite")]
#[case(1e30, "too large")]
#[case(1_000_000_000.001, "too large")]
#[case(4e-10, "too small")]
fn a_bad_scale_names_its_fault(#[case] value: f64, #[case] fault: &str) {
    assert!(TimeScale::from_f64(value).unwrap_err().to_string().contains(fault));
}

#[rstest]
fn a_scale_reads_back_as_written(
    #[values(0.0, 1e-9, 0.1, 1.1, 1920.0, 1e5, 100_000_000.1, 1e9)] value: f64,
) {
    assert_eq!(scale(value).as_f64(), value);
}

#[test]
fn a_large_scale_means_its_decimal_and_not_its_float() {
    let mut clock = warped(1000, 100_000_000.1);
    assert_eq!(clock.advance_by(ms(10), &mut Coasting).ran().get(), 1_000_000_001);
    assert_eq!(clock.alpha(), 0.0);
    assert_eq!(
        [scale(-0.0), scale(1e9), scale(1.000_000_000_4)],
        [TimeScale::ZERO, TimeScale::MAX, TimeScale::default()]
    );
}

#[rstest]
#[case(0, 1, Error::RateZeroTicks)]
#[case(60, 0, Error::RateZeroSeconds)]
#[case(1_000_001, 1, Error::RateTooHigh)]
#[case(2_000_001, 2, Error::RateTooHigh)]
fn a_bad_rate_names_its_fault(#[case] ticks: u32, #[case] seconds: u32, #[case] error: Error) {
    assert_eq!(TickRate::from_ratio(ticks, seconds), Err(error));
}

#[test]
fn rates_reduce_order_print_and_parse() {
    let ntsc = TickRate::from_ratio(120_000, 2002).unwrap();
    assert_eq!(ntsc.as_ratio(), (60_000, 1001));
    assert!(ntsc < TickRate::HZ_60 && TickRate::HZ_60 < hz(1_000_000));
    assert_eq!(format!("{ntsc}, {}", TickRate::HZ_64), "60000/1001 Hz, 64 Hz");
    assert_eq!(ntsc.to_string().parse(), Ok(ntsc));
    assert_eq!("59.94".parse::<TickRate>(), Err(Error::RateSyntax));
    assert_eq!(ntsc.duration_of(Ticks::new(60_000)), Duration::from_secs(1001));
    assert_eq!(TickRate::from_ratio(1, u32::MAX).unwrap().duration_of(Ticks::MAX), Duration::MAX);
}

#[test]
fn seconds_become_the_ticks_that_their_author_meant() {
    let rate = TickRate::HZ_60;
    for n in 1..=100_u16 {
        let (single, double) = (f32::from(n) / 60.0, f64::from(n) / 60.0);
        let all = [
            rate.ticks_in(Duration::from_secs_f32(single)),
            rate.ticks_in(Duration::from_secs_f64(double)),
            rate.ticks_in_secs(single).unwrap(),
            rate.ticks_in_secs(double).unwrap(),
        ];
        assert_eq!(all, [Ticks::new(n.into()); 4]);
    }
    let edges = [Duration::ZERO, ns(1), ns(24_999_999), ms(25), ms(100), Duration::MAX];
    assert_eq!(edges.map(|edge| rate.ticks_in(edge).get()), [0, 1, 1, 2, 6, u64::MAX]);
    assert_eq!(
        [0.0, 1e-30].map(|secs| rate.ticks_in_secs(secs)),
        [Ok(Ticks::ZERO), Ok(Ticks::ONE)]
    );
    assert_eq!(
        [-0.1, f64::NAN, 1e300].map(|secs| rate.ticks_in_secs(secs)),
        [Err(Error::SecondsOutOfRange); 3]
    );
}

#[test]
fn tick_arithmetic_saturates() {
    assert_eq!(Tick::MAX + Ticks::ONE, Tick::MAX);
    assert_eq!(Tick::new(3) - Ticks::new(5), Tick::ZERO);
    assert_eq!(Tick::new(5).until(Tick::new(3)), Ticks::ZERO);
    assert_eq!([Ticks::MAX, Ticks::ONE].into_iter().sum::<Ticks>(), Ticks::MAX);
}

#[test]
fn sim_times_subtract_in_integers_and_compare_across_rates() {
    let late = at(1 << 60);
    assert_eq!((late + Ticks::new(30)).secs_since(late), 0.5);
    assert_eq!(late.secs_since(late + Ticks::new(30)), -0.5);
    let slow = GameClock::new(hz(2)).now() + Ticks::new(3);
    assert!(at(60) < slow && slow < at(120));
    assert_eq!((slow.secs_since(at(60)), at(60).secs_since(slow)), (0.5, -0.5));
    assert_eq!(format!("{slow:.2}"), "1.50 s");
}

#[test]
fn slew_is_bounded() {
    assert_eq!(
        [0.9, 1.0, 1.1].map(|factor| Slew::from_f64(factor).unwrap().as_f64()),
        [0.9, 1.0, 1.1]
    );
    assert_eq!(
        [0.899, 1.101, -1.0, f64::NAN, f64::INFINITY].map(Slew::from_f64),
        [Err(Error::SlewOutOfRange); 5]
    );
}

#[test]
fn a_width_covers_the_unit_and_a_precision_only_the_number() {
    let text = format!("[{:<6}][{:7.2}][{:*^9}][{:1}]", scale(1.5), at(30), hz(60), Slew::NONE);
    assert_eq!(text, "[1.5×  ][ 0.50 s][**60 Hz**][1×]");
}

#[test]
fn counts_multiply_divide_and_convert() {
    let seven = Ticks::from(7);
    assert_eq!([seven * 3, seven / 2, seven % 4].map(u64::from), [21, 3, 3]);
    assert_eq!((Ticks::MAX * 2, Ticks::MAX.saturating_add(seven)), (Ticks::MAX, Ticks::MAX));
    assert_eq!((u64::from(Tick::from(9)), seven.saturating_add(seven).get()), (9, 14));
}

#[test]
fn distances_are_in_the_ticks_of_the_time_that_is_asked() {
    assert_eq!([Tick::new(9).since(Tick::new(4)), at(9).since(at(4))], [Ticks::new(5); 2]);
    assert_eq!([at(4).since(at(9)), at(9).until(at(4))], [Ticks::ZERO; 2]);
    let slow = SimTime::new(Tick::new(3), hz(2));
    assert_eq!(
        [at(60).until(slow), at(100).since(slow), slow.until(at(121))].map(Ticks::get),
        [30, 10, 2]
    );
}

/// Each of these compiles only while its operator has a single impl.
#[test]
fn the_right_side_of_a_sum_or_difference_is_inferred() {
    let waits = || [Ticks::ONE, Ticks::new(2)].into_iter();
    assert_eq!(Tick::new(9) - waits().sum() + Default::default(), Tick::new(6));
    assert_eq!(at(9) - waits().sum() + Default::default(), at(6));
    assert_eq!(Ticks::new(9) - waits().sum() + Default::default(), Ticks::new(6));
}

#[rstest]
#[case(0.5, 3.0, 1.5)]
#[case(0.333_333_333, 0.5, 0.166_666_667)]
#[case(1e-9, 1e-9, 1e-9)]
#[case(0.0, 1e9, 0.0)]
#[case(1e9, 1e9, 1e9)]
fn scales_multiply(#[case] left: f64, #[case] right: f64, #[case] product: f64) {
    assert_eq!(scale(left) * scale(right), scale(product));
}

#[test]
fn constants_equal_their_checked_forms() {
    const RATES: [TickRate; 2] = [TickRate::hz(50), TickRate::ratio(100, 2)];
    const SLOW: TimeScale = TimeScale::of(0.1);
    assert_eq!((RATES, SLOW, clock(50).rate()), ([hz(50); 2], scale(0.1), hz(50)));
    assert!(std::panic::catch_unwind(|| TickRate::hz(0)).is_err());
    assert!(std::panic::catch_unwind(|| TimeScale::of(-1.0)).is_err());
}

#[test]
fn a_step_gives_its_length_in_each_unit() {
    let mut lengths = None;
    GameClock::new(hz(60))
        .step(&mut step_fn(|step| lengths = Some((step.delta_secs_f32(), step.delta()))));
    assert_eq!(lengths, Some((1.0 / 60.0, ns(16_666_666))));
}

#[rstest]
fn a_rate_reads_as_people_type_it(
    #[values(
        "60 hz",
        "60HZ",
        " 60.0",
        "60.00 Hz",
        "60.",
        "+60",
        "6e1",
        "120.0 / 2.0 hz",
        "60\u{a0}Hz"
    )]
    text: &str,
) {
    assert_eq!(text.parse(), Ok(hz(60)));
}

#[rstest]
fn a_rate_that_is_no_whole_number_is_refused(
    #[values("", "Hz", "60.5", "-60", "nan", "inf", "60 Hz Hz", "1,000", "4294967296")] text: &str,
) {
    assert_eq!(text.parse::<TickRate>(), Err(Error::RateSyntax));
}
