use proptest::prelude::*;
use tickwarp::input::Control::{self, Motion, Press, Release};
use tickwarp::input::{ControlQueue, Controls};
use tickwarp::prelude::*;
use tickwarp::replay::{Recorder, Replay};
use tickwarp::testing::frames;

use crate::common::*;

#[derive(Clone, Debug, Default, PartialEq)]
struct Shooter {
    controls: Controls<u8>,
    heading: i32,
    aims: Vec<i32>,
    turns: Vec<i32>,
}

impl InputHandler<Control<u8>> for Shooter {
    fn handle(&mut self, input: Input<Control<u8>>, step: &mut Step) {
        if let Press(_) | Release(_) = input.event() {
            self.aims.push(self.heading + self.controls.motion(step.now())[0]);
        }
        self.controls.apply(step.now(), input.into_event());
    }
}

impl FixedStepper for Shooter {
    fn step(&mut self, step: &mut Step) {
        self.turns.push(self.controls.motion(step.now())[0]);
        self.heading += self.controls.motion(step.now())[0];
    }
}

fn play(clock: &mut Clock, queue: &mut ControlQueue<u8>, wall_millis: u64) -> Shooter {
    let mut game = Shooter::default();
    clock.source().advance(ms(wall_millis));
    while clock.advance(&mut queue.feed(clock, &mut game)).ran() > Ticks::ZERO {}
    game
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pushed {
    InOrder,
    WithTimes,
    MotionFirst,
    MotionLast,
}

#[rstest::rstest]
fn a_shot_goes_where_the_mouse_was_at_the_click(
    #[values(Pushed::InOrder, Pushed::WithTimes, Pushed::MotionFirst, Pushed::MotionLast)]
    pushed: Pushed,
) {
    let mut queue = ControlQueue::new();
    let mut controls: Vec<_> = (1..=20).map(|at| (ms(at) - ns(1), Motion([10, 0]))).collect();
    let place = match pushed {
        Pushed::MotionFirst => 20,
        Pushed::MotionLast => 0,
        _ => 3,
    };
    controls.insert(place, (ms(3), Press(0)));
    for (at, control) in controls {
        match pushed {
            Pushed::InOrder => queue.push(control).unwrap(),
            _ => queue.push_at(at, control).unwrap(),
        }
    }
    let game = play(&mut clock(50), &mut queue, 20);
    assert_eq!((game.aims, game.turns), (vec![30], vec![200]));
}

#[test]
fn a_control_with_no_time_does_not_overtake_one_with_a_time() {
    let mut queue = ControlQueue::new();
    (1..=32).for_each(|at| queue.push_at(ms(at), Motion([1, 0])).unwrap());
    queue.push(Press(0)).unwrap();
    assert_eq!(play(&mut clock(50), &mut queue, 40).aims, [32]);

    let mut queue = ControlQueue::new();
    queue.push_at(ms(30), Press(0)).unwrap();
    queue.push(Motion([5, 0])).unwrap();
    assert_eq!(play(&mut clock(50), &mut queue, 40).aims, [0]);
}

#[test]
fn a_click_keeps_its_place_in_a_long_pause() {
    let (mut clock, mut queue) = (clock(50), ControlQueue::new());
    clock.set_paused(true);
    for at in 0..50_000 {
        if at == 12_345 {
            queue.push_at(ms(at), Press(0)).unwrap();
        }
        queue.push_at(ms(at), Motion([1, 0])).unwrap();
    }
    play(&mut clock, &mut queue, 50_000);
    clock.set_paused(false);
    let game = play(&mut clock, &mut queue, 20);
    assert_eq!((game.aims, game.turns), (vec![12_345], vec![50_000]));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_click_sees_the_motion_before_it_and_replays(
        script in prop::collection::vec((0..30_u64, -9..9, 0..8), 1..150),
    ) {
        let (mut clock, mut queue) = (clock(60), ControlQueue::new());
        let digest = |game: &Shooter, _| xxhash_rust::xxh3::xxh3_64(format!("{:?}", game.aims).as_bytes());
        let (start, mut heading, mut aims) = (clock.time(), 0, Vec::new());
        let mut recorder = Recorder::new(Shooter::default(), start, Ticks::new(5), digest).unwrap();
        for (wait, turn, action) in script {
            clock.source().advance(ms(wait));
            queue.push_at(clock.source().now(), Motion([turn, 0])).unwrap();
            heading += turn;
            match action {
                0 | 1 => {
                    let click = if aims.len() % 2 == 0 { Press(0) } else { Release(0) };
                    queue.push_at(clock.source().now(), click).unwrap();
                    aims.push(heading);
                }
                2 => clock.set_paused(!clock.is_paused()),
                3 => clock.set_time_scale(scale(wait as f64 / 10.0)),
                _ => _ = clock.advance(&mut queue.feed(&clock, &mut recorder)),
            }
            prop_assert_eq!(recorder.world().heading + queue.waiting_motion()[0], heading);
        }
        clock.set_paused(false);
        clock.set_time_scale(scale(1.0));
        for _ in 0..3 {
            clock.source().advance(ms(50));
            clock.advance(&mut queue.feed(&clock, &mut recorder));
        }
        let (game, recording) = (recorder.world().clone(), recorder.to_recording().unwrap());
        prop_assert_eq!(&game.aims, &aims);

        let mut replay = Replay::new(Shooter::default(), start, recording, digest).unwrap();
        GameClock::starting_at(start).run_until(clock.tick(), &mut replay);
        prop_assert_eq!(replay.world(), &game);
    }
}

#[test]
fn the_view_turns_in_each_frame_with_no_lag() {
    let (mut clock, mut queue, mut game) = (clock(35), ControlQueue::new(), Shooter::default());
    for (frame, delta) in (1..=500).zip(frames::steady(144)) {
        clock.source().advance(delta);
        queue.push_at(clock.source().now(), Motion([7, 0])).unwrap();
        clock.advance(&mut queue.feed(&clock, &mut game));
        assert_eq!(game.heading + queue.waiting_motion()[0], 7 * frame);
    }
    assert_eq!(game.turns.len(), 121);
}

#[rstest::rstest]
#[case(1000, 3, 1)]
#[case(8000, 3, 9)]
#[case(1000, 15, 5)]
fn the_ticks_of_a_stall_share_its_motion(#[case] hz: u64, #[case] secs: u64, #[case] slack: u32) {
    let builder = ClockBuilder::new(TickRate::HZ_60).catch_up(ms(60_000));
    let (mut clock, mut queue) = (builder.build(ManualSource::new()).unwrap(), ControlQueue::new());
    for report in 0..hz * secs {
        queue.push_at(ns(report * 1_000_000_000 / hz), Motion([1, 0])).unwrap();
    }
    let Shooter { heading, turns, .. } = play(&mut clock, &mut queue, secs * 1000);
    assert_eq!((heading as u64, turns.len() as u64), (hz * secs, 60 * secs));
    assert!(turns.iter().all(|turn| turn.abs_diff(hz as i32 / 60) <= slack), "{turns:?}");
}

#[test]
fn motion_takes_bounded_memory_whatever_its_times() {
    let (mut queue, mut rng) = (ControlQueue::<u8>::new(), fastrand::Rng::with_seed(1));
    let used = allocation_counter::measure(|| {
        for _ in 0..100_000 {
            let motion = Motion([1, 0]);
            if rng.bool() { queue.push(motion) } else { queue.push_at(ns(rng.u64(..)), motion) }
                .unwrap();
        }
    });
    assert!(used.bytes_max < 1_200_000, "{used:?}");
    assert_eq!(queue.waiting_motion(), [100_000, 0]);
}
