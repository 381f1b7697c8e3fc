use std::collections::BTreeMap;

use proptest::prelude::*;
use tickwarp::prelude::*;
use tickwarp::sync::Moment;

use crate::common::*;

fn history(states: &[(u64, f64)]) -> History<f64> {
    let mut history = History::new(8);
    states.iter().for_each(|(tick, value)| history.insert(at(*tick), *value));
    history
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_a_sorted_map(
        capacity in 0..20_usize,
        actions in prop::collection::vec((0..12_u8, 0..60_u64, -9.0..9.0_f64), 1..80),
    ) {
        let (mut history, mut model) = (History::new(capacity), BTreeMap::new());
        for (action, tick, value) in actions {
            match action {
                0 => history.forget_from(at(tick + 1)),
                1 => history.record_teleport(at(tick), value),
                2..6 => history.record(at(tick), value),
                _ => history.insert(at(tick + 1), value),
            }
            match action {
                0 => _ = model.split_off(&(tick + 1)),
                _ => _ = model.insert(tick + 1, (value, action == 1 || matches!(model.get(&(tick + 1)), Some((_, true))))),
            }
            if model.len() > capacity.max(1) {
                model.pop_first();
            }
            prop_assert!(history.iter().eq(model.iter().map(|(tick, state)| (at(*tick), &state.0))));
            prop_assert_eq!((history.len(), history.is_empty()), (model.len(), model.is_empty()));

            for tick in 0..62 {
                let (before, after) = (model.range(..=tick).next_back(), model.range(tick + 1..).next());
                let held = before.or(after).map(|(_, state)| state.0);
                let expected = match (before, after) {
                    (Some((from, (a, _))), Some((to, (b, false)))) => {
                        Some(a + (b - a) * (((tick - from) as f64 + 0.25) / (to - from) as f64))
                    }
                    _ => held,
                };
                prop_assert_eq!(history.sample(instant(tick, 0.25)), expected);
                prop_assert_eq!(history.value_at(Moment::new(Tick::new(tick), 0.25)), expected);
                prop_assert_eq!(history.sample_discrete(instant(tick, 0.25)).copied(), held);
            }
        }
    }
}

#[test]
fn it_draws_what_an_interpolated_value_does_and_can_draw_the_past() {
    let (mut clock, mut x, mut trail) = (clock(60), Interpolated::new(0.0), history(&[(0, 0.0)]));
    for delta in tickwarp::testing::frames::jittered(144, 1).take(100) {
        clock.advance_by(
            delta,
            &mut step_fn(|step| {
                x.set(step.now(), x.get(step.now()) + 1.0);
                trail.record(step.now(), *x.get(step.now()));
            }),
        );
        let (at, drawn) = (clock.render_time(), x.sample(clock.render_time()));
        assert_eq!(trail.sample(at), Some(drawn));
        assert!(
            (trail.sample(at.delayed(Ticks::new(5))).unwrap() - f64::max(drawn - 5.0, 0.0)).abs()
                < 1e-12
        );
    }
}

#[test]
fn it_extrapolates_for_a_bounded_time_and_not_after_a_teleport() {
    let mut x = history(&[(0, 0.0), (4, 8.0)]);
    let ahead = |x: &History<f64>, tick| x.sample_extrapolated(instant(tick, 0.5), Ticks::new(3));
    assert_eq!([2, 5, 900].map(|tick| ahead(&x, tick)), [5.0, 11.0, 14.0].map(Some));
    x.insert_teleport(at(5), 100.0);
    x.shift(|x| *x += 1.0);
    assert_eq!([4, 7].map(|tick| ahead(&x, tick)), [9.0, 101.0].map(Some));
    assert_eq!([&[][..], &[(1, 7.0)]].map(|states| ahead(&history(states), 3)), [None, Some(7.0)]);
}

#[test]
fn times_and_instants_of_another_rate_count_as_seconds() {
    let mut x = History::new(4);
    x.insert(SimTime::new(Tick::new(1), hz(10)), 6.0);
    x.insert(at(7), 12.0);
    assert_eq!(x.iter().next_back(), Some((SimTime::new(Tick::new(2), hz(10)), &12.0)));
    assert_eq!(x.sample(instant(7, 0.5)), Some(7.5));
    x.forget_from(at(0));
    assert_eq!(x, History::new(4));
}

#[test]
fn a_moment_keeps_its_fraction_in_range() {
    let fractions = [f64::NAN, -1.0, 0.25, 1.0, f64::INFINITY]
        .map(|fraction| Moment::new(Tick::MAX, fraction).fraction() as f32);
    assert_eq!(fractions[..3], [0.0, 0.0, 0.25]);
    assert!(fractions[3..].iter().all(|fraction| (0.999..1.0).contains(fraction)));
}

#[test]
fn a_teleport_that_is_recorded_last_in_its_tick_leaves_no_streak() {
    let mut x = History::new(4);
    x.record(at(0), 0.0);
    x.record(at(1), 1.0);
    x.record_teleport(at(1), 90.0);
    assert_eq!([instant(1, 0.5), instant(2, 0.0)].map(|at| x.sample(at)), [Some(0.0), Some(90.0)]);
}
