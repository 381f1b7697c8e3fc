use std::time::Duration;

use proptest::prelude::*;
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::prelude::*;
use tickwarp::{Interval, Recorder, Replay};

use crate::common::*;

#[test]
fn a_running_clock_and_its_cooldown_keep_their_seconds() {
    let (mut clock, mut gun) = (clock(60), Cooldown::new(Ticks::new(60)));
    clock.run_ticks(Ticks::new(600), &mut Stepping);
    gun.restart(clock.time());
    gun.change_rate(clock.set_rate(hz(30)));
    assert_eq!(
        (clock.time().as_secs_f64(), hz(30).duration_of(gun.remaining(clock.time()))),
        (10.0, ms(1000))
    );
    assert_eq!(clock.advance_by(ms(100), &mut Stepping).ran().get(), 3);
}

#[test]
fn what_is_owed_the_target_and_the_default_limits_follow() {
    let builder = ClockBuilder::new(hz(10)).catch_up(ms(3000));
    for (builder, budget) in [(builder, 125), (builder.max_steps(Ticks::new(3)), 3)] {
        let mut clock = builder.build(ManualSource::new()).unwrap();
        clock.owe(Ticks::new(20));
        clock.pause_at(Tick::new(900)).unwrap();
        _ = clock.set_rate(hz(1000));
        assert_eq!(
            (clock.status().owed_ticks.get(), clock.status().pause_at),
            (2000, Some(Tick::new(90_000)))
        );
        assert_eq!(clock.advance_by(ms(5000), &mut Stepping).stepped.get(), budget);
        assert_eq!(clock.status().owed_ticks.get(), 3000);
    }
}

#[test]
fn never_stays_never_and_an_equal_rate_changes_nothing() {
    let mut forever = Cooldown::new(Ticks::MAX);
    forever.restart(at(60));
    forever.change_rate(RateChange::new(hz(60), hz(1)));
    assert_eq!((forever.ready_at(), forever.duration()), (Tick::MAX, Ticks::MAX));

    let mut clock = clock(60);
    clock.advance_by(ms(40), &mut Stepping);
    let (before, mut gun) = (clock.status(), Cadence::new(at(0), hz(7)));
    gun.change_rate(clock.set_rate(hz(60)));
    assert_eq!((clock.status(), gun), (before, Cadence::new(at(0), hz(7))));
}

#[test]
fn a_history_keeps_its_latest_states_and_both_sides_of_a_jump() {
    let mut x = History::new(9);
    x.insert(at(0), 0.0);
    x.insert(at(6), 6.0);
    x.insert_teleport(at(7), 50.0);
    x.insert(at(8), 51.0);
    x.change_rate(RateChange::new(hz(60), hz(20)));
    let samples = [3, 5, 6, 7].map(|tick| x.sample(instant(tick, 0.0)).unwrap());
    assert_eq!(samples, [6.0, 6.0, 51.0, 51.0]);
    assert_eq!(x.iter().map(|state| state.0.rate()).collect::<Vec<_>>(), [hz(20); 3]);
}

#[test]
fn a_recording_is_refused_across_a_change_with_the_cause() {
    let mut clock = clock(60);
    let mut recorder =
        Recorder::<_, u64>::new(Farm::new(), at(0), Ticks::new(9), Farm::digest).unwrap();
    let recording = recorder.to_recording().unwrap();
    _ = clock.set_rate(hz(30));
    let refused = Replay::new(Farm::new(), clock.time(), recording, Farm::digest).unwrap_err();
    clock.run_ticks(Ticks::ONE, &mut recorder);
    assert_eq!(recorder.to_recording(), Err(refused));
    assert_eq!(refused.to_string(), "saved at a tick rate of 60 Hz, but this clock runs at 30 Hz");
}

fn rate() -> impl Strategy<Value = TickRate> {
    prop_oneof![(5..250_u32).prop_map(hz), Just(TickRate::ratio(60_000, 1001))]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn seconds_the_picture_and_stamps_go_on_through_any_changes(
        changes in prop::collection::vec((rate(), prop_oneof![Just(0), 0..90_u64], any::<bool>()), 1..20),
    ) {
        let (mut clock, mut stamps) = (clock(60), Vec::new());
        for (rate, millis, shows_latest) in changes {
            clock.advance_by(ms(millis), &mut step_fn(|step| stamps.push(step.unique_now())));
            if shows_latest {
                clock.show_latest();
            }
            stamps.push(take_a_stamp(&mut clock));
            let (time, shown, longer_tick) = (clock.time(), clock.render_time(), clock.rate().min(rate).tick_secs_f64());
            _ = clock.set_rate(rate);
            prop_assert!((0.0..rate.tick_secs_f64()).contains(&clock.time().secs_since(time)));
            prop_assert!((-1e-8..longer_tick).contains(&clock.render_time().secs_after(shown)));
        }
        prop_assert!(stamps.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn no_sample_of_a_history_goes_back(
        new in rate(),
        states in prop::collection::vec((0..60_u64, prop::bool::weighted(0.2)), 1..30),
    ) {
        let mut before = History::new(64);
        for (tick, is_a_jump) in states {
            let insert = if is_a_jump { History::insert_teleport } else { History::insert };
            insert(&mut before, at(tick), tick as f64);
        }
        let mut after = before.clone();
        after.change_rate(RateChange::new(hz(60), new));
        for at in (0..280).map(|quarter| instant(quarter / 4, (quarter % 4) as f64 / 4.0 + 0.01)) {
            prop_assert!(after.sample(at).unwrap() >= before.sample(at).unwrap() - 1e-9, "at {}", at);
        }
    }

    #[test]
    fn a_life_is_drawn_as_before(rates in [rate(), rate()], born in 0..30_u64, length in 0..9_u64) {
        let mut before = Lifetime::new(at(born));
        before.end(at(born + length));
        let mut after = before;
        after.change_rate(RateChange::new(hz(60), rates[0]));
        after.change_rate(RateChange::new(rates[0], rates[1]));
        for at in (0..120).map(|half| instant(half / 2, (half % 2) as f64 / 2.0)) {
            prop_assert_eq!(after.is_visible(at), before.is_visible(at), "at {}", at);
        }
        #[cfg(feature = "serde")]
        prop_assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&after).unwrap()), Ok(after));
    }

    #[test]
    fn a_cadence_loses_no_firing(
        (old, new) in (rate(), rate()),
        (start, played, per_minute) in (0..99_u64, 0..99_u64, 20..60_000_u32),
    ) {
        let start = SimTime::new(Tick::new(start), old);
        let mut before = Cadence::new(start, TickRate::ratio(per_minute, 60));
        before.take_due(start + Ticks::new(played));
        let mut after = before;
        after.change_rate(RateChange::new(old, new));
        // Each of the rates has a tick here.
        let end = SimTime::new(Tick::new(1001), hz(1));
        let late = before.take_due(end) - after.take_due(end);
        prop_assert!(late <= u64::from(start.tick() > Tick::ZERO));
    }

    #[test]
    fn every_timer_is_next_due_at_the_first_new_tick_that_is_not_early(
        (old, new) in (rate(), rate()),
        (start, length) in (prop_oneof![0..5_u64, 0..1_u64 << 40], 1..500_u64),
        dilation in 0.0..3.0,
    ) {
        let (now, length, change) = (SimTime::new(Tick::new(start), old), Ticks::new(length), RateChange::new(old, new));
        let (mut cooldown, mut interval) = (Cooldown::new(length), Interval::new(now, length).unwrap());
        cooldown.restart(now);
        let mut cadence = Cadence::ready(now + length, hz(7));
        let mut life = Lifetime::new(now - Ticks::ONE);
        life.end(now + length - Ticks::ONE);
        let mut timers = Scheduler::new();
        let mut ids = [timers.schedule_at(now.tick() + length, 1), timers.schedule_every(now.tick() + length, length, 2).unwrap()];
        let mut time = GameTime::new(now - length);
        time.set_dilation(now, scale(dilation));
        let before = time;

        let all: [&mut dyn ChangeRate; 6] = [&mut cooldown, &mut interval, &mut cadence, &mut life, &mut timers, &mut time];
        all.into_iter().for_each(|value| value.change_rate(change));
        ids.change_rate(change);

        let due = SimTime::new(cooldown.ready_at(), new);
        prop_assert!((0.0..new.tick_secs_f64()).contains(&due.secs_since(now + length)));
        let others = [Some(interval.next_due()), Some(cadence.next_due()), life.removable_at(), timers.due_at(ids[0]), timers.due_at(ids[1])];
        prop_assert_eq!(others, [Some(due.tick()); 5]);
        prop_assert!(time.elapsed(due).abs_diff(before.elapsed(due)) <= Duration::from_nanos(2));

        prop_assert_eq!(timers.cancel(ids[0]), Some(1));
        timers.pop_due(due.tick());
        prop_assert_eq!((timers.next_due(), interval.period()), (Some(due.tick() + cooldown.duration()), cooldown.duration()));
    }
}
