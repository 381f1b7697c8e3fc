//! Every feature of a frame at once, against the rules written out in plain integers.

use std::time::Duration;

use proptest::prelude::*;
use tickwarp::*;

use crate::common::*;

const RATE: u64 = 50;
const MAX_STEPS: u64 = 8;
/// A tick, in nanoseconds × hundredths of scale × hundredths of slew.
const TICK: u128 = 20_000_000 * 100 * 100;

/// How a world behaves for one frame. The counts are of steps from the frame's start.
#[derive(Clone, Copy, Debug)]
enum Mood {
    Steps,
    Coasts,
    HaltsAfter(u64),
    RefusesAfter(u64),
    /// Each step takes 1 ms of a 3 ms work budget.
    Slow,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Frame {
        millis: u64,
        mood: Mood,
        event: Option<u64>,
    },
    /// A frame driven by hand, which first rolls back and runs those ticks again.
    Rollback {
        millis: u64,
        depth: u64,
    },
    RunTicks(u64),
    Restore(u64),
    Pause(bool),
    PauseIn(u64),
    Scale(u64),
    Slew(u64),
    Owe(u64),
    Forgive,
    ShowLatest,
}

fn action() -> impl Strategy<Value = Action> {
    let millis = || prop_oneof![1 => Just(0), 6 => 1..45_u64, 2 => 100..900_u64];
    let mood = prop_oneof![
        4 => Just(Mood::Steps),
        1 => Just(Mood::Coasts),
        1 => (1..5_u64).prop_map(Mood::HaltsAfter),
        1 => (0..3_u64).prop_map(Mood::RefusesAfter),
        1 => Just(Mood::Slow),
    ];
    prop_oneof![
        24 => (millis(), mood, prop::option::of(1..=100_u64))
            .prop_map(|(millis, mood, event)| Action::Frame { millis, mood, event }),
        3 => (millis(), 0..6_u64).prop_map(|(millis, depth)| Action::Rollback { millis, depth }),
        1 => (0..4_u64).prop_map(Action::RunTicks),
        3 => prop::bool::weighted(0.3).prop_map(Action::Pause),
        1 => (0..40_u64).prop_map(Action::PauseIn),
        3 => prop::sample::select(vec![0, 50, 100, 100, 100, 300, 100_000]).prop_map(Action::Scale),
        1 => (90..=110_u64).prop_map(Action::Slew),
        2 => (0..60_u64).prop_map(Action::Owe),
        1 => prop::sample::select(vec![Action::Forgive, Action::ShowLatest, Action::Restore(0), Action::Restore(77)]),
    ]
}

struct World {
    mood: Mood,
    steps: u64,
    stopwatch: ManualSource,
    events: Vec<(u64, u64)>,
}

impl FixedStepper for World {
    fn step(&mut self, step: &mut Step) {
        self.steps += 1;
        match self.mood {
            Mood::HaltsAfter(steps) if steps == self.steps => step.halt(),
            Mood::Slow => self.stopwatch.advance(ms(1)),
            _ => {}
        }
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if matches!(self.mood, Mood::Coasts) { limit } else { Ticks::ZERO }
    }

    fn is_ready(&self, _: Tick) -> bool {
        !matches!(self.mood, Mood::RefusesAfter(steps) if steps == self.steps)
    }
}

impl InputHandler<u64> for World {
    fn handle(&mut self, input: Input<u64>, step: &mut Step) {
        self.events.push((*input.event(), step.tick().get()));
    }
}

#[derive(Debug, Default)]
struct Model {
    most_owed: u64,
    scale: u64,
    slew: u64,
    paused: bool,
    target: Option<u64>,
    held: u128,
    /// What the frames above 1× would have held at 1×, and the ticks that the last of them gave.
    unwarped: (u128, u64),
    tick: u64,
    owed: u64,
    dropped: u64,
    /// The tick that is shown exactly.
    latest: Option<u64>,
}

impl Model {
    fn is_running(&self) -> bool {
        !self.paused && self.scale > 0
    }

    fn worth(&self, wall: Duration) -> u128 {
        if self.paused { 0 } else { wall.as_nanos() * u128::from(self.scale * self.slew) }
    }

    /// The tick in which something happens, `wall` from now.
    fn tick_after(&self, wall: Duration) -> u64 {
        self.tick + self.owed + ((self.held + self.worth(wall)) / TICK) as u64
    }

    fn room(&self) -> u64 {
        self.target.map_or(u64::MAX, |target| target - self.tick)
    }

    /// The ticks that a frame asks for, and its plan.
    fn plan(&mut self, wall: Duration) -> (u64, [u64; 2]) {
        self.held += self.worth(wall);
        let asked = (self.held / TICK) as u64;
        self.held %= TICK;
        let (mut budget, mut reach) = (MAX_STEPS, 0);
        if self.scale > 100 {
            let at_real_time = self.unwarped.0 + self.worth(wall) * 100 / u128::from(self.scale);
            self.unwarped = (at_real_time % TICK, (at_real_time / TICK) as u64);
            let usable = (wall.as_nanos() as u64 * self.slew / 100).min(100_000_000);
            let by_rate = (usable * 122_880).div_ceil(1_000_000_000).max(MAX_STEPS);
            budget = by_rate.min(MAX_STEPS * self.scale / 100);
            reach = (usable * self.scale * RATE).div_ceil(100_000_000_000);
        }
        let wanted = if self.is_running() { asked.min(budget.max(reach)) + self.owed } else { 0 };
        (asked, [wanted.min(self.room()), budget])
    }

    fn settle(&mut self, asked: u64, ran: u64, halted: bool) -> bool {
        self.tick += ran;
        if halted {
            self.latest = Some(self.tick);
        }
        let short = asked + self.owed - ran;
        let old = short.min(self.owed);
        let counted = if halted { old } else { short.min(self.room()).max(old) };
        let may_owe =
            if self.scale > 100 { old + self.unwarped.1.saturating_sub(ran) } else { u64::MAX };
        self.owed = counted.min(may_owe).min(self.most_owed).max(old);
        self.dropped += counted - self.owed;
        self.arrive()
    }

    fn arrive(&mut self) -> bool {
        let arrived = self.room() == 0;
        if arrived {
            (self.paused, self.target, self.latest) = (true, None, Some(self.tick));
        }
        arrived
    }
}

/// The ticks from `now` on that have an event.
fn ticks_of(mut queue: InputQueue<u64>, now: u64) -> Vec<u64> {
    let mut ticks = Vec::new();
    while let Some(due) = queue.next_due() {
        ticks.push(due.get().max(now));
        queue.pop_due(due);
    }
    ticks.dedup();
    ticks
}

struct Rig {
    clock: Clock,
    queue: InputQueue<u64>,
    world: World,
    model: Model,
    wall: Duration,
    /// For each event pushed, the tick that it must reach, if no tick was lost on its way.
    expected: Vec<Option<u64>>,
}

impl Rig {
    fn new(most_owed: u64, smoothing: bool) -> Self {
        let stopwatch = ManualSource::new();
        let clock = ClockBuilder::new(hz(RATE as u32))
            .catch_up(hz(RATE as u32).duration_of(Ticks::new(most_owed)))
            .work_budget(ms(3))
            .smoothing(smoothing)
            .build(stopwatch.clone())
            .unwrap();
        Self {
            clock,
            queue: InputQueue::new(),
            world: World { mood: Mood::Steps, steps: 0, stopwatch, events: Vec::new() },
            model: Model { most_owed, scale: 100, slew: 100, ..Model::default() },
            wall: Duration::ZERO,
            expected: Vec::new(),
        }
    }

    fn frame(&mut self, delta: Duration, mood: Mood, event: Option<u64>) {
        if let Some(percent) = event.filter(|_| !delta.is_zero()) {
            let after = delta * percent as u32 / 100;
            self.queue.push_at(self.wall + after, self.expected.len() as u64).unwrap();
            self.expected.push(Some(self.model.tick_after(after)));
        }
        (self.world.mood, self.world.steps) = (mood, 0);
        self.queue.sync(&self.clock);
        let waiting = ticks_of(self.queue.clone(), self.model.tick);
        let report =
            self.clock.advance_by(delta, &mut self.queue.feed(&self.clock, &mut self.world));
        self.wall += delta;

        let before = self.model.tick + self.model.owed;
        let (asked, [wanted, budget]) = self.model.plan(delta);
        let steps = wanted.min(budget);
        let (ran, halted) = match mood {
            Mood::Steps => (steps, false),
            // Each tick with an event ends a coast, and so costs a step.
            Mood::Coasts => {
                let last_step = waiting.get(budget as usize - 1).map(|tick| tick - self.model.tick);
                (last_step.map_or(wanted, |last| wanted.min(last + 1)), false)
            }
            Mood::HaltsAfter(most) => (steps.min(most), steps >= most),
            Mood::RefusesAfter(most) => (steps.min(most), false),
            Mood::Slow => (steps.min(3), false),
        };
        let dropped = self.model.dropped;
        let arrived = self.model.settle(asked, ran, halted);
        assert_eq!(
            (report.ran().get(), report.dropped.get(), report.halted, report.arrived),
            (ran, self.model.dropped - dropped, halted, arrived)
        );
        if self.model.tick + self.model.owed != before + asked {
            assert!(
                halted || self.model.dropped > dropped || arrived || self.model.target.is_some()
            );
            self.lose_track_of_waiting_events();
        }
    }

    fn rollback(&mut self, delta: Duration, depth: u64) {
        self.queue.sync(&self.clock);
        let (plan, start) = (self.clock.plan(delta), self.clock.tick());
        self.clock.rewind(start - Ticks::new(depth));
        self.clock.commit_ticks(self.clock.tick().until(start));
        let ran = plan.wanted.min(plan.budget);
        self.clock.commit_ticks(ran);
        let report = self.clock.settle(ran);
        self.wall += delta;

        let (asked, [wanted, budget]) = self.model.plan(delta);
        assert_eq!(ran.get(), wanted.min(budget));
        assert_eq!(report.arrived, self.model.settle(asked, ran.get(), false));
        self.lose_track_of_waiting_events();
    }

    fn lose_track_of_waiting_events(&mut self) {
        self.expected[self.world.events.len()..].fill(None);
    }

    fn apply(&mut self, action: Action) {
        let Self { clock, model, .. } = self;
        match action {
            Action::Frame { millis, mood, event } => self.frame(ms(millis), mood, event),
            Action::Rollback { millis, depth } => self.rollback(ms(millis), depth),
            Action::RunTicks(ticks) => {
                let report = clock.run_ticks(Ticks::new(ticks), &mut Stepping);
                model.tick += ticks.min(model.room());
                assert_eq!(report.arrived, model.arrive());
                model.latest = model.paused.then_some(model.tick).or(model.latest);
                self.lose_track_of_waiting_events();
            }
            Action::Pause(paused) => {
                clock.set_paused(paused);
                model.paused = paused;
            }
            Action::PauseIn(ticks) => {
                clock.pause_at(clock.tick() + Ticks::new(ticks)).unwrap();
                model.target = Some(model.tick + ticks);
            }
            Action::Scale(percent) => {
                clock.set_time_scale(scale(percent as f64 / 100.0));
                model.scale = percent;
            }
            Action::Slew(percent) => {
                clock.set_slew(Slew::from_f64(percent as f64 / 100.0).unwrap());
                model.slew = percent;
            }
            Action::Owe(ticks) => {
                clock.owe(Ticks::new(ticks));
                model.owed += ticks;
            }
            Action::Forgive => {
                clock.forgive_owed();
                model.dropped += std::mem::take(&mut model.owed);
                self.lose_track_of_waiting_events();
            }
            Action::ShowLatest => {
                clock.show_latest();
                model.latest = Some(model.tick);
            }
            Action::Restore(tick) => {
                clock.restore(Tick::new(tick));
                let Model { most_owed, scale, slew, paused, .. } = *model;
                *model = Model { most_owed, scale, slew, paused, tick, ..Model::default() };
                self.lose_track_of_waiting_events();
            }
        }
    }

    fn check(&self) {
        let (status, model) = (self.clock.status(), &self.model);
        assert_eq!(
            (status.tick.get(), status.owed_ticks.get(), status.dropped_ticks.get(), status.paused),
            (model.tick, model.owed, model.dropped, model.paused)
        );
        let wait = self.clock.time_until_next_tick();
        assert_eq!(wait.is_some(), model.is_running());
        assert!(model.owed == 0 || wait.is_none_or(|wait| wait.is_zero()));
        if model.latest == Some(model.tick) {
            assert_eq!(self.clock.render_time().secs_since(status.time), 0.0);
        }
    }
}

fn most_owed() -> impl Strategy<Value = u64> {
    prop::sample::select(vec![0, 5, 30, 1 << 40])
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_clock_agrees_with_its_rules(
        most_owed in most_owed(),
        actions in prop::collection::vec(action(), 1..120),
    ) {
        let mut rig = Rig::new(most_owed, false);
        // Work is timed on the source, which must not get ahead of the frames' own deltas.
        rig.frame(ms(100_000), Mood::Steps, None);
        rig.apply(Action::Restore(0));
        let mut shown = rig.clock.render_time();
        for action in actions {
            rig.apply(action);
            rig.check();
            let now = rig.clock.render_time();
            prop_assert_eq!(now.era() != shown.era(), matches!(action, Action::Restore(_)));
            prop_assert!(now >= shown || now.era() != shown.era());
            shown = now;
        }
        for (index, (event, tick)) in rig.world.events.iter().enumerate() {
            prop_assert_eq!(*event, index as u64);
            prop_assert!(rig.expected[index].is_none_or(|expected| expected == *tick), "event {}", index);
        }
        prop_assert_eq!(rig.world.events.len() + rig.queue.len(), rig.expected.len());
    }

    /// Events in more ticks than a frame may step.
    #[test]
    fn a_coast_spends_its_budget_on_the_ticks_that_have_events(
        gaps in prop::collection::vec(1..90_u64, 9..40),
    ) {
        let mut rig = Rig::new(1 << 40, false);
        for millis in gaps {
            rig.frame(ms(millis), Mood::RefusesAfter(0), Some(50));
        }
        while rig.model.owed > 0 {
            rig.frame(Duration::ZERO, Mood::Coasts, None);
            rig.check();
        }
    }

    /// Smoothing may move a tick to the frame before or after, so only the totals are exact.
    #[test]
    fn with_smoothing_no_tick_is_lost_and_events_keep_their_ticks(
        slew in 90..=110_u64,
        percent in prop::sample::select(vec![50, 100]),
        actions in prop::collection::vec(action(), 1..150),
    ) {
        let Rig { mut clock, mut queue, mut world, mut model, .. } = Rig::new(1 << 40, true);
        (model.scale, model.slew) = (percent, slew);
        clock.set_time_scale(scale(percent as f64 / 100.0));
        clock.set_slew(Slew::from_f64(slew as f64 / 100.0).unwrap());
        let (mut wall, mut expected, mut shown) = (Duration::ZERO, Vec::new(), clock.render_time());
        for action in actions {
            let Action::Frame { millis, mood, event } = action else { continue };
            (world.mood, world.steps) = (if let Mood::HaltsAfter(_) = mood { Mood::Steps } else { mood }, 0);
            if let Some(percent) = event.filter(|_| millis > 0) {
                let happened = wall + ms(millis) * percent as u32 / 100;
                queue.push_at(happened, expected.len() as u64).unwrap();
                // A smoother that leads wall time may have run the event's tick already.
                expected.push(model.tick_after(happened).max(clock.tick().get()));
            }
            wall += ms(millis);
            clock.advance_by(ms(millis), &mut queue.feed(&clock, &mut world));

            let status = clock.status();
            let around = model.tick_after(wall.saturating_sub(ms(10)))..=model.tick_after(wall + ms(10));
            prop_assert!(around.contains(&(status.tick + status.owed_ticks).get()));
            prop_assert!(status.dropped_ticks == Ticks::ZERO && clock.render_time() >= shown);
            shown = clock.render_time();
        }
        prop_assert!(world.events.iter().copied().eq((0..).zip(expected).take(world.events.len())));
    }
}
