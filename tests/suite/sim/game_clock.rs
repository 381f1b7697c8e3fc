use tickwarp::*;

use crate::common::*;

#[test]
fn stamps_count_from_one_in_each_tick_and_go_on_into_its_step() {
    let mut clock = GameClock::new(TickRate::HZ_64);
    let mut stamps = vec![clock.unique_now()];
    clock.step(&mut step_fn(|step| stamps.push(step.unique_now())));
    stamps.push(clock.unique_now());
    assert!(stamps.iter().map(ToString::to_string).eq(["0#1", "0#2", "1#1"]));
    assert!(stamps.is_sorted_by(|a, b| a < b));
    assert_eq!(stamps[2].time(), clock.now());
}

#[test]
fn stamps_stay_ordered_however_many_a_tick_takes() {
    let mut clock = GameClock::new(TickRate::HZ_60);
    let last = (0..20_000).map(|_| clock.unique_now()).last().unwrap();
    clock.advance_sim_step();
    let next = clock.unique_now();
    assert!(last < next);
}

#[test]
fn a_clone_goes_on_alike_and_reset_gives_a_new_clock() {
    let mut clock = GameClock::new(TickRate::HZ_60);
    clock.step(&mut halting_at(0));
    clock.unique_now();
    assert_eq!(clock.clone().unique_now(), clock.unique_now());
    clock.reset();
    assert_eq!(clock, GameClock::new(TickRate::HZ_60));
}

#[test]
fn a_lent_step_brings_back_its_stamps_and_its_halt() {
    let mut stamps = Vec::new();
    let mut world = step_fn(|step| {
        step.lend(|mut step| {
            stamps.push(step.unique_now().to_string());
            step.halt();
            step
        });
        stamps.push(step.unique_now().to_string());
    });
    assert!(clock(60).run_ticks(Ticks::new(5), &mut world).halted);
    assert_eq!(stamps, ["0#1", "0#2"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_clock_goes_on_with_its_stamps_and_stops_at_the_last_tick() {
    let text = format!(r#"{{"rate":60,"tick":{},"sequence":5}}"#, u64::MAX);
    let mut clock: GameClock = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_string(&clock).unwrap(), text);
    clock.step(&mut step_fn(|_| panic!("no step leaves the last tick")));
    assert_eq!((clock.now().tick(), clock.unique_now().sequence()), (Tick::MAX, 6));
}
