//! A `Client` and its `Seat`, on mock time.

mod cases;
#[path = "../../../../benches/client/hero.rs"]
mod hero;
mod model;
mod untrusted;

use std::time::Duration;

use hero::{Event, Hero, State};
use tickwarp::prelude::*;
use tickwarp::sync::{Client, ClientFrame, Header, Packet, Seat};
use tickwarp::testing::MockLink;

use crate::common::*;

const FRAME: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Server {
    seat: Seat<char, u32>,
    hero: Hero,
    shots: Vec<u32>,
}

impl FixedStepper for Server {
    fn step(&mut self, step: &mut Step) {
        while let Some(input) = self.seat.pop_due(step.tick()) {
            if let Control::Event(shot) = input.event() {
                self.shots.push(*shot);
            }
            self.hero.handle(input, step);
        }
        self.hero.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let to_an_input = self.seat.next_due().map_or(limit, |due| from.tick().until(due));
        self.hero.coast(from, limit.min(to_an_input))
    }
}

/// The view is the server's time in seconds.
struct Game {
    now: Duration,
    clock: Clock,
    server: Server,
    up: MockLink<Packet<char, u32>>,
    down: MockLink<(Header, State)>,
    time: ManualSource,
    client: Client<Hero, f64, char, u32, ManualSource>,
    reader: CueReader<u32>,
    is_hidden: bool,
    frame: Option<ClientFrame<Hero, f64>>,
    /// The shots that the client has accepted, and those that it has played.
    fired: Vec<u32>,
    heard: Vec<u32>,
    next_shot: u32,
    joins: u32,
    corrections: u32,
}

impl Game {
    fn on(link: impl Fn(u64) -> MockLink) -> Self {
        let time = ManualSource::new();
        let client = Client::new(Hero::default(), time.clone());
        Self {
            now: Duration::ZERO,
            clock: clock(60),
            server: Server::default(),
            up: link(1).carrying(),
            down: link(2).carrying(),
            time,
            reader: client.cue_reader(),
            client,
            is_hidden: false,
            frame: None,
            fired: Vec::new(),
            heard: Vec::new(),
            next_shot: 0,
            joins: 0,
            corrections: 0,
        }
    }

    /// It has joined, and learnt a link of so many milliseconds each way.
    fn settled(one_way: u64) -> Self {
        let mut game = Self::on(|seed| MockLink::steady(ms(one_way), seed));
        game.play(2000 + 6 * one_way);
        game.corrections = 0;
        game
    }

    fn restart_the_client(&mut self) {
        self.time = ManualSource::new();
        self.client = Client::new(Hero::default(), self.time.clone());
    }

    fn restart_the_server(&mut self) {
        (self.clock, self.server.seat, self.server.hero) =
            (clock(60), Seat::new(), Hero::default());
    }

    fn new_match(&mut self, tick: u64) {
        self.clock.restore(Tick::new(tick));
        self.server.hero = Hero::default();
    }

    fn outage(&mut self, up: bool, down: bool, millis: u64) {
        let span = |is_out| self.now..self.now + ms(if is_out { millis } else { 0 });
        (self.up, self.down) =
            (self.up.clone().outage(span(up)), self.down.clone().outage(span(down)));
    }

    fn input(&mut self, control: Event) {
        self.client.input(control).unwrap();
    }

    fn shoot(&mut self) {
        self.next_shot += 1;
        if self.client.input(Control::Event(self.next_shot)).is_ok() {
            self.fired.push(self.next_shot);
        }
    }

    fn play(&mut self, millis: u64) {
        (0..millis / 10).for_each(|_| self.run_a_frame());
    }

    fn run_a_frame(&mut self) {
        self.serve();
        if self.is_hidden {
            return;
        }
        for (header, state) in self.down.receive(self.now) {
            self.client.receive(header, header.time().as_secs_f64(), |hero| hero.state = state);
        }
        let last = std::mem::replace(&mut self.frame, self.client.advance());
        if let Some(frame) = &self.frame {
            assert_eq!(frame.own_at.is_cut(), frame.view_at.is_cut());
            if let Some(last) = last.filter(|_| !frame.own_at.is_cut()) {
                assert!(frame.own_at.secs_after(last.own_at) >= 0.0);
                assert!(frame.view_at.secs_after(last.view_at) >= 0.0);
            }
            self.joins += u32::from(frame.own_at.is_cut());
            self.corrections += u32::from(frame.before.is_some());
            self.heard.extend(self.reader.read(&self.client.world().sounds, frame.own_at));
        }
        while let Some(packet) = self.client.poll_transmit() {
            self.up.send(self.now, packet);
        }
    }

    fn serve(&mut self) {
        self.now += FRAME;
        [&self.time, self.clock.source()].iter().for_each(|source| source.advance(FRAME));
        for packet in self.up.receive(self.now) {
            self.server.seat.receive(packet, &self.clock);
        }
        self.clock.advance(&mut self.server);
        if self.now.as_millis().is_multiple_of(50) {
            self.down
                .send(self.now, (self.server.seat.header(&self.clock), self.server.hero.state));
        }
    }

    /// Fires 25 shots, and sees that the server takes those and no others.
    #[track_caller]
    fn assert_shots_arrive(&mut self) {
        (self.fired, self.server.shots) = Default::default();
        for _ in 0..25 {
            self.shoot();
            self.play(30);
        }
        self.play(4000);
        assert_eq!((self.fired.len(), &self.server.shots), (25, &self.fired));
    }

    /// How far the client's own picture is ahead of the server's, and its view behind, in seconds.
    fn offsets(&self) -> (f64, f64) {
        let (frame, server) = (self.frame.as_ref().unwrap(), self.clock.render_time());
        (frame.own_at.secs_after(server), server.secs_after(frame.view_at))
    }
}
