use proptest::prelude::*;
use tickwarp::prelude::*;

use crate::common::*;

#[test]
fn a_period_between_ticks_loses_no_firing() {
    let fired = |clock: u32, rate, ticks| {
        let time = |tick| SimTime::new(Tick::new(tick), hz(clock));
        let mut cadence = Cadence::new(time(0), rate);
        (0..=ticks).map(|tick| cadence.take_due(time(tick))).sum::<u64>()
    };
    assert_eq!([fired(50, TickRate::ratio(1200, 60), 3000), fired(60, hz(1000), 36)], [1200, 600]);
}

#[test]
fn a_held_trigger_keeps_its_rate_at_any_dilation() {
    let shots = [0.25, 1.0, 1.5, 4.0, 100.0].map(|dilation| {
        let (mut time, mut gun) =
            (GameTime::new(at(0)), Cadence::ready(at(0), TickRate::ratio(800, 60)));
        time.set_dilation(at(0), scale(dilation));
        let held = (0..3600).map(|tick| time.dilated(at(tick))..time.dilated(at(tick + 1)));
        held.map(|span| gun.take_held_during(span)).sum::<u64>()
    });
    assert_eq!(shots, [200, 800, 1200, 3200, 80_000]);
}

#[test]
fn a_span_saves_up_no_shot_from_a_release() {
    let mut gun = Cadence::ready(at(0), hz(20));
    let shots =
        [0..4, 4..7, 8..9, 100..107].map(|span| gun.take_held_during(at(span.start)..at(span.end)));
    assert_eq!(shots, [2, 1, 0, 3]);
}

#[rstest::rstest]
fn a_fast_cadence_loses_no_firing_at_a_change_of_rate(
    #[values([10, 60], [60, 10])] rates: [u32; 2],
) {
    use tickwarp::gameplay::ChangeRate;

    let mut clock = clock(rates[0]);
    let (mut guns, mut shots) = ([Cadence::ready(clock.time(), hz(100)); 2], [0; 2]);
    for rate in rates {
        guns.change_rate(clock.set_rate(hz(rate)));
        clock.run_ticks(
            Ticks::new(5 * u64::from(rate)),
            &mut step_fn(|step| {
                shots[0] += guns[0].take_due(step.now());
                shots[1] += guns[1].take_held_during(step.now()..step.now() + Ticks::ONE);
            }),
        );
    }
    // The first also fires at the very end.
    assert_eq!([shots[0] + guns[0].take_due(clock.time()), shots[1]], [1001, 1000]);
}

#[test]
fn it_takes_any_time_without_overflow() {
    let mut cadence = Cadence::new(at(5), hz(1_000_000));
    assert_eq!((cadence.take_due(at(2)), Cadence::ready(at(5), hz(1)).take_due(at(4))), (0, 0));
    assert_eq!(cadence.take_due(SimTime::new(Tick::new(1), hz(10))), 16_666);
    assert!(cadence.take_due(at(u64::MAX)) > 1 << 63);
    assert_eq!((cadence.take_due(at(u64::MAX)), cadence.next_due()), (0, Tick::MAX));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_firing_is_due_at_its_tick_however_it_is_asked(
        (ticks, seconds) in (1..3000_u64, 1..70_u64),
        start in 0..1_u64 << 60,
        gaps in prop::collection::vec(0..50_u64, 1..30),
    ) {
        let mut cadence = Cadence::new(at(start), TickRate::ratio(ticks as u32, seconds as u32));
        let due = |firing: u64| start + (firing * seconds * 60).div_ceil(ticks);
        let (mut now, mut taken) = (start, 0);
        for gap in gaps {
            now += gap;
            taken += cadence.take_due(at(now));
            prop_assert!(due(taken) <= now && now < due(taken + 1));
            prop_assert_eq!(cadence.next_due().get(), due(taken + 1));
        }
    }

    #[test]
    fn no_trigger_finger_beats_the_rate_or_waits_for_a_ready_gun(
        per_minute in 30..9000_u64,
        held in prop::collection::vec(prop::bool::weighted(0.7), 1..300),
    ) {
        let mut gun = Cadence::ready(at(0), TickRate::ratio(per_minute as u32, 60));
        let mut shots: Vec<u64> = Vec::new();
        for tick in (0..).zip(held).filter(|(_, held)| *held).map(|(tick, _)| tick) {
            let is_rested = shots.last().is_none_or(|last| (tick - last) * per_minute >= 3600);
            let fired = gun.take_held(at(tick));
            prop_assert!(fired > 0 || !is_rested);
            shots.extend((0..fired).map(|_| tick));
            // Each shot is fired less than a tick after its exact time.
            for (before, first) in shots.iter().enumerate() {
                prop_assert!((shots.len() - before - 1) as u64 * 3600 < (tick - first + 1) * per_minute);
            }
        }
    }
}
