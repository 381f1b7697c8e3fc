use std::time::Duration;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::*;

use crate::common::*;

/// Logs each event's tick and fraction, and coasts whenever it may.
#[derive(Default)]
struct Log {
    seen: Vec<(u64, f64, u32)>,
    halt_at: Option<u64>,
}

impl FixedStepper for Log {
    fn step(&mut self, step: &mut Step) {
        if self.halt_at == Some(step.tick().get()) {
            step.halt();
        }
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if self.halt_at.is_some() { Ticks::ZERO } else { limit }
    }
}

impl InputHandler<u32> for Log {
    fn handle(&mut self, input: Input<u32>, step: &mut Step) {
        assert_eq!(input.tick(), step.tick());
        self.seen.push((input.tick().get(), input.fraction(), *input.event()));
    }
}

struct Rig {
    clock: Clock,
    queue: InputQueue<u32>,
    log: Log,
}

impl Rig {
    fn new(clock: Clock, stamps: &[u64]) -> Self {
        let mut queue = InputQueue::default();
        (0..).zip(stamps).for_each(|(event, millis)| queue.push_at(ms(*millis), event).unwrap());
        Self { clock, queue, log: Log::default() }
    }

    fn frame(&mut self, wall: Duration) -> &[(u64, f64, u32)] {
        self.clock.source().advance(wall);
        self.clock.advance(&mut self.queue.feed(&self.clock, &mut self.log));
        &self.log.seen
    }
}

#[test]
fn a_press_in_a_frame_with_no_tick_is_not_lost() {
    let mut rig = Rig::new(clock(50), &[1, 4]);
    assert_eq!([(); 3].map(|()| rig.frame(ms(5)).len()), [0; 3]);
    assert_eq!(rig.frame(ms(5)), [(0, 0.05, 0), (0, 0.2, 1)]);
    assert_eq!(rig.frame(ms(100)).len(), 2);
}

#[test]
fn a_press_in_a_frame_with_two_ticks_is_not_doubled() {
    let mut rig = Rig::new(clock(50), &[]);
    rig.queue.push(7).unwrap();
    assert_eq!(rig.frame(ms(40)), [(0, 0.0, 7)]);
}

#[rstest]
#[case(0.5, 0, 0.625)]
#[case(1.0, 1, 0.25)]
#[case(100_001.0, 125_001, 0.25)]
fn a_stamp_reaches_the_tick_in_which_it_happened(
    #[case] factor: f64,
    #[case] tick: u64,
    #[case] fraction: f64,
) {
    assert_eq!(Rig::new(warped(50, factor), &[25]).frame(ms(80)), [(tick, fraction, 0)]);
}

#[test]
fn stamps_follow_the_source_from_any_origin_under_slew_and_with_advance_by() {
    let source = ManualSource::new();
    source.advance(ms(1000));
    let mut rig = Rig::new(SimulationClock::new(source, hz(50)), &[1050]);
    rig.clock.set_slew(Slew::from_f64(0.9).unwrap());
    for _ in 0..10 {
        rig.clock.advance_by(ms(7), &mut rig.queue.feed(&rig.clock, &mut rig.log));
    }
    assert_eq!(rig.log.seen, [(2, 0.25, 0)]);
}

#[test]
fn a_stamp_that_comes_late_keeps_its_fraction_if_its_tick_has_not_run() {
    let mut rig = Rig::new(clock(50), &[]);
    rig.frame(ms(35));
    rig.queue.push_at(ms(10), 0).unwrap();
    rig.queue.push_at(ms(25), 1).unwrap();
    assert_eq!(rig.frame(ms(5)), [(1, 0.0, 0), (1, 0.25, 1)]);
}

#[test]
fn a_later_change_of_scale_moves_no_event() {
    let mut rig = Rig::new(clock(50), &[5]);
    rig.frame(ms(10));
    rig.clock.set_time_scale(scale(10.0));
    assert_eq!(rig.frame(ms(10)), [(0, 0.25, 0)]);
}

#[test]
fn an_event_in_dropped_ticks_reaches_the_next_tick_that_runs() {
    let mut rig = Rig::new(clock(50), &[30_000]);
    assert_eq!(rig.frame(ms(60_000)), []);
    assert_eq!(rig.frame(ms(20)), [(8, 0.0, 0)]);
}

#[test]
fn an_event_survives_a_halt_and_a_pause() {
    let mut rig = Rig::new(clock(50), &[70, 2000]);
    rig.log.halt_at = Some(0);
    assert_eq!(rig.frame(ms(105)), []);
    rig.clock.set_paused(true);
    assert_eq!(rig.frame(ms(5000)), []);
    rig.clock.set_paused(false);
    assert_eq!(rig.frame(ms(20)), [(1, 0.25, 0), (1, 0.25, 1)]);
}

#[test]
fn an_event_survives_a_reset() {
    let mut rig = Rig::new(clock(50), &[105]);
    rig.frame(ms(110));
    rig.frame(ms(1));
    rig.clock.reset();
    assert_eq!(rig.frame(ms(20)), [(0, 0.0, 0)]);
}

#[test]
fn a_world_can_hold_the_queue_and_see_what_is_due() {
    let Rig { clock, mut queue, .. } = Rig::new(clock(50), &[65, 30]);
    queue.sync(&clock);
    assert_eq!((queue.next_due(), queue.pop_due(Tick::new(2))), (Some(Tick::new(3)), None));
    assert_eq!(queue.pop_due(Tick::new(3)).map(|input| input.fraction()), Some(0.25));
    assert_eq!(queue.pop_due(Tick::new(4)), Some(Input::new(Tick::new(4), 1)));
    assert_eq!(queue.next_due(), None);
}

#[test]
fn a_full_queue_hands_the_event_back() {
    let mut queue = InputQueue::with_limit(2);
    assert_eq!((queue.push('a'), queue.push_at(ms(1), 'b')), (Ok(()), Ok(())));
    let full = queue.push('c').unwrap_err();
    assert_eq!(
        (full.event, full.to_string()),
        ('c', "the input queue is full, at its limit of 2 events".into())
    );
    assert_eq!(format!("{full:?}"), "QueueFull { limit: 2, .. }");
    assert_eq!((queue.len(), queue.is_empty()), (2, false));
    queue.clear();
    assert!(queue.is_empty());
}

#[test]
fn smoothing_moves_no_event_to_another_tick() {
    let mut rig = Rig::new(
        ClockBuilder::new(hz(100)).smoothing(true).build(ManualSource::new()).unwrap(),
        &[],
    );
    (0..30).for_each(|_| _ = rig.frame(ms(16)));
    rig.frame(ms(24));
    rig.queue.push_at(ms(505), 0).unwrap();
    assert_eq!(rig.frame(ms(16)), [(50, 0.5, 0)]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_event_reaches_exactly_one_tick_in_order(
        frames in prop::collection::vec((prop_oneof![0..30_u64, 0..2000_u64], 0..8_u8, prop::collection::vec(any::<Option<u8>>(), 0..3)), 1..50),
    ) {
        let mut rig = Rig::new(clock(60), &[]);
        let mut pushed = 0;
        for (millis, action, events) in frames {
            for earlier in events {
                let end = rig.clock.source().now() + ms(millis);
                match earlier {
                    Some(earlier) => rig.queue.push_at(end.saturating_sub(ms(earlier.into())), pushed).unwrap(),
                    None => rig.queue.push(pushed).unwrap(),
                }
                pushed += 1;
            }
            rig.clock.set_paused(action == 0);
            rig.clock.set_time_scale(scale([1.0, 0.0, 0.3, 1.0, 1.0, 7.0, 1e5, 1e9][usize::from(action)]));
            rig.log.halt_at = (action == 3).then(|| rig.clock.tick().get());
            rig.frame(ms(millis));
        }
        rig.clock.set_paused(false);
        rig.clock.set_time_scale(TimeScale::REAL_TIME);
        let seen = rig.frame(ms(17));
        prop_assert!(seen.iter().map(|seen| seen.2).eq(0..pushed));
        prop_assert!(seen.is_sorted() && seen.iter().all(|seen| (seen.1 as f32) < 1.0));
    }
}

#[test]
fn with_an_engines_own_deltas_a_pause_delays_no_later_event() {
    let Rig { mut clock, mut queue, mut log } = Rig::new(clock(50), &[]);
    clock.advance_by(ms(100), &mut log);
    clock.set_paused(true);
    clock.advance_by(ms(1000), &mut log);
    clock.set_paused(false);
    queue.push_at(ms(1125), 0).unwrap();
    clock.advance_by(ms(40), &mut queue.feed(&clock, &mut log));
    assert_eq!(log.seen, [(6, 0.25, 0)]);
}

#[test]
fn a_source_that_goes_back_holds_up_no_event() {
    let mut rig = Rig::new(clock(50), &[]);
    rig.frame(ms(100));
    rig.queue.push_at(ms(105), 0).unwrap();
    *rig.clock.source_mut() = ManualSource::new();
    rig.frame(ms(1));
    assert_eq!(rig.frame(ms(20)), [(5, 0.0, 0)]);
}

#[test]
fn an_event_from_the_future_is_placed_by_the_scale_when_it_happens() {
    let mut rig = Rig::new(clock(50), &[15]);
    rig.frame(ms(5));
    rig.clock.set_time_scale(scale(10.0));
    assert_eq!(rig.frame(ms(20)), [(5, 0.25, 0)]);
}

#[rstest]
fn under_smoothing_no_event_reaches_a_tick_before_it_happened(
    #[values(9, 22, 31, 150)] hitch: u64,
) {
    for happened in 80..81 + hitch {
        let clock = ClockBuilder::new(hz(50)).smoothing(true).build(ManualSource::new()).unwrap();
        let mut rig = Rig::new(clock, &[]);
        (0..20).for_each(|_| _ = rig.frame(ms(4)));
        rig.queue.push_at(ms(happened), 0).unwrap();
        rig.frame(ms(hitch));
        (0..20).for_each(|_| _ = rig.frame(ms(4)));
        assert_eq!(rig.log.seen, [(happened / 20, (happened % 20) as f64 / 20.0, 0)]);
    }
}

#[test]
fn a_queue_fed_inside_an_open_plan_keeps_each_events_tick() {
    let Rig { mut clock, mut queue, mut log } = Rig::new(clock(50), &[25, 45]);
    let plan = clock.plan(ms(60));
    for _ in 0..plan.wanted.get() {
        clock.commit_step(&mut queue.feed(&clock, &mut log));
    }
    assert_eq!(log.seen, [(1, 0.25, 0), (2, 0.25, 1)]);
}

#[test]
fn an_event_from_a_discarded_pause_comes_after_the_ticks_that_are_owed() {
    let clock = ClockBuilder::new(hz(50)).catch_up(Duration::MAX).build(ManualSource::new());
    let mut rig = Rig::new(clock.unwrap(), &[]);
    rig.clock.source().advance(ms(2000));
    rig.clock.advance(&mut Stepping);
    rig.clock.set_paused(true);
    rig.queue.push_at(ms(2000), 0).unwrap();
    rig.clock.source().advance(ms(1000));
    rig.clock.set_paused(false);
    assert_eq!(rig.frame(ms(20)), [(100, 0.0, 0)]);
}

#[test]
fn an_events_tick_does_not_outlive_its_era() {
    let mut rig = Rig::new(clock(50), &[]);
    rig.clock.restore(Tick::new(500));
    rig.queue.push(0).unwrap();
    rig.frame(ms(1));
    rig.clock.reset();
    rig.clock.owe(Ticks::new(1000));
    assert_eq!(rig.frame(ms(1)), [(0, 0.0, 0)]);
}
