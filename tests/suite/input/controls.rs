use std::collections::BTreeSet;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::input::Control::{self, Axis, Event, Motion, Press, Release};
use tickwarp::input::{ControlQueue, Controls};
use tickwarp::prelude::*;
use tickwarp::{Recorder, Replay};

use crate::common::*;

type Keys = Control<char, &'static str>;

#[derive(Clone, Debug, Default, PartialEq)]
struct Player {
    controls: Controls<char>,
    turned: i64,
    log: Vec<String>,
}

impl Player {
    fn digest(&self, _: SimTime) -> u64 {
        xxhash_rust::xxh3::xxh3_64(format!("{self:?}").as_bytes())
    }
}

impl InputHandler<Keys> for Player {
    fn handle(&mut self, input: Input<Keys>, step: &mut Step) {
        self.log.extend(self.controls.apply(step.now(), input.into_event()).map(String::from));
    }
}

impl FixedStepper for Player {
    fn step(&mut self, step: &mut Step) {
        let (now, tick) = (step.now(), step.tick());
        self.turned += i64::from(self.controls.motion(now)[0]);
        for key in 'a'..='c' {
            self.log
                .extend(self.controls.was_pressed(now, &key).then(|| format!("{key} down {tick}")));
            self.log
                .extend(self.controls.was_released(now, &key).then(|| format!("{key} up {tick}")));
        }
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

struct Rig {
    clock: Clock,
    queue: ControlQueue<char, &'static str>,
    recorder: Recorder<Player, Keys>,
}

impl Rig {
    fn new() -> Self {
        let clock = clock(50);
        let recorder =
            Recorder::new(Player::default(), clock.time(), Ticks::new(16), Player::digest);
        Self { clock, queue: ControlQueue::new(), recorder: recorder.unwrap() }
    }

    /// Lets a millisecond pass before each control.
    fn send(&mut self, controls: impl IntoIterator<Item = Keys>) {
        for control in controls {
            self.clock.source().advance(ms(1));
            self.queue.push_at(self.clock.source().now() - ns(1), control).unwrap();
        }
    }

    fn frame(&mut self, millis: u64) -> &Player {
        self.clock.source().advance(ms(millis));
        self.clock.advance(&mut self.queue.feed(&self.clock, &mut self.recorder));
        self.recorder.world()
    }
}

#[test]
fn a_tap_within_a_tick_is_seen_once_and_key_repeat_not_at_all() {
    let mut rig = Rig::new();
    rig.send([Press('a'), Release('a'), Press('b'), Event("chat"), Release('c')]);
    rig.frame(25);
    rig.send([Press('b'), Press('b')]);
    let player = rig.frame(100);
    assert_eq!(player.log, ["chat", "a down 0", "a up 0", "b down 0"]);
    assert_eq!(['a', 'b'].map(|key| player.controls.is_held(&key)), [false, true]);
}

#[rstest]
fn a_fast_mouse_costs_one_recorded_event_a_tick(#[values(4, 25, 100)] frame_millis: usize) {
    let mut rig = Rig::new();
    for _ in 0..1000 / frame_millis {
        rig.send(vec![Motion([1, -2]); frame_millis]);
        rig.frame(0);
    }
    let recording = rig.recorder.to_recording().unwrap();
    assert!(
        recording
            .inputs()
            .iter()
            .copied()
            .eq((0..50).map(|tick| Input::new(Tick::new(tick), Motion([20, -40]))))
    );
}

#[rstest]
fn a_long_pause_loses_no_release_and_can_be_discarded(
    #[values(false, true)] discards: bool,
    #[values(false, true)] frames_run: bool,
) {
    let mut rig = Rig::new();
    rig.send([Press('a')]);
    rig.frame(20);
    rig.clock.set_paused(true);
    for _ in 0..50 {
        rig.send([Motion([1, 0]); 100]);
        if frames_run {
            rig.frame(0);
        }
    }
    rig.send([Release('a'), Press('b'), Event("click")]);
    if discards {
        rig.queue.discard();
    }
    rig.clock.set_paused(false);
    let player = rig.frame(20);
    assert!(!player.controls.is_held(&'a'));
    assert_eq!(
        (player.turned, player.controls.is_held(&'b'), player.log.len()),
        if discards { (0, false, 3) } else { (5000, true, 4) }
    );
}

#[test]
fn a_full_queue_refuses_a_press_and_takes_a_release() {
    let mut queue = ControlQueue::new();
    queue.push(Press('a')).unwrap();
    (1..4096).for_each(|_| queue.push(Event(())).unwrap());
    assert_eq!(queue.push(Press('b')).unwrap_err().event, Press('b'));
    assert_eq!([Release('a'), Motion([1, 1])].map(|control| queue.push(control)), [Ok(()); 2]);
}

#[derive(Clone, Copy)]
enum Arrival {
    Load,
    NewQueue,
    NewClock,
}

#[rstest]
fn a_loaded_world_is_brought_to_the_players_levels_with_no_press(
    #[values(Arrival::Load, Arrival::NewQueue, Arrival::NewClock)] arrival: Arrival,
) {
    let mut rig = Rig::new();
    rig.send([Press('a'), Press('b'), Axis('x', 5), Axis('y', 1)]);
    let (saved, save) = (rig.frame(20).clone(), rig.clock.save());
    rig.send([Release('a'), Press('c'), Axis('x', 0), Axis('y', -3)]);
    rig.frame(20);

    *rig.recorder.world_mut() = Player { log: Vec::new(), ..saved };
    match arrival {
        Arrival::Load => {}
        Arrival::NewQueue => rig.queue = ControlQueue::new(),
        Arrival::NewClock => rig.clock = clock(50),
    }
    rig.clock.load(&save).unwrap();
    let Player { controls, log, .. } = rig.frame(100);
    let levels = (
        ['a', 'b', 'c'].map(|key| controls.is_held(&key)),
        ['x', 'y'].map(|axis| controls.axis(&axis)),
    );
    if matches!(arrival, Arrival::NewQueue) {
        assert_eq!(
            (levels, &log[..]),
            (([false; 3], [0, 0]), &["a up 1", "b up 1"].map(String::from)[..])
        );
    } else {
        assert_eq!((levels, &log[..]), (([false, true, true], [0, -3]), &["a up 1".into()][..]));
    }
}

#[test]
fn telling_a_world_what_it_already_holds_leaves_its_state_alone() {
    let mut rig = Rig::new();
    rig.send([Press('a'), Axis('x', 5), Press('b'), Axis('y', 1)]);
    let before = rig.frame(20).clone();
    rig.clock.load(&rig.clock.save()).unwrap();
    assert_eq!(rig.frame(20), &before);
}

#[test]
fn what_waits_at_a_load_follows_the_levels() {
    let mut rig = Rig::new();
    rig.send([Press('a')]);
    rig.clock.restore(Tick::new(7));
    assert_eq!(rig.frame(20).log, ["a down 7"]);
}

#[rstest]
fn a_noisy_stick_never_fills_the_queue_and_comes_to_rest(#[values(false, true)] loses_focus: bool) {
    let mut rig = Rig::new();
    rig.send([Axis('x', 9)]);
    rig.frame(20);
    rig.clock.set_paused(true);
    rig.send((1..100_000).map(|noise| Axis(if noise % 2 == 0 { 'x' } else { 'y' }, noise)));
    if loses_focus {
        rig.queue.release_all();
    } else {
        rig.send([Axis('x', 0), Axis('y', 0)]);
        rig.queue.discard();
    }
    rig.send([Press('a')]);
    rig.clock.set_paused(false);
    let Player { controls, log, .. } = rig.frame(20);
    assert_eq!((controls.axis(&'x'), controls.axis(&'y'), log.len()), (0, 0, 1));
    assert_eq!(rig.recorder.to_recording().unwrap().inputs().len(), 4);
}

#[test]
fn closing_a_menu_keeps_the_commands() {
    let mut rig = Rig::new();
    rig.send([Event("farm"), Press('a'), Event("mill"), Release('a'), Event("well")]);
    rig.queue.discard();
    assert_eq!(rig.frame(20).log, ["farm", "mill", "well"]);
}

#[test]
fn a_slower_system_that_asks_for_a_press_is_told_why_it_cannot() {
    let mut controls = Controls::new();
    controls.apply::<()>(at(6), Press('a'));
    let slow = |tick| SimTime::new(Tick::new(tick), hz(10));
    assert!(panic_of(|| controls.was_pressed(slow(1), &'a')).contains("ask outside `at_rate`"));
    // As after `set_rate`.
    assert!(!controls.was_pressed(slow(2), &'a'));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_key_is_left_down_and_any_play_replays(
        actions in prop::collection::vec((0..12_u8, prop::char::range('a', 'c'), 0..60_u64), 1..100),
    ) {
        let (mut rig, mut down, mut has_discarded) = (Rig::new(), BTreeSet::new(), false);
        for (action, key, number) in actions {
            match action {
                0..3 => rig.send(down.insert(key).then_some(Press(key))),
                3..6 => rig.send(down.remove(&key).then_some(Release(key))),
                6 => rig.send([Motion([number as i32, 0])]),
                7 => rig.clock.set_paused(number < 20),
                8 if number < 20 => {
                    rig.queue.discard();
                    has_discarded = true;
                }
                8 if number < 30 => {
                    rig.queue.release_all();
                    down.clear();
                }
                _ => _ = rig.frame(number),
            }
        }
        rig.clock.set_paused(false);
        let player = rig.frame(60).clone();
        let held: BTreeSet<_> = ('a'..='c').filter(|key| player.controls.is_held(key)).collect();
        prop_assert!(held == down || has_discarded && held.is_subset(&down));

        rig.clock.reset();
        let recording = rig.recorder.to_recording().unwrap();
        let mut replay = Replay::new(Player::default(), rig.clock.time(), recording, Player::digest).unwrap();
        rig.clock.run_ticks(Ticks::MAX, &mut replay);
        prop_assert_eq!((replay.outcome(), replay.world()), (Some(Ok(())), &player));
    }
}
