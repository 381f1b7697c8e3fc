use rstest::rstest;
use tickwarp::testing::*;
use tickwarp::*;

use crate::common::*;

/// 600 ticks of play, with an input in every seventh frame.
pub fn played() -> (Farm, Recording<u64>) {
    let (mut clock, mut queue) = (clock(60), InputQueue::new());
    let mut recorder =
        Recorder::new(Farm::new(), clock.time(), Ticks::new(64), Farm::digest).unwrap();
    clock.pause_at(Tick::new(600)).unwrap();
    for (index, delta) in (0..).zip(frames::steady(45).take(460)) {
        if index % 7 == 3 {
            queue.push_at(clock.source().now() + delta / 3, index).unwrap();
        }
        clock.source().advance(delta);
        clock.advance(&mut queue.feed(&clock, &mut recorder));
    }
    let recording = recorder.to_recording().unwrap();
    (recorder.into_world(), recording)
}

fn replay() -> Replay<Farm, u64> {
    Replay::new(Farm::new(), at(0), played().1, Farm::digest).unwrap()
}

#[rstest]
fn a_replay_gives_the_same_state_at_any_speed(
    #[values(20, 144)] fps: u32,
    #[values(1.0, 30.0, 1e9)] factor: f64,
) {
    let (mut clock, mut replay) = (warped(60, factor), replay());
    assert_eq!(replay.outcome(), None);
    frames::hitching(fps, 1).take(2000).for_each(|delta| _ = clock.advance_by(delta, &mut replay));
    assert_eq!((replay.outcome(), clock.tick().get()), (Some(Ok(())), 600));
    assert_eq!(replay.into_world(), played().0);
}

#[test]
fn a_replay_stops_at_the_first_digest_that_differs() {
    let (mut clock, mut replay) = (clock(60), replay());
    clock.run_ticks(Ticks::new(130), &mut replay);
    replay.world_mut().gold += 1;
    let report = clock.run_ticks(Ticks::new(400), &mut replay);
    assert!(report.halted && report.coasted > Ticks::ZERO);
    assert_eq!(clock.tick().get(), 192);
    assert_eq!(
        replay.outcome().unwrap().unwrap_err().to_string(),
        "the replay differs from the recording at tick 192"
    );
}

#[rstest]
#[case(GameClock::new(hz(64)).now(), 1, "saved at a tick rate of 60 Hz, but this clock runs at 64 Hz")]
#[case(at(5), 1, "the recording goes on at tick 0, but the clock is at tick 5")]
#[case(at(0), 2, "the replay differs from the recording at tick 0")]
fn a_replay_must_start_where_its_recording_did(
    #[case] now: SimTime,
    #[case] gold: u64,
    #[case] message: &str,
) {
    let refused = Replay::new(Farm { gold, ..Farm::new() }, now, played().1, Farm::digest);
    assert_eq!(refused.unwrap_err().to_string(), message);
}

#[test]
fn moving_the_clock_ends_a_recording_and_stops_a_replay() {
    let mut recorder =
        Recorder::<_, u64>::new(Farm::new(), at(0), Ticks::new(9), Farm::digest).unwrap();
    let mut replay = replay();
    for world in [&mut recorder as &mut dyn FixedStepper, &mut replay] {
        let mut clock = clock(60);
        clock.run_ticks(Ticks::new(20), world);
        clock.rewind(Tick::new(15));
        clock.run_ticks(Ticks::new(20), world);
    }
    assert_eq!(recorder.to_recording().unwrap().end(), at(20));
    let error = replay.outcome().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "the recording goes on at tick 20, but the clock is at tick 15");
}

fn outcome_of(recording: Recording<u64>) -> Option<Result<(), Error>> {
    let mut replay = Replay::new(Farm::new(), at(0), recording, Farm::digest).unwrap();
    clock(60).run_ticks(Ticks::MAX, &mut replay);
    replay.outcome()
}

#[test]
fn a_new_game_in_the_same_recorder_leaves_the_first_one_whole() {
    let (mut clock, mut recorder) =
        (clock(60), Recorder::new(Farm::new(), at(0), Ticks::new(64), Farm::digest).unwrap());
    clock.run_ticks(Ticks::new(600), &mut recorder);
    clock.reset();
    *recorder.world_mut() = Farm::new();
    clock.run_ticks(Ticks::new(700), &mut recorder);
    let recording = recorder.to_recording().unwrap();
    assert_eq!((recording.end(), outcome_of(recording)), (at(600), Some(Ok(()))));
}

#[rstest]
fn an_edit_of_the_state_is_named(#[values(0, 1)] gold: u64, #[values(0, 50)] ticks_after: u64) {
    let (mut clock, mut recorder) =
        (clock(60), Recorder::new(Farm::new(), at(0), Ticks::new(64), Farm::digest).unwrap());
    clock.run_ticks(Ticks::new(100), &mut recorder);
    recorder.world_mut().gold += gold;
    clock.run_ticks(Ticks::new(ticks_after), &mut recorder);
    match recorder.to_recording() {
        Ok(recording) => assert_eq!((gold, outcome_of(recording)), (0, Some(Ok(())))),
        Err(error) => {
            assert!(gold > 0 && error.to_string().contains("`world_mut`, at or after tick 100"))
        }
    }
}

/// Panics at an event: in its handler if that is true, and else in the step.
#[derive(Clone, Default)]
struct Mine(bool);

impl InputHandler<bool> for Mine {
    fn handle(&mut self, input: Input<bool>, _: &mut Step) {
        assert!(!input.into_event(), "boom");
        self.0 = true;
    }
}

impl FixedStepper for Mine {
    fn step(&mut self, _: &mut Step) {
        assert!(!self.0, "boom");
    }
}

#[rstest]
fn the_replay_of_a_crash_crashes_too(#[values(false, true)] in_the_handler: bool) {
    fn crash(world: &mut (impl FixedStepper + InputHandler<bool>), event: bool) {
        let (mut clock, mut queue) = (clock(60), InputQueue::new());
        clock.run_ticks(Ticks::new(500), world);
        queue.push(event).unwrap();
        panic_of(|| clock.run_ticks(Ticks::new(9), &mut queue.feed(&clock, world)));
    }

    let mut recorder = Recorder::new(Mine(false), at(0), Ticks::new(64), |_, _| 1).unwrap();
    let mut timeline = replay::Timeline::new(Mine(false), &clock(60), 1 << 20, |mine| {
        replay::Keyframe::cloned(mine, 0)
    })
    .unwrap();
    crash(&mut recorder, in_the_handler);
    crash(&mut timeline, in_the_handler);
    let whole = Tick::ZERO..timeline.end().tick();
    for recording in
        [recorder.to_recording(), timeline.to_recording(whole, &mut Mine(false), |_, _| 1)]
    {
        let mut replay = Replay::new(Mine(false), at(0), recording.unwrap(), |_, _| 1).unwrap();
        assert_eq!(panic_of(|| clock(60).run_ticks(Ticks::MAX, &mut replay)), "boom");
    }
}

#[rstest]
fn a_replays_last_tick_is_drawn_and_no_later_one_is_missed(#[values(0, 1000)] catch_up: u64) {
    let mut clock =
        ClockBuilder::new(hz(60)).catch_up(ms(catch_up)).build(ManualSource::new()).unwrap();
    let mut replay = replay();
    (0..2000).for_each(|_| _ = frame(&mut clock, ms(7), &mut replay));
    assert_eq!(replay.outcome(), Some(Ok(())));
    assert!(clock.render_time().has_reached(clock.time()));
    assert_eq!([clock.status().dropped_ticks, clock.status().owed_ticks], [Ticks::ZERO; 2]);
}

#[test]
fn an_empty_recording_replays_and_a_zero_spacing_is_refused() {
    let record =
        |every| Recorder::<_, u64>::new(Farm::new(), at(7), Ticks::new(every), Farm::digest);
    assert_eq!(record(0).unwrap_err(), Error::PeriodZero);
    let recording = record(1).unwrap().to_recording().unwrap();
    assert_eq!((recording.start(), recording.end(), recording.inputs()), (at(7), at(7), &[][..]));
    assert_eq!(
        Replay::new(Farm::new(), at(7), recording, Farm::digest).unwrap().outcome(),
        Some(Ok(()))
    );
}

#[test]
fn a_recordings_memory_grows_with_events_and_not_ticks() {
    let idle = || Farm { harvests: Scheduler::new(), ..Farm::new() };
    let mut recorder = Recorder::<_, u64>::new(idle(), at(0), Ticks::ONE, Farm::digest).unwrap();
    let heap =
        allocation_counter::measure(|| _ = clock(60).run_ticks(Ticks::new(1 << 40), &mut recorder));
    assert!((8_000..64_000).contains(&heap.bytes_max), "{} bytes", heap.bytes_max);

    let mut replay =
        Replay::new(idle(), at(0), recorder.to_recording().unwrap(), Farm::digest).unwrap();
    assert_eq!(clock(60).run_ticks(Ticks::MAX, &mut replay).ran().get(), 1 << 40);
    assert_eq!(replay.outcome(), Some(Ok(())));
}

#[test]
fn wrappers_pass_on_that_a_world_is_not_ready() {
    let (mut clock, mut queue) = (clock(60), InputQueue::<u64>::new());
    let mut recorder = Recorder::new(ReadyBelow(5), at(0), Ticks::ONE, |_, _| 0).unwrap();
    assert_eq!(
        counts(clock.run_ticks(Ticks::new(9), &mut queue.feed(&clock, &mut recorder))),
        [5, 0, 4]
    );
    clock.reset();
    let mut replay =
        Replay::new(ReadyBelow(3), at(0), recorder.to_recording().unwrap(), |_, _| 0).unwrap();
    assert_eq!(counts(clock.run_ticks(Ticks::new(9), &mut replay)), [3, 0, 6]);
}
