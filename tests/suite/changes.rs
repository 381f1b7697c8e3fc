//! A whole game, in which a jump, another rate or another speed can fall between any two calls. The
//! checks are what a player would see and hear.

use proptest::prelude::*;
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::prelude::*;
use tickwarp::present::Era;
use tickwarp::replay::{Keyframe, Timeline};

use crate::common::*;

type Command = Control<u8, u64>;

const KEYS: [u8; 3] = [0, 1, 2];
const FLIGHT: Ticks = Ticks::new(3);
const FIRINGS_A_SECOND: u32 = 100;
/// In seconds: how near two times may be before their order is left to rounding.
const ROUNDING: f64 = 1e-7;

/// When a shot was really born and ended. No change of rate touches these.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fact {
    id: u64,
    born: SimTime,
    ended: Option<SimTime>,
}

/// Each event fires a shot, with a sound.
#[derive(Clone, Debug, PartialEq)]
struct Game {
    controls: Controls<u8>,
    facts: Vec<Fact>,
    shots: Vec<(u64, Lifetime, Tick)>,
    sounds: Cues<u64>,
    /// Both hold the seconds of their state.
    history: History<f64>,
    latest: Interpolated<f64>,
    gun: Cadence,
    /// How often it has fired, and when it was last asked.
    firings: (u64, SimTime),
}

impl Game {
    fn new(rate: TickRate) -> Self {
        let start = SimTime::new(Tick::ZERO, rate);
        let mut history = History::new(8);
        history.insert(start, 0.0);
        Self {
            controls: Controls::new(),
            facts: Vec::new(),
            shots: Vec::new(),
            sounds: Cues::with_limits(ms(1 << 40), 4096),
            history,
            latest: Interpolated::new(0.0),
            gun: Cadence::new(start, hz(FIRINGS_A_SECOND)),
            firings: (0, start),
        }
    }
}

impl InputHandler<Command> for Game {
    fn handle(&mut self, input: Input<Command>, step: &mut Step) {
        let now = step.now();
        let Some(id) = self.controls.apply(now, input.into_event()) else { return };
        self.facts.push(Fact { id, born: now + Ticks::ONE, ended: None });
        self.shots.push((id, Lifetime::new(now), now.tick() + FLIGHT));
        self.sounds.raise(now, id);
    }
}

impl FixedStepper for Game {
    fn step(&mut self, step: &mut Step) {
        let (now, next) = (step.now(), step.now() + Ticks::ONE);
        self.shots.retain(|(_, life, _)| !life.is_removable(now));
        for (id, life, _) in self.shots.iter_mut().filter(|shot| shot.2 == now.tick()) {
            life.end(now);
            let fact = self.facts.iter_mut().find(|fact| fact.id == *id).unwrap();
            fact.ended.get_or_insert(next);
            step.halt();
        }
        self.history.record(now, next.as_secs_f64());
        self.latest.set(now, next.as_secs_f64());
        self.firings = (self.firings.0 + self.gun.take_due(now), now);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        if !self.shots.is_empty() {
            return Ticks::ZERO;
        }
        self.latest.teleport((from + limit).as_secs_f64());
        limit
    }
}

impl ChangeRate for Game {
    fn change_rate(&mut self, change: RateChange) {
        for (_, life, lands) in &mut self.shots {
            life.change_rate(change);
            lands.change_rate(change);
        }
        self.history.change_rate(change);
        self.latest.change_rate(change);
        self.gun.change_rate(change);
    }
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Advance {
        millis: u64,
    },
    Draw,
    Fire {
        in_millis: u64,
    },
    Level(Command),
    LoseFocus,
    Rate(u32),
    Scale(f64),
    Pause(bool),
    SingleStep,
    Seek {
        percent: u64,
    },
    Branch,
    Save,
    Load,
    NewGame,
    /// Plays the last ticks again, so that the world has the same cues as new ones.
    Rollback,
}

fn call() -> impl Strategy<Value = Call> {
    use prop::sample::select;
    prop_oneof![
        12 => prop_oneof![6 => 0..40_u64, 1 => 100..900_u64].prop_map(|millis| Call::Advance { millis }),
        12 => Just(Call::Draw),
        5 => (0..30_u64).prop_map(|in_millis| Call::Fire { in_millis }),
        4 => (select(&KEYS[..]), -2..3).prop_map(|(key, value)| Call::Level(match value {
            -2 => Control::Press(key),
            2 => Control::Release(key),
            _ => Control::Axis(key, value),
        })),
        3 => select(vec![7, 10, 20, 50, 60, 144]).prop_map(Call::Rate),
        2 => select(vec![0.0, 0.1, 1.0, 1.0, 3.0, 1000.0]).prop_map(Call::Scale),
        1 => prop::bool::weighted(0.3).prop_map(Call::Pause),
        2 => (0..=100_u64).prop_map(|percent| Call::Seek { percent }),
        4 => select(vec![Call::SingleStep, Call::Branch, Call::Save, Call::Load, Call::NewGame, Call::Rollback, Call::LoseFocus]),
    ]
}

/// What the player has seen and heard in one era.
struct Seen {
    era: Era,
    at: PresentationInstant,
    samples: [f64; 2],
    heard: Vec<u64>,
}

/// A user's own wrapper around the timeline, which notes what passes through it.
struct Wrapper<'a> {
    timeline: &'a mut Timeline<Game, Command>,
    passed: &'a mut Passed,
}

#[derive(Default)]
struct Passed {
    events: u64,
    /// The events that came in live play.
    taken: Vec<u64>,
    live_steps: u64,
    presses: usize,
}

impl InputHandler<Command> for Wrapper<'_> {
    fn handle(&mut self, input: Input<Command>, step: &mut Step) {
        if let Control::Event(id) = *input.event() {
            assert_eq!(id, self.passed.events, "each event reaches one tick, in order");
            self.passed.events += 1;
            self.passed.taken.extend((step.now() == self.timeline.end()).then_some(id));
        }
        self.timeline.handle(input, step);
    }
}

impl FixedStepper for Wrapper<'_> {
    fn step(&mut self, step: &mut Step) {
        let is_live = step.now() == self.timeline.end();
        self.timeline.step(step);
        let Game { controls, facts, .. } = self.timeline.world();
        if is_live {
            self.passed.live_steps += 1;
            self.passed.presses +=
                KEYS.iter().filter(|key| controls.was_pressed(step.now(), key)).count();
            let born = facts.iter().filter(|fact| fact.born == step.now() + Ticks::ONE);
            assert!(born.map(|fact| fact.id).eq(self.passed.taken.drain(..)));
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.timeline.coast(from, limit)
    }
}

struct Session {
    clock: Clock,
    timeline: Timeline<Game, Command>,
    queue: ControlQueue<u8, u64>,
    reader: CueReader<u64>,
    save: (ClockSave, Game),
    seen: Option<Seen>,
    /// What the player holds, and has done.
    levels: [(bool, i32); 3],
    presses: usize,
    events: u64,
    passed: Passed,
}

fn timeline(game: Game, clock: &Clock) -> Timeline<Game, Command> {
    let timeline = Timeline::new(game, clock, 1 << 20, |game| Keyframe::cloned(game, 0));
    timeline.unwrap().with_keyframe_spacing(Ticks::new(6))
}

impl Session {
    fn new(builder: ClockBuilder) -> Self {
        let clock = builder.build(ManualSource::new()).unwrap();
        let game = Game::new(clock.rate());
        Self {
            save: (clock.save(), game.clone()),
            timeline: timeline(game, &clock),
            clock,
            queue: ControlQueue::new(),
            reader: CueReader::new(),
            seen: None,
            levels: Default::default(),
            presses: 0,
            events: 0,
            passed: Passed::default(),
        }
    }

    fn apply(&mut self, call: Call) {
        let Self { clock, timeline, queue, .. } = self;
        match call {
            Call::Advance { millis } => {
                clock.source().advance(ms(millis));
                self.run(|clock, feed| clock.advance(feed));
            }
            Call::SingleStep => self.run(|clock, feed| clock.run_ticks(Ticks::ONE, feed)),
            Call::Draw => self.draw(),
            Call::Fire { in_millis } => {
                queue
                    .push_at(clock.source().now() + ms(in_millis), Control::Event(self.events))
                    .unwrap();
                self.events += 1;
            }
            Call::Level(control) => {
                queue.push(control).unwrap();
                match control {
                    Control::Axis(key, value) => self.levels[usize::from(key)].1 = value,
                    Control::Release(key) => self.levels[usize::from(key)].0 = false,
                    Control::Press(key) => {
                        self.presses += usize::from(!std::mem::replace(
                            &mut self.levels[usize::from(key)].0,
                            true,
                        ));
                    }
                    _ => unreachable!(),
                }
            }
            Call::LoseFocus => {
                queue.release_all();
                self.levels = Default::default();
            }
            Call::Rate(rate) => {
                let mut game = timeline.world().clone();
                game.change_rate(clock.set_rate(hz(rate)));
                *timeline = self::timeline(game, clock);
            }
            Call::Scale(factor) => clock.set_time_scale(scale(factor)),
            Call::Pause(paused) => clock.set_paused(paused),
            Call::Seek { percent } => {
                let (start, now, facts) =
                    (timeline.start(), clock.time(), timeline.world().facts.clone());
                let target = start + start.until(timeline.end()) * percent / 100;
                timeline.seek(clock, target.tick()).unwrap();
                let born = |facts: &[Fact]| -> Vec<_> {
                    let shared =
                        facts.iter().filter(|fact| fact.born.secs_since(target.min(now)) <= 0.0);
                    shared.map(|fact| (fact.id, fact.born)).collect()
                };
                assert_eq!(born(&timeline.world().facts), born(&facts));
            }
            Call::Branch => timeline.branch(),
            Call::Save => self.save = (clock.save(), timeline.world().clone()),
            Call::Load => {
                let (mut save, mut game) = self.save.clone();
                let change = RateChange::new(save.time().rate(), clock.rate());
                save.change_rate(change);
                game.change_rate(change);
                clock.load(&save).unwrap();
                *timeline = self::timeline(game, clock);
            }
            Call::NewGame => {
                clock.reset();
                *timeline = self::timeline(Game::new(clock.rate()), clock);
            }
            Call::Rollback => self.roll_back(),
        }
    }

    fn run(&mut self, call: impl FnOnce(&mut Clock, &mut dyn FixedStepper) -> FrameReport) {
        let Self { clock, timeline, queue, passed, .. } = self;
        let (was_held_up, live_steps, end) =
            (passed.events < self.events, passed.live_steps, timeline.end());
        let mut wrapper = Wrapper { timeline, passed };
        let mut feed = queue.feed(clock, &mut wrapper);
        let report = call(clock, &mut feed);
        drop(feed);

        assert!(timeline.end() >= end, "input in the past erased the future");
        assert!(!report.halted || clock.render_time().has_reached(clock.time()), "a halt is shown");
        assert!(passed.presses <= self.presses, "a level made a press");
        if passed.live_steps > live_steps && !was_held_up {
            let controls = &timeline.world().controls;
            assert_eq!(KEYS.map(|key| (controls.is_held(&key), controls.axis(&key))), self.levels);
        }
    }

    fn roll_back(&mut self) {
        let (now, mut game) = (self.clock.time(), Game::new(self.clock.rate()));
        let from = (now - Ticks::new(9)).max(self.timeline.start());
        let recording = self.timeline.to_recording(from.tick()..now.tick(), &mut game, |_, _| 0);
        let mut replay = tickwarp::Replay::new(game, from, recording.unwrap(), |_, _| 0).unwrap();
        GameClock::starting_at(from).run_until(now.tick(), &mut replay);
        assert_eq!(replay.world().facts, self.timeline.world().facts);
        self.timeline.world_mut().sounds = replay.into_world().sounds;
    }

    fn draw(&mut self) {
        let (game, at) = (self.timeline.world(), self.clock.render_time());
        let samples = [game.history.sample(at).unwrap(), game.latest.sample(at)];
        self.seen.take_if(|seen| seen.era != at.era());
        let seen = self.seen.get_or_insert(Seen { era: at.era(), at, samples, heard: Vec::new() });
        assert!(at.secs_after(seen.at) > -ROUNDING, "the picture went back");
        assert!((0..2).all(|kind| samples[kind] > seen.samples[kind] - ROUNDING), "{samples:?}");
        (seen.at, seen.samples) = (at, samples);
        seen.heard.extend(self.reader.read(&game.sounds, at));

        let mut times =
            game.facts.iter().flat_map(|fact| fact.ended.into_iter().chain([fact.born]));
        if times.any(|time| at.secs_since(time) != 0.0 && at.secs_since(time).abs() < ROUNDING) {
            return;
        }
        let born = game.facts.iter().filter(|fact| at.has_reached(fact.born));
        let flying = born.clone().filter(|fact| fact.ended.is_none_or(|end| !at.has_reached(end)));
        let visible = game.shots.iter().filter(|shot| shot.1.is_visible(at));
        assert!(visible.map(|shot| shot.0).eq(flying.map(|fact| fact.id)), "at {at}: {game:?}");
        let of_this_era = born.filter(|fact| fact.born.secs_since(at.era().start()) > 0.0);
        assert_eq!(seen.heard, of_this_era.map(|fact| fact.id).collect::<Vec<_>>());

        let (fired, asked) = game.firings;
        assert_eq!(
            fired,
            asked.tick().get() * u64::from(FIRINGS_A_SECOND) / u64::from(asked.rate().as_ratio().0)
        );
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_player_sees_and_hears_one_unbroken_game_in_each_era(
        (smoothing, catch_up) in (any::<bool>(), prop::sample::select(vec![0, 5000])),
        calls in prop::collection::vec(call(), 1..200),
    ) {
        let mut session = Session::new(ClockBuilder::new(hz(60)).smoothing(smoothing).catch_up(ms(catch_up)));
        calls.into_iter().for_each(|call| session.apply(call));
    }
}
