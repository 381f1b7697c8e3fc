use rstest::rstest;
use tickwarp::*;

use crate::common::*;

fn moved(from: f64, to: f64) -> Interpolated<f64> {
    let mut value = Interpolated::new(from);
    value.set(at(0), to);
    value
}

#[test]
fn a_pause_holds_the_picture() {
    let (mut clock, mut x) = (clock(10), Interpolated::new(0.0));
    frame(&mut clock, ms(125), &mut step_fn(|step| x.set(step.now(), 10.0)));
    clock.set_paused(true);
    for _ in 0..5 {
        frame(&mut clock, ms(1000), &mut Stepping);
        assert_eq!(x.sample(clock.render_time()), 2.5);
    }
    clock.set_paused(false);
    frame(&mut clock, ms(25), &mut Stepping);
    assert_eq!(x.sample(clock.render_time()), 5.0);
}

#[test]
fn a_teleport_leaves_no_streak_and_can_be_moved_on_from() {
    let mut x = moved(0.0, 1.0);
    x.teleport(1000.0);
    assert_eq!(x.sample(instant(0, 0.5)), 1000.0);
    x.set(at(0), 1002.0);
    assert_eq!(x.sample(instant(0, 0.5)), 1001.0);
}

#[test]
fn an_origin_shift_keeps_the_motion() {
    let mut x = moved(0.0, 1.0);
    x.shift(|x| *x += 1000.0);
    assert_eq!(x.sample(instant(0, 0.5)), 1000.5);
}

#[rstest]
fn what_is_new_or_at_rest_is_drawn_where_it_is(#[values(0.0, 0.3, 1.0)] alpha: f64) {
    assert_eq!(Interpolated::new(5.0).sample(instant(0, alpha)), 5.0);
    assert_eq!(moved(0.0, 5.0).sample(instant(1, alpha)), 5.0);
    assert_eq!(moved(0.0, 5.0).sample(clock(60).render_time()), 5.0);
}

#[test]
fn several_writes_in_a_tick_start_from_the_last_tick() {
    let mut x = moved(0.0, 1.0);
    x.set(at(5), 100.0);
    x.set(at(5), 3.0);
    assert_eq!(
        (*x.get(at(5)), x.sample(instant(5, 0.5)), x.sample(instant(5, 1.0))),
        (3.0, 2.0, 3.0)
    );
}

#[test]
fn equality_and_hashing_ignore_the_history() {
    let mut counted = Interpolated::new(1);
    counted.set(at(0), 2);
    let set =
        std::collections::HashSet::from([counted, Interpolated::new(2), Interpolated::new(3)]);
    assert_eq!(set.len(), 2);
    assert_ne!(counted, Interpolated::new(1));
}

#[test]
fn arrays_and_tuples_interpolate_by_part_and_hit_their_ends() {
    assert_eq!(([0.0_f32, 4.0], 1.0_f64).interpolate(&([4.0, 0.0], 5.0), 0.25), ([1.0, 3.0], 2.0));
    assert_eq!([0.0, 1.0].map(|alpha| 1e17.interpolate(&0.3, alpha)), [1e17, 0.3]);
}

#[cfg(feature = "glam")]
#[test]
fn glam_vectors_slide_and_quaternions_turn_the_short_way() {
    use glam::{DQuat, DVec3, Quat, Vec2};

    assert_eq!(Vec2::ZERO.interpolate(&Vec2::new(4.0, 8.0), 0.25), Vec2::new(1.0, 2.0));
    assert_eq!(DVec3::ZERO.interpolate(&DVec3::ONE, 0.5), DVec3::splat(0.5));
    assert!(
        Quat::IDENTITY
            .interpolate(&-Quat::from_rotation_z(2.0), 0.25)
            .abs_diff_eq(Quat::from_rotation_z(0.5), 1e-5)
    );
    assert!(
        DQuat::IDENTITY
            .interpolate(&DQuat::from_rotation_x(2.0), 0.25)
            .abs_diff_eq(DQuat::from_rotation_x(0.5), 1e-12)
    );
}

#[test]
fn a_teleport_forgets_the_move_of_an_earlier_era() {
    let mut x = Interpolated::new(0.0);
    x.set(at(2), 10.0);
    assert_eq!(x.sample(instant(2, 0.5)), 5.0);
    x.teleport(*x.get(at(0)));
    assert_eq!(x.sample(instant(2, 0.5)), 10.0);
}

#[test]
fn a_flag_changes_when_the_motion_that_caused_it_is_shown() {
    let (mut clock, mut height, mut landed) =
        (clock(10), Interpolated::new(30.0), Interpolated::new(false));
    for _ in 0..60 {
        clock.advance_by(
            ms(10),
            &mut step_fn(|step| {
                let now = step.now();
                height.set(now, f64::max(height.get(now) - 10.0, 0.0));
                landed.set(now, *height.get(now) == 0.0);
            }),
        );
        let at = clock.render_time();
        assert_eq!(*landed.sample_discrete(at), height.sample(at) == 0.0);
    }
    assert!(landed.sample_discrete(clock.render_time()));
}

#[cfg(all(feature = "glam", feature = "glam033"))]
#[test]
fn both_glams_interpolate_and_hold_a_resting_rotation_exactly_still() {
    assert_eq!(
        glam033::Vec3::ZERO.interpolate(&glam033::Vec3::ONE, 0.5),
        glam033::Vec3::splat(0.5)
    );
    for (turn, alpha) in (0..100).map(|step| (step as f32 * 0.37, f64::from(step) / 100.0)) {
        let new = glam::Quat::from_euler(glam::EulerRot::XYZ, turn, 0.3, -turn);
        let old = glam033::DQuat::from_rotation_y(turn.into());
        assert_eq!([new.interpolate(&new, alpha), new.interpolate(&-new, alpha)], [new; 2]);
        assert_eq!(
            [old.interpolate(&old, alpha), glam033::DQuat::IDENTITY.interpolate(&old, 1.0)],
            [old; 2]
        );
    }
}

#[test]
fn a_vector_of_any_crate_goes_into_all_three_holders() {
    use glam027::{DVec2, Vec2};
    use present::{Damped, History, Linear, Linear64};

    let (from, to) = (Linear(Vec2::ZERO), Linear(Vec2::new(4.0, 8.0)));
    let (mut place, mut trail) = (Interpolated::new(from), History::new(2));
    place.set(at(0), to);
    trail.insert(at(0), from);
    trail.record(at(0), to);
    assert_eq!(
        [*place.sample(instant(0, 0.25)), *trail.sample(instant(0, 0.25)).unwrap()],
        [Vec2::new(1.0, 2.0); 2]
    );

    let mut camera = Damped::new(Linear64(DVec2::ZERO), ms(100));
    camera.follow(DVec2::ONE.into(), ms(0));
    assert!(camera.follow(DVec2::ONE.into(), ms(100)).abs_diff_eq(DVec2::splat(0.5), 1e-12));
}

#[test]
fn a_struct_interpolates_by_the_fields_that_it_lists() {
    #[derive(Debug, PartialEq)]
    struct Pose {
        place: [f32; 2],
        size: f64,
    }
    present::interpolate_fields!(Pose { place, size });

    #[derive(Clone, Debug, PartialEq)]
    struct Tagged<T>(T, char);
    present::interpolate_fields!(Tagged<f32> { 0, .. });

    let pose = |x: f32| Pose { place: [x, -x], size: x.into() };
    assert_eq!(pose(0.0).interpolate(&pose(8.0), 0.25), pose(2.0));
    let tagged = [0.5, 1.0].map(|alpha| Tagged(0.0, 'a').interpolate(&Tagged(2.0, 'b'), alpha));
    assert_eq!(tagged, [Tagged(1.0, 'a'), Tagged(2.0, 'b')]);
}
