use std::time::Duration;

use rstest::rstest;
use tickwarp::present::{Angle, Correction};

use crate::common::*;

#[rstest]
fn it_fades_by_the_half_life_at_any_frame_rate(#[values(1, 5, 60, 120)] frame: u64) {
    let mut correction = Correction::new(ms(60));
    correction.absorb([9.0, 1.0], [1.0, 1.0]);
    assert_eq!(correction.apply([1.0, 1.0], ms(frame)), [9.0, 1.0]);
    let last: [f64; 2] =
        (0..120 / frame).fold([0.0; 2], |_, _| correction.apply([50.0, -3.0], ms(frame)));
    assert!((last[0] - 52.0).abs() < 1e-9 && last[1] == -3.0, "{last:?}");
}

#[test]
fn jumps_add_up_and_the_old_ones_go_on_fading() {
    let mut correction = Correction::new(ms(60));
    correction.absorb(8.0, 0.0);
    correction.apply(0.0, ms(60));
    correction.absorb(0.0, -1.0);
    correction.absorb(-1.0, -3.0);
    assert_eq!([(); 2].map(|()| correction.apply(-3.0, ms(60))), [4.0, 0.5]);
}

#[rstest]
fn it_ends_at_the_value_itself(
    #[values(0, 60)] half_life: u64,
    #[values(5.0, f32::NAN)] jump: f32,
) {
    let mut correction = Correction::new(ms(half_life));
    correction.absorb(jump, 1e6);
    for delta in [Duration::ZERO, Duration::ZERO, ms(1500)] {
        correction.apply(0.1, delta);
    }
    assert_eq!(correction, Correction::new(ms(half_life)));
    correction.absorb(jump, 0.0);
    correction.clear();
    assert_eq!(correction.apply(0.1, ms(1)), 0.1);
}

#[test]
fn an_angle_takes_the_short_way_while_it_turns() {
    let (mut correction, degrees) = (Correction::new(ms(60)), Angle::from_degrees);
    correction.absorb(degrees(170.0), degrees(-170.0));
    correction.apply(degrees(-170.0), ms(7));
    assert!((correction.apply(degrees(20.0), ms(60)).degrees() - 10.0).abs() < 1e-9);
}

#[cfg(feature = "glam")]
#[test]
fn a_rotation_does_not_jump() {
    let (mut correction, turned) = (Correction::new(ms(60)), glam::DQuat::from_rotation_y);
    correction.absorb(turned(1.0), turned(0.2));
    assert!(correction.apply(turned(0.2), ms(7)).angle_between(turned(1.0)) < 1e-6);
    assert!(correction.apply(turned(0.5), ms(60)).angle_between(turned(0.9)) < 1e-6);
}
