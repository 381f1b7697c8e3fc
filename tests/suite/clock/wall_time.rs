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
