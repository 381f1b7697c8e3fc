use tickwarp::*;

use crate::common::*;

#[test]
fn a_cooldown_waits_exactly_its_ticks() {
    let mut gun = Cooldown::new(Ticks::new(8));
    assert_eq!(
        (gun.is_ready(at(0)), gun.ready_at(), gun.progress(at(0)), gun.duration().get()),
        (true, Tick::ZERO, 1.0, 8)
    );
    let fired: Vec<_> = (10..30).filter(|tick| gun.try_trigger(at(*tick))).collect();
    assert_eq!(fired, [10, 18, 26]);
    assert_eq!(
        (gun.ready_at().get(), gun.remaining(at(28)).get(), gun.progress(at(28))),
        (34, 6, 0.25)
    );
    assert_eq!(
        (gun.remaining(at(20)).get(), gun.progress(at(20)), gun.progress(at(99))),
        (14, 0.0, 1.0)
    );
    // The last trigger is shown from tick 27 on.
    assert_eq!([26, 27, 99].map(|tick| gun.progress_at(instant(tick, 0.5))), [0.9375, 0.0625, 1.0]);
}

#[test]
fn a_bar_empties_only_when_the_picture_shows_its_cause() {
    let (mut gun, mut wages) =
        (Cooldown::new(Ticks::new(10)), Interval::new(at(0), Ticks::new(10)).unwrap());
    assert_eq!(wages.progress_at(instant(0, 0.5)), 0.0);
    gun.restart(at(10));
    wages.take_due(at(10));
    let bars = [10, 11]
        .map(|tick| [gun.progress_at(instant(tick, 0.5)), wages.progress_at(instant(tick, 0.5))]);
    assert_eq!(bars, [[1.0, 0.95], [0.05, 0.05]]);

    let mut slow = GameTime::new(at(0));
    slow.set_dilation(at(0), scale(0.25));
    gun.restart(slow.dilated(at(400)));
    assert_eq!(
        [400, 401].map(|tick| gun.progress_at(slow.dilated_at(instant(tick, 0.0)))),
        [1.0, 0.0]
    );
}

#[test]
fn a_timer_that_is_given_two_rates_says_so() {
    use tickwarp::gameplay::{ChangeRate, RateChange};

    let (slow, change) = (SimTime::new(Tick::new(10), hz(10)), RateChange::new(hz(60), hz(30)));
    let (mut gun, mut wages) =
        (Cooldown::new(Ticks::new(10)), Interval::new(slow, Ticks::new(10)).unwrap());
    gun.restart(slow);
    for message in [
        panic_of(|| gun.is_ready(at(61))),
        panic_of(|| gun.restart(at(61))),
        panic_of(|| gun.progress(at(61))),
        panic_of(|| gun.change_rate(change)),
        panic_of(|| wages.take_due(at(61))),
        panic_of(|| wages.remaining(at(61))),
        panic_of(|| wages.change_rate(change)),
    ] {
        assert!(message.contains("ticks of 10 Hz") && message.contains("60 Hz"), "{message}");
    }
    // Its bar is right at the frame's own instant.
    assert_eq!(gun.progress_at(instant(96, 0.0)), 0.5);
}

#[test]
fn a_zero_period_is_an_error_and_a_zero_one_shot_fires_once() {
    assert_eq!(Interval::new(at(0), Ticks::ZERO), Err(Error::PeriodZero));
    let mut timers = Scheduler::new();
    assert_eq!(timers.schedule_every(Tick::ZERO, Ticks::ZERO, ()), Err(Error::PeriodZero));
    timers.schedule_at(Tick::ZERO, ());
    assert_eq!([(); 2].map(|()| timers.pop_due(Tick::ZERO)), [Some((Tick::ZERO, ())), None]);

    let mut instant_reload = Cooldown::new(Ticks::ZERO);
    assert!(instant_reload.try_trigger(at(5)));
    assert_eq!(
        (instant_reload.progress(at(5)), instant_reload.progress_at(instant(5, 0.0))),
        (1.0, 1.0)
    );
}

#[test]
fn an_interval_rearms_itself_within_a_coasting_frame() {
    struct Bell(Interval, Vec<f64>);

    impl FixedStepper for Bell {
        fn step(&mut self, step: &mut Step) {
            if self.0.take_due(step.now()) > 0 {
                self.1.push(step.now().as_secs_f64());
            }
        }

        fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
            limit.min(from.tick().until(self.0.next_due()))
        }
    }

    let mut bell = Bell(Interval::new(at(0), Ticks::new(300)).unwrap(), Vec::new());
    assert_eq!(counts(warped(60, 120.0).advance_by(ms(100), &mut bell)), [3, 717, 0]);
    assert_eq!((bell.1, bell.0.next_due().get()), (vec![5.0, 10.0], 900));
}

#[test]
fn an_interval_counts_what_it_missed_and_keeps_its_grid() {
    let mut wages = Interval::new(at(5), Ticks::new(10)).unwrap();
    assert_eq!([0, 14, 15, 15, 47].map(|tick| wages.take_due(at(tick))), [0, 0, 1, 0, 3]);
    assert_eq!(
        (wages.remaining(at(47)).get(), wages.progress(at(47)), wages.period().get()),
        (8, 0.2, 10)
    );
    assert_eq!((wages.progress_at(instant(47, 0.5)), wages.progress(at(99))), (0.15, 1.0));
}

#[test]
fn a_timer_past_the_last_tick_never_fires() {
    let mut gun = Cooldown::new(Ticks::MAX);
    gun.try_trigger(at(5));
    assert_eq!((gun.ready_at(), gun.is_ready(at(u64::MAX))), (Tick::MAX, false));
    let mut wages = Interval::new(at(5), Ticks::MAX).unwrap();
    assert_eq!((wages.next_due(), wages.take_due(at(u64::MAX))), (Tick::MAX, 0));
}

#[test]
fn a_restarted_cooldown_reads_its_whole_length() {
    let mut coyote = Cooldown::new(Ticks::new(6));
    for tick in 0..20 {
        coyote.restart(at(tick));
        assert_eq!(coyote.remaining(at(tick)).get(), 6);
    }
    coyote.clear();
    assert!(coyote.is_ready(at(19)));
}

#[test]
fn haste_changes_a_running_wait_and_revives_no_finished_one() {
    let left = |now, duration| {
        let mut spell = Cooldown::new(Ticks::new(10));
        spell.restart(at(100));
        spell.set_duration(at(now), Ticks::new(duration));
        (spell.remaining(at(now)).get(), spell.duration().get())
    };
    assert_eq!(
        [left(104, 6), left(104, 3), left(104, 20), left(110, 20)],
        [(2, 6), (0, 3), (16, 20), (0, 20)]
    );
}

#[rstest::rstest]
fn intervals_of_each_phase_take_turns(#[values(0, 3, 1000)] start: u64) {
    let phased = |phase| Interval::first_due_at(Tick::new(start + phase), Ticks::new(6)).unwrap();
    let mut stepped = [0, 1, 2, 3, 4, 5].map(phased);
    assert_eq!((stepped[2].remaining(at(start)).get(), stepped[3].progress(at(start))), (2, 0.5));
    for tick in 0..20 {
        let due = stepped.each_mut().map(|interval| interval.take_due(at(start + tick)));
        assert_eq!(due, std::array::from_fn(|phase| u64::from(phase as u64 == tick % 6)));
    }
    let mut coasted = phased(2);
    assert_eq!((coasted.take_due(at(start + 19)), coasted), (3, stepped[2]));
    assert_eq!(Interval::first_due_at(Tick::ZERO, Ticks::ZERO), Err(Error::PeriodZero));
}
