use std::time::Duration;

use proptest::prelude::*;
use tickwarp::*;

use crate::common::*;

#[test]
fn dilation_is_the_same_stepped_or_coasted() {
    let (mut stepped, mut coasted) = (GameTime::new(at(0)), GameTime::new(at(0)));
    coasted.set_dilation(at(0), scale(0.5));
    for tick in 0..1_000_000 {
        stepped.set_dilation(at(tick), TimeScale::REAL_TIME);
        stepped.set_dilation(at(tick), scale(0.5));
    }
    assert_eq!(
        [stepped, coasted].map(|time| time.elapsed(at(1_000_000))),
        [ns(8_333_333_333_333); 2]
    );
}

#[test]
fn setting_the_same_dilation_changes_no_state() {
    let mut time = GameTime::new(at(0));
    time.set_dilation(at(9), TimeScale::REAL_TIME);
    assert_eq!(time, GameTime::new(at(0)));
    time.set_dilation(at(9), scale(2.0));
    assert_ne!(time, GameTime::new(at(0)));
}

#[test]
fn hit_stop_holds_the_world_still() {
    let mut time = GameTime::new(at(60));
    time.set_dilation(at(120), TimeScale::ZERO);
    assert_eq!(
        (time.elapsed(at(150)), time.delta_secs_f64(), time.dilation()),
        (ms(1000), 0.0, TimeScale::ZERO)
    );
    assert_eq!(
        [60, 61].map(|due| time.tick_reaching(Tick::new(due))),
        [Some(Tick::new(120)), None]
    );
    time.set_dilation(at(180), scale(3.0));
    assert_eq!(
        (time.elapsed(at(200)), time.delta_secs_f64(), time.dilated(at(200))),
        (ms(2000), 0.05, at(120))
    );
    assert_eq!(time.elapsed(at(0)), ms(1000), "the past is not kept");
}

#[test]
fn it_is_smooth_between_ticks_across_a_change() {
    let mut time = GameTime::new(at(0));
    assert_eq!(time.elapsed_at(clock(60).render_time()), Duration::ZERO);
    time.set_dilation(at(6), scale(3.0));
    time.set_dilation(at(6), scale(0.5));
    let shown = [(2, 0.5), (5, 0.25), (6, 0.0), (6, 0.75)]
        .map(|(tick, alpha)| time.elapsed_at(instant(tick, alpha)));
    assert_eq!(shown, [ns(83_333_333), ns(87_500_000), ms(100), ns(106_250_000)]);
    assert_eq!(time.dilated_at(instant(8, 0.5)), instant(7, 0.25));
}

#[test]
fn it_stops_at_the_last_tick() {
    let mut time = GameTime::new(at(0));
    time.set_dilation(at(0), TimeScale::MAX);
    assert_eq!(time.dilated(at(u64::MAX)).tick(), Tick::MAX);
    assert_eq!(time.elapsed(at(u64::MAX)), hz(60).duration_of(Ticks::MAX));
    time.set_dilation(at(0), scale(1e-9));
    assert_eq!(time.tick_reaching(Tick::MAX), None);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tick_reaching_is_the_first_tick_at_which_a_timer_is_due(since in 0..500_u64, dilation in 0.001..9.0, due in 500..5000_u64) {
        let mut time = GameTime::new(at(0));
        time.set_dilation(at(since), scale(dilation));
        let tick = time.tick_reaching(Tick::new(due)).unwrap().get();
        prop_assert!(time.dilated(at(tick - 1)) < at(due) && at(due) <= time.dilated(at(tick)));
    }
}

#[test]
fn hashing_and_saving_cover_the_state() {
    use std::hash::BuildHasher;

    let mut time = GameTime::new(at(0));
    time.set_dilation(at(2), scale(0.25));
    time.set_dilation(at(5), scale(3.0));
    let hasher = std::hash::RandomState::new();
    assert_ne!(hasher.hash_one(time), hasher.hash_one(GameTime::new(at(0))));
    #[cfg(feature = "serde")]
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&time).unwrap()), Ok(time));
}

#[test]
fn a_time_of_another_rate_counts_as_its_seconds() {
    let mut time = GameTime::new(SimTime::new(Tick::ZERO, hz(30)));
    assert_eq!((time.elapsed(at(600)), time.elapsed(at(3))), (ms(10_000), ms(50)));
    time.set_dilation(at(600), scale(0.5));
    assert_eq!((time.elapsed(at(720)), time.dilated(at(720)).as_secs_f64()), (ms(11_000), 11.0));
    assert_eq!(time.elapsed_at(instant(721, 0.5)), ns(11_012_500_000));
}

#[test]
fn an_entitys_slow_motion_nests_inside_the_worlds() {
    let (mut world, mut hero) = (GameTime::new(at(0)), GameTime::new(at(0)));
    for (tick, slow_motion, haste) in [(0, 1.0, 0.5), (60, 0.25, 0.5), (120, 0.25, 4.0)] {
        world.set_dilation(at(tick), scale(slow_motion));
        hero.set_dilation(at(tick), world.dilation() * scale(haste));
    }
    assert_eq!((world.elapsed(at(180)), hero.elapsed(at(180))), (ms(1500), ms(1625)));
    assert_eq!(hero.dilated(at(180)).until(hero.dilated(at(181))), Ticks::ONE);
}
