use tickwarp::prelude::*;

use crate::common::*;

#[test]
fn a_shot_is_drawn_up_to_its_wall() {
    let (mut clock, mut x, mut life) = (clock(10), Interpolated::new(0.0), Lifetime::existing());
    let mut last_drawn = 0.0;
    for _ in 0..60 {
        clock.advance_by(
            ms(10),
            &mut step_fn(|step| {
                assert_eq!(life.is_removable(step.now()), step.tick().get() >= 3);
                if life.is_alive() {
                    x.set(step.now(), x.get(step.now()) + 10.0);
                }
                if *x.get(step.now()) >= 30.0 {
                    life.end(step.now());
                }
            }),
        );
        if life.is_visible(clock.render_time()) {
            last_drawn = x.sample(clock.render_time());
        }
    }
    assert_eq!((last_drawn, life.removable_at()), (29.0, Some(Tick::new(3))));
}

#[test]
fn a_mine_appears_at_the_ship_that_drops_it() {
    let (mut clock, mut ship, mut mine) = (clock(10), Interpolated::new(0.0), None);
    while !mine.is_some_and(|mine: Lifetime| mine.is_visible(clock.render_time())) {
        clock.advance_by(
            ms(10),
            &mut step_fn(|step| {
                ship.set(step.now(), ship.get(step.now()) + 10.0);
                if *ship.get(step.now()) == 30.0 {
                    mine = Some(Lifetime::new(step.now()));
                }
            }),
        );
    }
    assert_eq!(ship.sample(clock.render_time()), 30.0);
}

#[test]
fn what_ends_at_or_before_its_birth_is_never_seen() {
    for end in [5, 2] {
        let mut life = Lifetime::new(at(5));
        life.end(at(end));
        assert!(
            (0..40)
                .all(|quarter| !life.is_visible(instant(quarter / 4, (quarter % 4) as f64 / 4.0)))
        );
        assert_eq!(life.removable_at(), Some(Tick::new(6)));
    }
}

#[test]
fn times_of_another_rate_count_as_seconds() {
    let mut life = Lifetime::new(SimTime::new(Tick::new(1), hz(10)));
    life.end(SimTime::new(Tick::new(2), hz(10)));
    assert_eq!(
        [11, 12, 17, 18].map(|tick| life.is_visible(instant(tick, 0.5))),
        [false, true, true, false]
    );
    assert_eq!([17, 18].map(|tick| life.is_removable(at(tick))), [false, true]);
}
