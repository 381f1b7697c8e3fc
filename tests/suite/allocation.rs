use rstest::rstest;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

#[rstest]
fn the_frame_path_allocates_nothing(
    #[values(1.0, 0.5, 1e5)] factor: f64,
    #[values(false, true)] with_options: bool,
) {
    let mut builder = ClockBuilder::new(hz(60));
    if with_options {
        builder = builder.smoothing(true).work_budget(ms(8));
    }
    let mut clock = builder.build(ManualSource::new()).unwrap();
    let mut x = Interpolated::new(0.0);
    let allocations = allocation_counter::measure(|| {
        clock.set_time_scale(scale(factor));
        for delta in frames::backgrounded(60, 1).take(120) {
            frame(
                &mut clock,
                delta,
                &mut step_fn(|step| x.set(step.now(), x.get(step.now()) + 1.0)),
            );
            frame(&mut clock, delta, &mut Coasting);
            clock.present(
                &x,
                &mut present_fn(|x: &Interpolated<f64>, at| assert!(x.sample(at) >= 0.0)),
            );
            std::hint::black_box((clock.status(), clock.time_until_next_tick()));
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(clock.tick().get() > 100);
}

#[rstest]
#[case::on_one_tick(1)]
#[case::on_many_ticks(1000)]
#[case::each_on_its_own_tick(u64::MAX)]
fn a_schedulers_memory_follows_its_live_timers(
    #[case] ticks: u64,
    #[values(false, true)] repeating: bool,
) {
    let mut timers = Scheduler::new();
    let heap = allocation_counter::measure(|| {
        let mut schedule = |index: u64| match Tick::new(index % ticks) {
            due if repeating => timers.schedule_every(due, Ticks::ONE, index).unwrap(),
            due => timers.schedule_at(due, index),
        };
        let ids: Vec<_> = (0..20_000).map(&mut schedule).collect();
        ids[10..].iter().for_each(|id| assert!(timers.cancel(*id).is_some()));
    });
    assert_eq!(timers.len(), 10);
    assert!(heap.bytes_current < 16_000, "{} bytes", heap.bytes_current);
}

#[rstest]
fn a_steady_scheduler_allocates_nothing(#[values(1, 10, 100, 1000)] pending: u64) {
    let (mut timers, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(pending));
    for _ in 0..pending {
        timers.schedule_at(Tick::new(rng.u64(1..200)), false);
        timers
            .schedule_every(Tick::new(rng.u64(1..200)), Ticks::new(rng.u64(1..200)), true)
            .unwrap();
    }
    let mut watchdog = timers.schedule_at(Tick::MAX, false);
    let mut play = |ticks: std::ops::Range<u64>| {
        for now in ticks.map(Tick::new) {
            while let Some((_, repeats)) = timers.pop_due(now) {
                if !repeats {
                    timers.schedule_at(now + Ticks::new(rng.u64(1..200)), false);
                }
            }
            assert!(timers.cancel(watchdog).is_some());
            watchdog = timers.schedule_at(now + Ticks::new(500), false);
        }
    };
    play(0..1000);
    assert_eq!(allocation_counter::measure(|| play(1000..6000)).count_total, 0);
}

#[test]
fn cues_stay_within_their_bound_at_full_warp() {
    let (mut clock, mut cues, mut reader) =
        (warped(1000, 1e5), present::Cues::new(), present::CueReader::new());
    let (mut raised, mut given) = (0, 0);
    let mut play = |frames| {
        for _ in 0..frames {
            clock.advance_by(
                ms(50),
                &mut step_fn(|step| {
                    cues.raise(step.now(), step.tick());
                    raised += 1;
                }),
            );
            given += reader.read(&cues, clock.render_time()).count() as u64;
        }
    };
    let heap = allocation_counter::measure(|| play(2));
    assert!(heap.bytes_current <= 3 * 4096 * 32, "{} bytes", heap.bytes_current);
    assert_eq!(allocation_counter::measure(|| play(3)).count_total, 0);
    assert!(reader.missed() > 0 && given + reader.missed() == raised - 1);
}

#[test]
fn a_full_history_allocates_nothing() {
    let mut history = present::History::new(16);
    let mut play = |ticks: std::ops::Range<u64>| {
        for tick in ticks {
            history.record(at(tick ^ 1), tick as f64);
            assert!(history.value_at(Tick::new(tick).into()).is_some());
        }
    };
    play(0..16);
    assert_eq!(allocation_counter::measure(|| play(16..1000)).count_total, 0);
}

#[rstest]
fn a_scheduler_that_fills_and_drains_allocates_nothing(
    #[values(12, 100, 1000)] wave: u64,
    #[values(1, 12, 1000)] ticks: u64,
) {
    let mut timers = Scheduler::new();
    let mut play = |waves| {
        for _ in 0..waves {
            (0..wave).for_each(|index| _ = timers.schedule_at(Tick::new(index % ticks), index));
            assert_eq!(std::iter::from_fn(|| timers.pop_due(Tick::MAX)).count() as u64, wave);
        }
    };
    play(5);
    assert_eq!(allocation_counter::measure(|| play(20)).count_total, 0);
}

#[test]
fn following_a_server_allocates_nothing() {
    let link = MockLink::steady(ms(20), 1).jittery(ms(10)).bursty(ms(900));
    let mut watching = crate::sync::playout::Session::new(link.clone());
    let mut sending = crate::sync::input_lead::Session::new(link);
    let allocations = allocation_counter::measure(|| _ = (watching.play(20), sending.play(20)));
    assert_eq!(allocations.count_total, 0);
}

#[rstest]
fn a_small_scheduler_takes_at_most_450_bytes_a_timer(#[values(10, 37, 100, 1000)] pending: u32) {
    let (mut timers, mut rng) = (Scheduler::new(), fastrand::Rng::with_seed(1));
    let heap = allocation_counter::measure(|| {
        (0..pending).for_each(|id| _ = timers.schedule_at(Tick::new(rng.u64(..2000)), id));
        for _ in 0..10_000 {
            let (due, id) = timers.pop_due(Tick::MAX).unwrap();
            timers.schedule_at(due + Ticks::new(rng.u64(1..2000)), id);
        }
    });
    assert!(heap.bytes_current <= 450 * i64::from(pending), "{} bytes", heap.bytes_current);
}

#[rstest]
fn sleepers_take_under_ten_bytes_a_thing(#[values(1000, 4097, 100_000)] count: u32) {
    let mut sleepers = gameplay::Sleepers::new();
    let mut step = |tick: u64, count| {
        sleepers.wake(u32::MAX);
        while let Some(id) = sleepers.next_awake(Tick::new(tick), count) {
            sleepers.wake_at(id, Tick::new(tick + 1 + u64::from(id % 100)));
        }
    };
    assert_eq!(allocation_counter::measure(|| step(0, 0)).count_total, 0);
    let counts = (1..=20).chain((10..20).rev()).map(|tenths| count * tenths / 10);
    let heap = allocation_counter::measure(|| {
        (1..).zip(counts).for_each(|(tick, count)| step(tick, count))
    });
    assert!(heap.bytes_current <= 10 * i64::from(count), "{} bytes", heap.bytes_current);
    let steady =
        allocation_counter::measure(|| (50..90).chain(0..9).for_each(|tick| step(tick, count)));
    assert_eq!(steady.count_total, 0);
}

#[test]
fn a_prediction_reuses_its_copies() {
    #[derive(PartialEq)]
    struct Mine(Scheduler<u8>);

    impl Clone for Mine {
        fn clone(&self) -> Self {
            Self(self.0.clone())
        }

        fn clone_from(&mut self, source: &Self) {
            self.0.clone_from(&source.0);
        }
    }

    impl InputHandler<()> for Mine {
        fn handle(&mut self, _: Input<()>, _: &mut Step) {}
    }

    impl FixedStepper for Mine {
        fn step(&mut self, step: &mut Step) {
            while self.0.pop_due(step.tick()).is_some() {}
        }
    }

    let (mut clock, mut timers) = (clock(60), Scheduler::new());
    (1..9).for_each(|period| _ = timers.schedule_every(Tick::ZERO, Ticks::new(period), 0));
    let mut me = sync::Prediction::new(Mine(timers), at(0), Ticks::new(30));
    let mut play = || {
        for _ in 0..1000 {
            clock.run_ticks(Ticks::new(3), &mut me);
            let receipt = sync::Inbox::<()>::new().receipt(clock.tick() - Ticks::new(12));
            assert!(me.correct(receipt, |_| {}).is_none());
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn following_by_readings_allocates_nothing() {
    let (mut server, mut client) = (clock(60), clock(60));
    let (mut playout, mut lead) = (sync::Playout::new(hz(60)), sync::InputLead::new());
    let allocations = allocation_counter::measure(|| {
        for index in 0..3000 {
            server.set_time_scale(scale([1.0, 0.0, 1e6, 0.1][index / 100 % 4]));
            frame(&mut server, ms(7), &mut Coasting);
            let now = client.source().now();
            playout.observe_reading(server.reading(), now);
            lead.observe_reading(now, server.reading());
            playout.render_time(now);
            lead.steer(&mut client);
            frame(&mut client, ms(7), &mut Coasting);
        }
    });
    assert!(allocations.count_total == 0 && client.tick().get() > 1_000_000);
}

#[test]
fn cues_are_copied_into_a_used_buffer_without_allocating() {
    let mut cues = present::Cues::new();
    cues.raise(at(3), 'a');
    let mut buffer = cues.clone();
    cues.forget_from(at(3));
    cues.raise(at(4), 'b');
    assert_eq!(allocation_counter::measure(|| buffer.clone_from(&cues)).count_total, 0);
    assert_eq!(format!("{buffer:?}"), format!("{cues:?}"));
}

#[cfg(feature = "hecs")]
#[rstest]
fn despawning_allocates_only_for_a_crowd(#[values(1, 1024, 1025)] count: u32) {
    let (mut world, mut clock) = (::hecs::World::new(), GameClock::new(hz(60)));
    let mut ended = gameplay::Lifetime::existing();
    ended.end(clock.now());
    clock.advance_sim_step();
    let allocations = [(); 3].map(|()| {
        (0..count).for_each(|_| _ = world.spawn((ended,)));
        let mut system = step_fn(|step| tickwarp::hecs::despawn_ended(&mut world, &mut (), step));
        allocation_counter::measure(|| clock.step(&mut system)).count_total
    });
    assert_eq!((world.len(), allocations[2]), (0, u64::from(count > 1024)));
}
