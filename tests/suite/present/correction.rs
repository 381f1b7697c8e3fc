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

#[cfg(feature = "glam")]
#[rstest]
fn it_fades_on_a_spinning_body_as_on_one_at_rest(#[values(0.0, 4.0, -11.0)] turns_a_second: f32) {
    use glam::Quat;

    let (mut correction, mut last) = (Correction::new(ms(60)), None::<(Quat, Quat)>);
    correction.absorb(Quat::from_rotation_x(20_f32.to_radians()), Quat::IDENTITY);
    for frame in 0..200_u8 {
        let real = Quat::from_rotation_y(
            std::f32::consts::TAU * turns_a_second * f32::from(frame) / 144.0,
        );
        let drawn = correction.apply(real, Duration::from_secs(1) / 144);
        let left = 20.0 * (-f32::from(frame) / 144.0 / 0.06).exp2();
        assert!((drawn.angle_between(real).to_degrees() - left).abs() < 0.7, "in frame {frame}");
        if let Some((old_drawn, old_real)) = last.replace((drawn, real)) {
            // The fade takes 1.5° in the first frame. The offset also turns, at half the spin.
            let pop = (drawn * real.inverse()).angle_between(old_drawn * old_real.inverse());
            assert!(pop.to_degrees() < (0.42 * turns_a_second).hypot(1.6), "in frame {frame}");
        }
    }
}

#[test]
fn it_fades_far_from_the_origin() {
    let mut correction = Correction::new(ms(200));
    correction.absorb(10_001.0_f32, 10_000.0);
    for frame in 0..1500 {
        let left = correction.apply(10_000.0, Duration::from_secs(1) / 240) - 10_000.0;
        assert!((left - (-(frame as f32) / 48.0).exp2()).abs() < 0.002, "{left} in frame {frame}");
    }
}

#[test]
fn a_nan_passes_while_other_jumps_keep_coming() {
    let (mut known, mut unknown) = (Correction::new(ms(60)), Correction::new(ms(60)));
    known.absorb([f32::NAN], [0.0]);
    unknown.absorb(tickwarp::present::Linear(f32::NAN), 0.0.into());
    for frame in 0..200 {
        known.absorb([0.1], [0.0]);
        unknown.absorb(0.1.into(), 0.0.into());
        let value = if frame == 5 { f32::NAN } else { 0.0 };
        assert_eq!(known.apply([value], ms(16))[0].is_nan(), frame == 5);
        assert!(unknown.apply(0.0.into(), ms(16)).is_finite() || frame < 190);
    }
}

#[test]
fn a_type_that_clamps_its_alpha_still_comes_to_its_value_without_a_pop() {
    #[derive(Clone)]
    struct Clamped(f64);

    impl tickwarp::Interpolate for Clamped {
        fn interpolate(&self, next: &Self, alpha: f64) -> Self {
            Self(self.0 + (next.0 - self.0) * alpha.clamp(0.0, 1.0))
        }
    }

    let mut correction = Correction::new(ms(60));
    correction.absorb(Clamped(8.0), Clamped(0.0));
    let errors: Vec<_> =
        (0..200).map(|x| correction.apply(Clamped(x.into()), ms(16)).0 - f64::from(x)).collect();
    assert!(errors[0] > 0.0 && errors[40..].iter().all(|error| error.abs() < 0.001), "{errors:?}");
}
