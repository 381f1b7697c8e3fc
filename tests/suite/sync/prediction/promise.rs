//! A whole client and server, over links that lose, repeat, reorder and go silent.

use std::time::Duration;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::input::{Control, ControlQueue};
use tickwarp::prelude::*;
use tickwarp::present::{Correction, Era};
use tickwarp::sync::{Inbox, InputLead, Inputs, Playout, Prediction, Reading, Receipt};
use tickwarp::testing::MockLink;

use super::{Event, Runner, STEPS};
use crate::common::*;

const FRAME: Duration = Duration::from_millis(10);
const WINDOW: Ticks = Ticks::new(60);

/// A stepper that notes the events that reach it.
struct Noting<'a, W>(&'a mut W, &'a mut Vec<Event>);

impl<W: InputHandler<Event>> InputHandler<Event> for Noting<'_, W> {
    fn handle(&mut self, input: Input<Event>, step: &mut Step) {
        self.1.push(*input.event());
        self.0.handle(input, step);
    }
}

impl<W: FixedStepper> FixedStepper for Noting<'_, W> {
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.coast(from, limit)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}

struct Server {
    runner: Runner,
    inbox: Inbox<Event>,
    taken: Vec<Event>,
}

impl FixedStepper for Server {
    fn step(&mut self, step: &mut Step) {
        while let Some(input) = self.inbox.pop_due(step.tick()) {
            Noting(&mut self.runner, &mut self.taken).handle(input, step);
        }
        self.runner.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let to_an_input = self.inbox.next_due().map_or(limit, |due| from.tick().until(due));
        self.runner.coast(from, limit.min(to_an_input))
    }
}

#[derive(Clone)]
enum Down {
    Answer(Duration, Reading),
    Snapshot(Reading, Receipt, Box<Runner>),
}

struct Session {
    clocks: [Clock; 2],
    server: Server,
    up: MockLink<(Duration, Vec<u8>)>,
    down: MockLink<Down>,
    me: Prediction<Runner, Event>,
    queue: ControlQueue<char, u32>,
    playout: Playout,
    lead: InputLead,
    joined: Option<Era>,
    correction: Correction<f64>,
    reader: CueReader<u32>,
    dice: fastrand::Rng,
    shots: u32,
    played: Vec<Event>,
    heard: Vec<u32>,
    corrections: u32,
    replayed_steps: u64,
}

impl Session {
    fn new(link: impl Fn(u64) -> MockLink, seed: u64) -> Self {
        Self {
            clocks: [clock(60), clock(60)],
            server: Server { runner: Runner::new(), inbox: Inbox::new(), taken: Vec::new() },
            up: link(seed).carrying(),
            down: link(!seed).carrying(),
            me: Prediction::new(Runner::new(), at(0), WINDOW),
            queue: ControlQueue::new(),
            playout: Playout::new(hz(60)),
            lead: InputLead::new(),
            joined: None,
            correction: Correction::new(ms(60)),
            reader: CueReader::with_tolerance(WINDOW),
            dice: fastrand::Rng::with_seed(seed),
            shots: 0,
            played: Vec::new(),
            heard: Vec::new(),
            corrections: 0,
            replayed_steps: 0,
        }
    }

    fn play(&mut self, frames: u32, is_busy: bool) {
        for _ in 0..frames {
            self.clocks.iter().for_each(|clock| clock.source().advance(FRAME));
            self.serve();
            if is_busy {
                self.act();
            }
            self.run_the_client();
        }
    }

    fn serve(&mut self) {
        let (now, clock) = (self.now(), &mut self.clocks[0]);
        for (sent, bytes) in self.up.receive(now) {
            self.server.inbox.receive(postcard::from_bytes::<Inputs<Event>>(&bytes).unwrap());
            self.down.send(now, Down::Answer(sent, clock.reading()));
        }
        clock.advance(&mut self.server);
        if now.as_millis() % 50 == 0 {
            let (receipt, runner) =
                (self.server.inbox.receipt(clock.tick()), self.server.runner.clone());
            self.down.send(now, Down::Snapshot(clock.reading(), receipt, runner.into()));
        }
    }

    fn now(&self) -> Duration {
        self.clocks[1].source().now()
    }

    fn act(&mut self) {
        let control = match self.dice.u8(..40) {
            0 | 1 => Control::Press('d'),
            2 | 3 => Control::Release('d'),
            4..10 => Control::Motion([self.dice.i32(-20..20), 0]),
            10 => {
                self.shots += 1;
                Control::Event(self.shots)
            }
            _ => return,
        };
        self.queue.push_at(self.now() - ms(self.dice.u64(..10)), control).unwrap();
    }

    fn run_the_client(&mut self) {
        let (now, clock) = (self.now(), &mut self.clocks[1]);
        let last_at = clock.render_time();
        let unchanged = self.correction.clone().apply(self.me.world().place.sample(last_at), FRAME);
        for message in self.down.receive(now) {
            let (reading, receipt, server) = match message {
                Down::Answer(sent, reading) => {
                    self.lead.observe_reading(sent, reading);
                    continue;
                }
                Down::Snapshot(reading, receipt, server) => (reading, receipt, server),
            };
            self.playout.observe_reading(reading, now);
            if self.playout.era() != Some(reading.era()) {
                continue;
            }
            if self.joined.replace(reading.era()) != Some(reading.era()) {
                clock.restore(reading.tick());
                self.me.restart(*server.clone(), reading.time());
                self.correction.clear();
            }
            let (steps, at) = (STEPS.get(), clock.render_time());
            if let Some(before) = self.me.correct(receipt, |me| me.take_from(&server)) {
                self.correction.absorb(before.place.sample(at), self.me.world().place.sample(at));
                self.corrections += 1;
            }
            self.replayed_steps += STEPS.get() - steps;
        }
        if clock.era() == last_at.era() {
            assert_eq!(clock.render_time(), last_at);
            let drawn = self.correction.clone().apply(self.me.world().place.sample(last_at), FRAME);
            assert!((drawn - unchanged).abs() < 1e-6, "a correction moved {unchanged} to {drawn}");
        }

        self.lead.steer(clock);
        let before = clock.render_time();
        clock.advance(&mut self.queue.feed(clock, &mut Noting(&mut self.me, &mut self.played)));
        let at = clock.render_time();
        assert!(at >= before);
        self.up.send(now, (now, postcard::to_stdvec(&self.me.unconfirmed().oldest(100)).unwrap()));
        self.correction.apply(self.me.world().place.sample(at), FRAME);
        self.heard.extend(self.reader.read(&self.me.world().sounds, at));
    }

    #[track_caller]
    fn assert_agreed(&mut self) {
        self.queue.release_all();
        self.play(600, false);
        assert_eq!(self.server.taken, self.played);
        let (me, server) = (self.me.world(), &self.server.runner);
        assert!(!me.controls.is_held(&'d') && !server.controls.is_held(&'d'));
        assert_eq!((me.millimetres, me.shot), (server.millimetres, server.shot));
        assert!(self.me.unconfirmed().is_empty());
    }
}

fn settled(delay: u64) -> Session {
    let mut session = Session::new(|seed| MockLink::steady(ms(delay), seed), 1);
    session.play(300, false);
    (session.corrections, session.replayed_steps) = (0, 0);
    session
}

#[rstest]
fn a_right_guess_replays_no_step(
    #[values(5, 40, 200)] delay: u64,
    #[values(1.0, 0.1, 3.0)] speed: f64,
) {
    let mut session = settled(delay);
    // The levels that were told at the join came late.
    let late = session.server.inbox.late();
    session.clocks[0].set_time_scale(scale(if delay == 200 { speed.min(1.0) } else { speed }));
    session.play(200, false);
    session.play(2000, true);
    session.assert_agreed();
    assert_eq!(
        (session.corrections, session.replayed_steps, session.server.inbox.late()),
        (0, 0, late)
    );
    assert_eq!(session.me.world(), &session.server.runner);
    assert!(session.heard.iter().copied().eq(1..=session.shots) && session.shots > 20);
}

#[test]
fn one_surprise_causes_one_correction_and_no_sound_repeats() {
    let mut session = settled(80);
    for surprises in 1..=20 {
        session.play(50, true);
        let knocked = session.server.runner.millimetres + 700;
        session.server.runner.put_at(knocked);
        session.play(30, true);
        assert_eq!(session.corrections, surprises);
    }
    session.assert_agreed();
    assert!(session.heard.iter().copied().eq(1..=session.shots));
}

#[test]
fn a_sound_that_a_late_input_moved_is_heard_once() {
    let mut session = settled(40);
    for _ in 0..10 {
        session.up = session.up.clone().outage(session.now()..session.now() + ms(300));
        session.play(200, true);
    }
    session.assert_agreed();
    assert!(
        session.server.inbox.late() > 20 && session.heard.iter().copied().eq(1..=session.shots)
    );
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn each_event_reaches_one_tick_and_the_states_come_to_agree(
        seed: u64,
        changes in prop::collection::vec((0..9_u8, 0..300_u32), 1..12),
    ) {
        let link = |seed| MockLink::steady(ms(seed % 120), seed).jittery(ms(20)).lossy(0.1).repeating(0.2);
        let mut session = Session::new(link, seed);
        for (kind, amount) in changes {
            let (silence, server) = (session.now()..session.now() + ms(10_000), &mut session.clocks[0]);
            match kind {
                0 => server.set_paused(amount < 150),
                1 => server.set_time_scale(scale([0.03, 1.0, 1.0, 50.0][amount as usize % 4])),
                2 => server.restore(Tick::new(u64::from(amount).pow(2))),
                3 => session.joined = None,
                4 => session.up = session.up.clone().outage(silence),
                5 => session.down = session.down.clone().outage(silence),
                6 => session.server.runner.put_at(amount.into()),
                _ => {}
            }
            if kind == 2 {
                // A load brings no life from the old numbering.
                session.server.runner.shot = None;
            }
            session.play(amount * if kind == 7 { 4 } else { 1 }, true);
        }
        session.clocks[0].set_paused(false);
        session.clocks[0].set_time_scale(TimeScale::REAL_TIME);
        session.play(1200, true);
        session.assert_agreed();
    }
}
