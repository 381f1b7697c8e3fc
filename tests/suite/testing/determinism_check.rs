use rstest::rstest;
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

/// A number, with a step and a coast to plant bugs in.
struct Planted<S, C>(u64, S, C);

impl<S: Fn(u64, u64) -> u64, C: Fn(u64, u64, u64) -> (u64, u64)> FixedStepper for Planted<S, C> {
    fn step(&mut self, step: &mut Step) {
        self.0 = self.1(self.0, step.tick().get());
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let (state, ticks) = self.2(self.0, from.tick().get(), limit.get());
        self.0 = state;
        Ticks::new(ticks)
    }
}

/// `step` maps the state and tick to a state; `coast` maps state, tick and limit to state and ticks.
fn check(
    ticks: u64,
    step: impl Fn(u64, u64) -> u64,
    coast: impl Fn(u64, u64, u64) -> (u64, u64),
) -> Result<(), Divergence> {
    check_determinism(hz(60), Ticks::new(ticks), || Planted(0, &step, &coast), |world, _| world.0)
}

fn never(state: u64, _: u64, _: u64) -> (u64, u64) {
    (state, 0)
}

#[track_caller]
fn assert_found(result: Result<(), Divergence>, tick: u64, scenario: &str, hint: &str) {
    let divergence = result.unwrap_err();
    assert_eq!((divergence.tick().get(), divergence.scenario()), (tick, scenario));
    let message = divergence.to_string();
    assert!(
        [&tick.to_string(), scenario, hint].iter().all(|part| message.contains(part)),
        "{message}"
    );
}

#[rstest]
fn a_sound_world_passes(#[values(0, 1, 2, 600, 1025, 30_000)] ticks: u64) {
    let check = DeterminismCheck::new(hz(60), Ticks::new(ticks), Farm::new, |farm, _| farm.clone());
    assert_eq!(check.frame_times([ms(0), ms(3), ms(900)]).round_trip(Farm::clone).run(), Ok(()));
}

#[test]
fn a_world_that_halts_or_leaves_its_work_to_the_step_passes() {
    assert_eq!(check(5000, |_, tick| tick * 3, |state, _, limit| (state, limit)), Ok(()));
    assert_eq!(check_determinism(hz(60), Ticks::new(100), || halting_at(7), |_, now| now), Ok(()));
}

#[test]
fn hash_map_order_is_found() {
    let in_any_order = || {
        HashSet::<u64>::from_iter(0..64)
            .into_iter()
            .fold(0_u64, |sum, key| sum.wrapping_mul(67).wrapping_add(key))
    };
    let result =
        check(20_000, |state, tick| if tick == 12_345 { in_any_order() } else { state }, never);
    assert_found(result, 12_346, "stepped a second time", "hash-map iteration order");
}

#[cfg(feature = "std")]
#[test]
fn a_read_of_the_wall_clock_is_found() {
    let millis = || std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    let result = check(100, |state, tick| if tick == 40 { millis() } else { state }, never);
    assert_found(result, 41, "stepped a second time", "wall clock");
}

#[test]
fn a_global_counter_is_found_in_a_step_or_in_a_constructor() {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    let next = || NEXT.fetch_add(1, Ordering::Relaxed);
    let result = check(1000, |state, tick| if tick % 300 == 299 { next() } else { state }, never);
    assert_found(result, 300, "stepped a second time", "global counter");
    let result = check_determinism(
        hz(60),
        Ticks::new(9),
        || Planted(next(), |state, _| state, never),
        |world, _| world.0,
    );
    assert_found(result, 0, "stepped a second time", "global counter");
}

#[test]
fn a_coast_that_accumulates_floats_is_found() {
    let add = |state: u64, ticks: u64| (f64::from_bits(state) + 0.1 * ticks as f64).to_bits();
    let divergence =
        check(1000, |state, _| add(state, 1), |state, _, limit| (add(state, limit), limit))
            .unwrap_err();
    assert!(
        divergence.tick().get() < 20 && divergence.to_string().contains("accumulates floats"),
        "{divergence}"
    );
}

#[rstest]
fn a_coast_that_jumps_over_a_timer_is_found(#[values(500, 501, 77_776, 77_777)] due: u64) {
    let result = check(
        100_000,
        |state, tick| state + u64::from(tick == due),
        |state, _, limit| (state, limit),
    );
    assert_found(result, due + 1, "coasts of one tick", "jumps over a timer");
}

#[test]
fn a_fault_in_long_coasts_alone_is_narrowed_to_the_shortest_that_shows_it() {
    let result =
        check(100_000, |state, _| state + 1, |state, _, limit| (state + limit.min(70_000), limit));
    assert_found(result, 70_002, "coasts as long as the run", "coast");
}

#[test]
fn a_field_left_out_of_a_save_is_found() {
    let check = || DeterminismCheck::new(hz(60), Ticks::new(6400), Farm::new, |farm, _| farm.gold);
    let forgetful = |farm: &Farm| Farm { harvests: Scheduler::new(), ..farm.clone() };
    assert_found(check().round_trip(forgetful).run(), 101, "save and load", "left out of the save");
    assert_found(
        check().round_trip(|farm| Farm { gold: 0, ..farm.clone() }).run(),
        100,
        "save and load",
        "left out",
    );
}

#[test]
fn the_users_own_frames_are_played() {
    let offered = Cell::new(0);
    let watch = |state, _, limit| {
        offered.set(offered.get() + u64::from(limit == 99));
        (state, limit)
    };
    let world = || Planted(0, |state, _| state, watch);
    let check = || DeterminismCheck::new(hz(1000), Ticks::new(1000), world, |world, _| world.0);
    check().run().unwrap();
    let without = offered.replace(0);
    check().frame_times(std::iter::repeat(ms(100))).run().unwrap();
    assert_eq!(offered.get(), without + 10);
}

#[test]
fn a_world_that_is_never_ready_is_reported_and_does_not_hang() {
    let result = check_determinism(hz(60), Ticks::new(100), || ReadyBelow(30), |_, _| ());
    assert_found(result, 30, "stepped a second time", "never ready");
}

#[rstest]
#[case::sound(u64::MAX)]
#[case::with_a_late_fault(987_654)]
fn a_million_ticks_cost_under_twenty_runs_and_little_memory(#[case] faulty: u64) {
    let steps = Cell::new(0);
    let step = |state: u64, tick| {
        steps.set(steps.get() + 1);
        if tick == faulty { steps.get() } else { state + 1 }
    };
    let heap = allocation_counter::measure(|| {
        assert_eq!(
            check(1_000_000, step, never).err().map(|found| found.tick().get()),
            faulty.checked_add(1)
        );
    });
    assert!(
        steps.get() <= 14_000_000 && heap.bytes_max < 200_000,
        "{} steps, {heap:?}",
        steps.get()
    );
}

#[test]
fn a_field_that_only_a_coast_reads_is_missed_in_a_save_too() {
    let world = |state: u64, speed: u64| {
        Planted(state, |state, _| state + 1, move |state, _, limit| (state + speed * limit, limit))
    };
    let check = DeterminismCheck::new(hz(60), Ticks::new(640), || world(0, 1), |world, _| world.0);
    assert_eq!(
        check.round_trip(|saved| world(saved.0, 0)).run().unwrap_err().scenario(),
        "save and load"
    );
}

/// Halts for an alarm, but coasts over it.
struct Oversleeper(Scheduler<()>);

impl FixedStepper for Oversleeper {
    fn step(&mut self, step: &mut Step) {
        if self.0.pop_due(step.tick()).is_some() {
            step.halt();
        }
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

#[rstest]
fn a_late_halt_is_found(#[values(500, 501, 90_001)] due: u64) {
    let new = || {
        let mut alarms = Scheduler::new();
        alarms.schedule_at(Tick::new(due), ());
        Oversleeper(alarms)
    };
    let divergence =
        check_determinism(hz(60), Ticks::new(100_000), new, |world, _| world.0.len()).unwrap_err();
    assert!((due..due + 3).contains(&divergence.tick().get()), "{divergence}");
    assert!(divergence.to_string().contains("has halted at other ticks"), "{divergence}");
}

/// Pays in each 300th tick and in tick 1,307. A coast pays what `due` makes of the true amount.
#[derive(Clone)]
struct Payroll {
    paid: u64,
    due: fn(u64, bool) -> u64,
}

impl FixedStepper for Payroll {
    fn step(&mut self, step: &mut Step) {
        self.paid += u64::from(step.tick().get() % 300 == 299 || step.tick().get() == 1307);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let (from, to) = (from.tick().get(), (from + limit).tick().get());
        self.paid += (self.due)(to / 300 - from / 300, (from..to).contains(&1307));
        limit
    }
}

impl InputHandler<()> for Payroll {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

/// The check of a payroll alone, in a `Recorder`, in a boxed `Replay`, and in a `Timeline` that
/// has opened the recording.
fn check_wrapped(digest_every: u64, due: fn(u64, bool) -> u64) -> [Result<(), Divergence>; 4] {
    let (new, digest) = (|| Payroll { paid: 0, due }, |world: &Payroll, _| world.paid);
    let ticks = Ticks::new(6000);
    let recorder =
        || Recorder::<_, ()>::new(new(), at(0), Ticks::new(digest_every), digest).unwrap();
    let (mut clock, mut recorded) = (GameClock::new(hz(60)), recorder());
    (0..ticks.get()).for_each(|_| clock.step(&mut recorded));
    let replay =
        || Box::new(Replay::new(new(), at(0), recorded.to_recording().unwrap(), digest).unwrap());
    let timeline = || {
        let keyframe = |world: &Payroll| Keyframe::cloned(world, 0);
        let mut timeline =
            Timeline::new(new(), &crate::common::clock(60), 1 << 20, keyframe).unwrap();
        timeline.open(recorded.to_recording().unwrap(), digest).unwrap();
        timeline
    };
    [
        check_determinism(hz(60), ticks, new, digest),
        check_determinism(hz(60), ticks, recorder, |recorder, _| recorder.to_recording()),
        check_determinism(hz(60), ticks, replay, |replay, _| {
            (replay.world().paid, replay.outcome())
        }),
        check_determinism(hz(60), ticks, timeline, |timeline, _| {
            (timeline.world().paid, timeline.fault())
        }),
    ]
}

#[test]
fn no_wrapper_hides_anything() {
    assert_eq!(
        check_wrapped(60, |paydays, bonus| paydays + u64::from(bonus)),
        [const { Ok(()) }; 4]
    );
    // Only a coast over two paydays is wrong, and a coast stops at each digest.
    for result in check_wrapped(2000, |paydays, bonus| paydays.min(1) + u64::from(bonus)) {
        assert!(result.unwrap_err().scenario().starts_with("coasts"));
    }
    for result in check_wrapped(60, |paydays, _| paydays) {
        let found = result.unwrap_err();
        assert!(found.tick().get() == 1308 && found.scenario().starts_with("coasts"), "{found}");
    }
}

#[rstest]
fn a_cycle_that_a_save_leaves_out_is_found(
    #[values(2, 3, 30, 60, 64, 97)] period: u64,
    #[values(1, 2, 64, 128, 192)] cycles: u64,
    #[values(false, true)] is_in_the_digest: bool,
) {
    let world = |state| Planted(state, move |state, _| state + 1, never);
    let digest = |state: u64| if is_in_the_digest { state } else { state / period };
    let check = DeterminismCheck::new(
        hz(60),
        Ticks::new(period * cycles),
        || world(0),
        |world, _| digest(world.0),
    );
    let result = check.round_trip(|saved| world(saved.0 - saved.0 % period)).run();
    assert_eq!(result.unwrap_err().scenario(), "save and load");
}

#[rstest]
fn a_large_state_is_held_under_16_times(#[values(None, Some(700))] bad_coast: Option<u64>) {
    const BYTES: usize = 100_000;

    #[derive(Clone, PartialEq)]
    struct Large(u64, Vec<u8>, Option<u64>);

    impl FixedStepper for Large {
        fn step(&mut self, _: &mut Step) {
            self.0 += 1;
        }

        fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
            self.0 += limit.get() + u64::from(Some(from.tick().get()) == self.2);
            limit
        }
    }

    let (new, mut found) = (|| Large(0, vec![0; BYTES], bad_coast), None);
    let check = DeterminismCheck::new(hz(60), Ticks::new(1200), new, |world, _| world.clone());
    let heap = allocation_counter::measure(|| found = check.round_trip(Large::clone).run().err());
    assert_eq!(found.map(|found| found.tick().get()), bad_coast.map(|tick| tick + 1));
    assert!(heap.bytes_max < 16 * BYTES as u64, "{} bytes", heap.bytes_max);
}
