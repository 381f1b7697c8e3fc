//! Frames, stamped input and the wait for the next tick all agree on where wall time is.

use rstest::rstest;
use tickwarp::*;

use crate::common::*;

fn resume(clock: &mut Clock) {
    clock.set_paused(true);
    clock.set_paused(false);
}

#[derive(Clone, Copy, PartialEq)]
enum Deltas {
    MeasuredByTheClock,
    CoveringTheDiscardedTime,
    FromTheDiscardOn,
}

#[rstest]
fn discarding_time_moves_no_later_event_or_tick(
    #[values(
        Clock::reset,
        Clock::discard_wall_time,
        resume,
        |clock: &mut Clock| clock.restore(Tick::new(70)),
        |clock: &mut Clock| clock.load(&clock.save()).unwrap()
    )]
    discard: fn(&mut Clock),
    #[values(
        Deltas::MeasuredByTheClock,
        Deltas::CoveringTheDiscardedTime,
        Deltas::FromTheDiscardOn
    )]
    deltas: Deltas,
) {
    for (discarded, since) in [(100, 0), (100, 100), (20, 40), (4000, 20)] {
        let mut clock = clock(50);
        let run = |clock: &mut Clock, world: &mut dyn FixedStepper, millis| match deltas {
            Deltas::MeasuredByTheClock => clock.advance(world),
            _ => clock.advance_by(ms(millis), world),
        };
        clock.source().advance(ms(discarded));
        discard(&mut clock);
        clock.source().advance(ms(since));
        let covered = if deltas == Deltas::CoveringTheDiscardedTime { discarded } else { 0 };
        run(&mut clock, &mut Stepping, covered + since);

        let (start, now) = (clock.tick(), clock.source().now());
        clock.source().advance(ms(5));
        assert_eq!(clock.time_until_next_tick(), Some(ms(15)));

        let mut queue = InputQueue::new();
        queue.push_at(now + ms(25), ()).unwrap();
        clock.source().advance(ms(35));
        queue.sync(&clock);
        let mut seen = None;
        run(&mut clock, &mut step_fn(|step| seen = seen.or(queue.pop_due(step.tick()))), 40);
        let seen = seen.map(|input| (start.until(input.tick()), input.fraction()));
        assert_eq!(seen, Some((Ticks::ONE, 0.25)), "{discarded} ms, then {since} ms");
    }
}

#[test]
fn an_engines_deltas_take_no_time_from_a_source_that_stood_still() {
    let mut clock = clock(50);
    clock.advance_by(ms(100), &mut Stepping);
    assert_eq!(frame(&mut clock, ms(40), &mut Stepping).real_delta, ms(40));
}

#[test]
fn a_load_inside_an_engines_frame_is_counted_once() {
    let mut clock = clock(50);
    clock.source().advance(ms(20 + 2000));
    clock.reset();
    clock.advance_by(ms(20), &mut Stepping);
    clock.source().advance(ms(20));
    clock.advance_by(ms(2020), &mut Stepping);
    clock.source().advance(ms(5));
    assert_eq!(clock.time_until_next_tick(), Some(ms(15)));
}

#[test]
fn waiting_for_the_next_tick_makes_progress_under_smoothing() {
    let mut clock = ClockBuilder::new(hz(60)).smoothing(true).build(ManualSource::new()).unwrap();
    (0..31).for_each(|_| _ = frame(&mut clock, ms(4), &mut Stepping));
    for _ in 0..1000 {
        let wait = clock.time_until_next_tick().unwrap();
        frame(&mut clock, wait, &mut Stepping);
    }
    assert!(clock.tick().get() > 900);
}

#[rstest::rstest]
#[case::every_frame_fits(20, 1.0, [640, 0])]
#[case::every_frame_is_cut(10, 1.0, [320, 320])]
#[case::it_counts_simulation_time(10, 0.5, [320, 0])]
fn a_stall_guard_can_be_a_time(#[case] most: u64, #[case] factor: f64, #[case] expected: [u64; 2]) {
    let mut clock =
        ClockBuilder::new(hz(64)).max_delta(ms(most)).build(ManualSource::new()).unwrap();
    clock.set_time_scale(scale(factor));
    for _ in 0..500 {
        let before = clock.render_time();
        frame(&mut clock, ms(20), &mut Stepping);
        assert!((0.0..most as f64 / 999.0).contains(&clock.render_time().secs_after(before)));
    }
    assert_eq!([clock.tick().get(), clock.status().dropped_ticks.get()], expected);
}

#[test]
fn running_for_a_time_keeps_what_is_less_than_a_tick_and_never_goes_back() {
    let mut clock = clock(10);
    clock.set_paused(true);
    let shown = [(); 5].map(|()| {
        clock.run_for(ms(75), &mut ReadyBelow(2));
        (clock.render_time().as_secs_f64() * 1000.0).round()
    });
    assert_eq!(shown, [0.0, 50.0, 125.0, 200.0, 200.0]);
}
