//! A control queue beside a timeline that plays its past.

use rstest::rstest;
use tickwarp::input::Control::{Motion, Press, Release};
use tickwarp::input::{Control, ControlQueue, Controls};
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};

use crate::common::*;

#[derive(Clone, Default)]
struct Player {
    controls: Controls<char>,
    /// The motions, and what changed a button.
    taken: Vec<(u64, Control<char>)>,
    steps: u64,
}

impl FixedStepper for Player {
    fn step(&mut self, _: &mut Step) {
        self.steps += 1;
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

impl InputHandler<Control<char>> for Player {
    fn handle(&mut self, input: Input<Control<char>>, step: &mut Step) {
        let held =
            |controls: &Controls<char>| ['a', 'w', 'd', 'x'].map(|key| controls.is_held(&key));
        let before = held(&self.controls);
        self.controls.apply(step.now(), *input.event());
        if held(&self.controls) != before || matches!(input.event(), Motion(_)) {
            self.taken.push((step.tick().get(), input.into_event()));
        }
    }
}

/// As a user would write one, with only the methods that must be there and `coast`.
struct Wrapper<'a>(&'a mut Timeline<Player, Control<char>>);

impl FixedStepper for Wrapper<'_> {
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.coast(from, limit)
    }
}

impl InputHandler<Control<char>> for Wrapper<'_> {
    fn handle(&mut self, input: Input<Control<char>>, step: &mut Step) {
        self.0.handle(input, step);
    }
}

struct Game {
    clock: Clock,
    queue: ControlQueue<char>,
    timeline: Timeline<Player, Control<char>>,
}

const PAST: [(u64, Control<char>); 4] =
    [(10, Press('a')), (20, Press('w')), (30, Release('a')), (40, Press('d'))];

impl Game {
    /// At tick 100 the player lets go of W, and a kill cam starts from `tick`.
    fn watching_from(tick: u64) -> Self {
        let clock = clock(60);
        let keyframe = |player: &Player| Keyframe::cloned(player, 0);
        let timeline = Timeline::new(Player::default(), &clock, 1 << 20, keyframe).unwrap();
        let mut game = Self { clock, queue: ControlQueue::new(), timeline };
        for (tick, control) in PAST.into_iter().chain([(100, Release('w'))]) {
            game.play_to(tick);
            game.queue.push(control).unwrap();
        }
        game.timeline.seek(&mut game.clock, Tick::new(tick)).unwrap();
        game
    }

    fn play_to(&mut self, tick: u64) {
        let ticks = self.clock.tick().until(Tick::new(tick));
        self.clock
            .run_ticks(ticks, &mut self.queue.feed(&self.clock, &mut Wrapper(&mut self.timeline)));
    }
}

#[rstest]
fn watching_changes_nothing_and_then_the_keys_are_the_players(
    #[values(0, 15, 25, 99, 100)] from: u64,
    #[values(false, true)] through_the_feed: bool,
) {
    let mut game = Game::watching_from(from);
    if !through_the_feed {
        game.clock.run_ticks(Ticks::new(100 - from), &mut game.timeline);
    }
    game.play_to(200);
    let Player { controls, taken, steps } = game.timeline.world();
    assert_eq!((&taken[..4], taken.len(), taken[4].0), (&PAST[..], 5, 100));
    assert_eq!(['a', 'w', 'd'].map(|key| controls.is_held(&key)), [false, false, true]);
    assert!(*steps < 20, "the past is coasted too");
}

#[rstest]
fn input_in_the_past_is_ignored_and_what_is_held_counts_from_a_branch(
    #[values(false, true)] branches: bool,
) {
    let mut game = Game::watching_from(5);
    game.play_to(22);
    [Motion([1, 0]), Press('x')].into_iter().for_each(|control| game.queue.push(control).unwrap());
    game.play_to(25);
    assert_eq!((&game.timeline.world().taken[..], game.timeline.end()), (&PAST[..2], at(100)));

    if branches {
        game.timeline.branch();
    }
    game.play_to(150);
    let Player { controls, taken, .. } = game.timeline.world();
    let (past, from) = if branches { (2, 25) } else { (4, 100) };
    assert_eq!(['a', 'w', 'd', 'x'].map(|key| controls.is_held(&key)), [false, false, true, true]);
    assert!(
        taken[past..]
            .iter()
            .all(|taken| taken.0 == from && !matches!(taken.1, Press(_) | Motion(_)))
    );
}

#[test]
fn a_queue_that_missed_an_opened_recording_still_takes_over_after_it() {
    let recorded = Game::watching_from(100).timeline;
    let recording =
        recorded.to_recording(Tick::ZERO..Tick::new(100), &mut Player::default(), |_, _| 0);
    let mut game = Game::watching_from(0);
    game.queue = ControlQueue::new();
    game.play_to(0);
    game.timeline.open(recording.unwrap(), |_, _| 0).unwrap();
    game.clock.run_ticks(Ticks::new(100), &mut game.timeline);
    game.queue.push(Press('x')).unwrap();
    game.play_to(102);
    let controls = &game.timeline.world().controls;
    assert_eq!(['w', 'd', 'x'].map(|key| controls.is_held(&key)), [false, false, true]);
}
