use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use tickwarp::prelude::*;

use crate::common::*;

#[test]
fn the_edges_of_the_range_have_one_form() {
    let radians = [-PI, PI, -0.0, -TAU].map(|radians| Angle::from_radians(radians).radians());
    assert_eq!(radians.map(f64::to_bits), [PI, PI, 0.0, 0.0].map(f64::to_bits));
    for degrees in [f64::NAN, f64::INFINITY] {
        assert!(panic_of(|| Angle::from_degrees(degrees)).contains("no direction"));
    }
}

#[test]
fn a_turret_turns_through_north() {
    let mut aim = Interpolated::new(Angle::from_degrees(350.0));
    aim.set(at(0), Angle::from_degrees(10.0));
    for (alpha, degrees) in [(0.25, -5.0), (0.5, 0.0), (1.0, 10.0)] {
        assert!((aim.sample(instant(0, alpha)).degrees() - degrees).abs() < 1e-9);
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn it_goes_the_short_way_and_stays_in_range(from in -99.0..99.0, turn in -3.1..3.1, laps in -3..3, alpha in 0.0..1.0) {
        let (start, end) = (Angle::from_radians(from), Angle::from_radians(from + turn + f64::from(laps) * TAU));
        let between = start.interpolate(&end, alpha).radians();
        prop_assert!(-PI < between && between <= PI);
        prop_assert!(f64::sin((between - from - turn * alpha) / 2.0).abs() < 1e-12);
        prop_assert_eq!([start.interpolate(&end, 0.0), start.interpolate(&start, alpha)], [start; 2]);
    }
}
