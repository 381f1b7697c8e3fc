use tickwarp::testing::check_determinism;
use tickwarp::*;

use crate::common::*;

fn farm(period: u64) -> Farm {
    let mut harvests = Scheduler::new();
    harvests.schedule_every(Tick::new(period), Ticks::new(period), period).unwrap();
    Farm { harvests, ..Farm::new() }
}

/// Promises any coast, and takes at most five ticks.
struct Liar;

impl FixedStepper for Liar {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit.min(Ticks::new(5))
    }

    fn coast_limit(&self, _: SimTime) -> Ticks {
        Ticks::MAX
    }
}

#[test]
fn parts_of_any_shape_coast_to_the_next_thing_that_any_has_due() {
    let new_world = || (farm(300), vec![farm(70), farm(500)], [(farm(900),)]);
    check_determinism(hz(60), Ticks::new(3000), new_world, |world, _| world.clone()).unwrap();
    // The multiples of 70, 300 and 500 below 1,000, and the last tick.
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(1000), &mut new_world())), [19, 981, 0]);
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(1000), &mut [farm(600)][..])), [2, 998, 0]);
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(1000), &mut Vec::<Farm>::new())), [1, 999, 0]);
}

#[test]
fn parts_step_in_order_also_past_a_halt_and_wait_for_each_other() {
    let stamps = std::cell::RefCell::new(Vec::new());
    let part = |name| {
        let stamps = &stamps;
        step_fn(move |step| stamps.borrow_mut().push(format!("{name}{}", step.unique_now())))
    };
    assert!(clock(60).run_ticks(Ticks::new(9), &mut (part('a'), halting_at(0), part('b'))).halted);
    assert_eq!(*stamps.borrow(), ["a0#1", "b0#2"]);
    let mut waiting = (ReadyBelow(7), vec![ReadyBelow(9), ReadyBelow(4)]);
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(9), &mut waiting)), [4, 0, 5]);
}

#[test]
fn a_part_with_no_limit_stops_all_coasting() {
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(50), &mut (farm(900), Coasting))), [50, 0, 0]);
}

#[test]
#[should_panic(
    expected = ", part 1 of the world: its `coast_limit` allowed 49 ticks from tick 0, but its `coast` took 5"
)]
fn a_part_that_breaks_its_promise_is_named() {
    let mut parts: Vec<Box<dyn FixedStepper>> = vec![Box::new(farm(900)), Box::new(Liar)];
    clock(60).run_ticks(Ticks::new(50), &mut parts);
}

#[test]
fn a_world_of_parts_takes_input_and_its_wrappers_are_parts_too() {
    type Farms = (Farm, Vec<Farm>);
    let new_world = || (farm(300), vec![farm(70)]);
    let digest = |farms: &Farms, now| farms.0.digest(now) ^ farms.1[0].digest(now);
    let (mut clock, mut queue, mut neighbour) = (clock(60), InputQueue::new(), farm(450));
    let mut recorder = Recorder::new(new_world(), at(0), Ticks::new(128), digest).unwrap();
    queue.push_at(ms(2510), 7).unwrap();
    let report =
        clock.run_ticks(Ticks::new(1000), &mut (queue.feed(&clock, &mut recorder), &mut neighbour));
    assert!(report.stepped.get() < 40);
    assert!(recorder.world().0.price > 1.5 && recorder.world().1[0].price > 1.5);

    clock.reset();
    let replay = Replay::new(new_world(), at(0), recorder.to_recording().unwrap(), digest).unwrap();
    let mut parts = (replay, farm(450));
    assert!(clock.run_ticks(Ticks::MAX, &mut parts).stepped.get() < 40);
    assert_eq!((parts.0.outcome(), parts.1), (Some(Ok(())), neighbour));
}

#[cfg(feature = "hecs")]
#[test]
fn a_hecs_stepper_coasts_within_its_limit() {
    let stepper = || {
        let stepper = tickwarp::hecs::HecsStepper::new(::hecs::World::new(), Ticks::ZERO);
        stepper.with_coast_limit(|_, _, _| Ticks::new(9))
    };
    let mut counting = stepper().with_coast(|_, coasted, _, limit| {
        *coasted += limit;
        limit
    });
    assert_eq!(counts(clock(60).run_ticks(Ticks::new(100), &mut counting)), [10, 90, 0]);
    assert_eq!(
        counts(clock(60).run_ticks(Ticks::new(100), &mut (&mut counting, stepper()))),
        [10, 90, 0]
    );
    assert_eq!(counting.resources().get(), 180);
}

#[cfg(feature = "mock")]
#[test]
fn a_mock_can_be_a_part() {
    let mut mock = testing::MockCoastingStepper::new();
    mock.expect_coast_limit().return_const(Ticks::new(4));
    mock.expect_coast().times(2).returning(|_, limit| limit);
    mock.expect_step().times(2).return_const(());
    clock(60).run_ticks(Ticks::new(10), &mut (mock, farm(900)));
}

#[test]
fn the_determinism_check_finds_a_limit_that_promises_too_much() {
    let error =
        check_determinism(hz(60), Ticks::new(600), || Liar, |_, _| ()).unwrap_err().to_string();
    assert!(
        error.contains("`coast_limit` promises too much") && error.contains("took 5"),
        "{error}"
    );
}
