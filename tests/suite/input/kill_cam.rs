//! A control queue beside a timeline that plays its past.

use rstest::rstest;
use tickwarp::input::Control::{Press, Release};
use tickwarp::input::{Control, ControlQueue, Controls};
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};

use crate::common::*;

#[derive(Clone, Default)]
struct Player {
    controls: Controls<char>,
    taken: Vec<(u64, Control<char>)>,
}

impl FixedStepper for Player {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

impl InputHandler<Control<char>> for Player {
    fn handle(&mut self, input: Input<Control<char>>, step: &mut Step) {
        self.controls.apply(step.now(), *input.event());
        self.taken.push((step.tick().get(), input.into_event()));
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
        game.queue.resync(&game.timeline.world().controls);
        game
    }

    fn play_to(&mut self, tick: u64) {
        let ticks = self.clock.tick().until(Tick::new(tick));
        self.clock.run_ticks(ticks, &mut self.queue.feed(&self.clock, &mut self.timeline));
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
    assert_eq!(game.timeline.world().taken, [&PAST[..], &[(100, Release('w'))]].concat());
}

#[test]
fn the_players_own_input_takes_over_with_the_keys_that_are_down() {
    let mut game = Game::watching_from(5);
    game.play_to(25);
    game.queue.push(Press('x')).unwrap();
    game.play_to(50);
    let taken_over =
        [Release('a'), Release('w'), Press('d'), Press('x')].map(|control| (25, control));
    assert_eq!(game.timeline.world().taken, [&PAST[..2], &taken_over].concat());
    assert_eq!(game.timeline.end(), at(50));
}
