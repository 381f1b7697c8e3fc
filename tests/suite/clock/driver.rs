use rstest::rstest;
use tickwarp::*;

use crate::common::*;

#[test]
fn every_coast_is_followed_by_a_step() {
    struct ShortCoasts(Vec<String>);

    impl FixedStepper for ShortCoasts {
        fn step(&mut self, step: &mut Step) {
            self.0.push(format!("step {}", step.tick()));
        }

        fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
            self.0.push(format!("coast {} up to {limit}", from.tick()));
            limit.min(Ticks::new(3))
        }
    }

    let mut world = Box::new(ShortCoasts(Vec::new()));
    assert_eq!(counts(warped(10, 9.0).advance_by(ms(100), &mut &mut world)), [3, 6, 0]);
    assert_eq!(world.0, ["coast 0 up to 8", "step 3", "coast 4 up to 4", "step 7", "step 8"]);
}

#[test]
fn warp_is_full_on_a_coast_and_meets_the_ceiling_otherwise() {
    let mut clock = warped(64, 1e5);
    assert_eq!(counts(clock.advance_by(ns(15_625_000), &mut Coasting)), [1, 99_999, 0]);
    assert_eq!(clock.achieved_time_scale(), 1e5);
    assert_eq!(counts(clock.advance_by(ns(15_625_000), &mut Stepping)), [1920, 0, 98_080]);
    assert_eq!(clock.achieved_time_scale(), 1920.0);
}

#[test]
#[should_panic(
    expected = "Greedy`: FixedStepper::coast claimed 3 ticks from tick 0, more than its limit of 2"
)]
fn a_coast_past_its_limit_is_named() {
    struct Greedy;

    impl FixedStepper for Greedy {
        fn step(&mut self, _: &mut Step) {}

        fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
            limit + Ticks::ONE
        }
    }

    clock(60).advance_by(ms(50), &mut Greedy);
}

#[test]
fn a_halt_ends_the_frame_and_drops_nothing() {
    let mut clock = warped(60, 1e5);
    let report = clock.advance_by(ms(16), &mut halting_at(9));
    assert_eq!(
        (counts(report), report.halted, clock.status().dropped_ticks),
        ([10, 0, 0], true, Ticks::ZERO)
    );
    assert!(!clock.advance_by(ms(1), &mut Stepping).halted);
}

#[test]
fn an_unready_world_ends_the_frame() {
    let mut clock = clock(60);
    assert_eq!(counts(clock.advance_by(ms(100), &mut Box::new(&mut ReadyBelow(2)))), [2, 0, 4]);
    assert_eq!(counts(clock.run_ticks(Ticks::new(5), &mut ReadyBelow(3))), [1, 0, 4]);
    assert_eq!(clock.status().dropped_ticks.get(), 8);
}

/// Coasts up to a tick for which it is not ready, and must never be stepped there.
struct Gate(Tick);

impl FixedStepper for Gate {
    fn step(&mut self, step: &mut Step) {
        assert!(self.is_ready(step.tick()));
        step.halt();
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        limit.min(self.coast_limit(from))
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        from.tick().until(self.0)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        tick < self.0
    }
}

#[test]
fn a_coast_can_end_at_a_tick_that_is_not_ready() {
    let (mut clock, mut gate) = (warped(60, 1e4), Gate(Tick::new(1000)));
    assert_eq!(counts(clock.advance_by(ms(10), &mut gate)), [0, 1000, 5000]);
    clock.set_time_scale(TimeScale::REAL_TIME);
    for _ in 0..9 {
        assert_eq!((clock.time(), clock.render_time()), (at(1000), instant(1000, 0.0)));
        clock.advance_by(ms(7), &mut gate);
    }
    gate.0 = Tick::new(2000);
    assert_eq!(counts(clock.run_ticks(Ticks::new(1500), &mut (&mut gate,))), [0, 1000, 500]);
    assert_eq!(clock.render_time(), instant(2000, 0.0));
}

#[test]
fn run_until_coasts_goes_through_halts_and_stops_where_the_world_is_not_ready() {
    let mut clock = GameClock::starting_at(at(5));
    clock.run_until(Tick::new(20), &mut halting_at(9));
    assert_eq!(clock.now(), at(20));
    clock.run_until(Tick::new(3), &mut Stepping);
    assert_eq!(clock.now(), at(20));
    clock.run_until(Tick::MAX, &mut Gate(Tick::new(1 << 60)));
    assert_eq!(clock.now(), at(1 << 60));
}

#[test]
fn a_paused_clock_runs_only_the_ticks_it_is_told_to() {
    let mut clock = clock(60);
    clock.set_paused(true);
    let report = frame(&mut clock, ms(100), &mut Stepping);
    assert_eq!((counts(report), report.real_delta), ([0, 0, 0], ms(100)));
    assert_eq!(counts(clock.run_ticks(Ticks::ONE, &mut Stepping)), [1, 0, 0]);
    assert_eq!(counts(clock.run_ticks(Ticks::new(100_000), &mut Stepping)), [100_000, 0, 0]);
    assert!(clock.status().paused);
}

#[rstest]
fn a_warp_to_a_tick_stops_on_it_and_says_so(
    #[values(1.0, 333.0, 1e9)] factor: f64,
    #[values(false, true)] coasts: bool,
) {
    let mut clock = warped(60, factor);
    let world: &mut dyn FixedStepper = if coasts { &mut Coasting } else { &mut Stepping };
    clock.pause_at(Tick::new(1001)).unwrap();
    assert_eq!(clock.status().pause_at, Some(Tick::new(1001)));
    let reports: Vec<_> = (0..500).map(|_| clock.advance_by(ms(50), world)).collect();
    assert_eq!(reports.iter().filter(|report| report.arrived).count(), 1);
    let status = clock.status();
    assert_eq!(
        (status.tick.get(), status.paused, status.pause_at, status.dropped_ticks.get()),
        (1001, true, None, 0)
    );
}

#[test]
fn a_target_can_be_refused_cancelled_or_already_reached() {
    let mut clock = clock(60);
    clock.pause_at(Tick::new(2)).unwrap();
    assert_eq!(clock.plan(ms(100)).wanted.get(), 2);
    clock.cancel_pause_at();
    clock.run_ticks(Ticks::new(5), &mut Stepping);
    assert_eq!(
        clock.pause_at(Tick::new(4)).unwrap_err().to_string(),
        "cannot pause at tick 4: the clock is already at tick 5"
    );
    clock.pause_at(Tick::new(5)).unwrap();
    let report = clock.run_ticks(Ticks::new(5), &mut Stepping);
    assert_eq!((counts(report), report.arrived), ([0, 0, 0], true));
}

#[test]
fn commit_step_runs_one_tick_and_reports_a_halt() {
    let mut clock = clock(60);
    assert_eq!([(); 3].map(|()| clock.commit_step(&mut halting_at(1))), [false, true, false]);
    assert_eq!(clock.tick().get(), 3);
}

#[test]
fn presentations_run_in_order_at_one_instant() {
    let mut clock =
        SimulationClock::new(Box::new(ManualSource::new()) as Box<dyn TimeSource>, hz(10));
    clock.advance_by(ms(250), &mut Stepping);
    let seen = std::cell::RefCell::new(Vec::new());
    let log = |name: &'static str| {
        let seen = &seen;
        present_fn(move |world: &str, at| {
            seen.borrow_mut().push(format!("{name} of {world} at {at}"))
        })
    };
    let boxed: Box<dyn Presentation<str>> = Box::new(log("terrain"));
    clock.present("Mars", &mut (&mut log("camera"), boxed));
    assert_eq!(*seen.borrow(), ["camera of Mars at 0.15 s", "terrain of Mars at 0.15 s"]);
}

#[test]
fn a_halt_drops_nothing_in_a_frame_driven_by_hand_either() {
    let mut clock = clock(60);
    clock.plan(ms(100));
    assert!(clock.commit_step(&mut halting_at(0)));
    clock.settle(Ticks::ONE);
    assert_eq!(clock.status().dropped_ticks, Ticks::ZERO);
}
