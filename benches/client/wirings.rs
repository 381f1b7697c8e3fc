//! Two ways to join a server and its client: with `Client` and `Seat`, and from the parts.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::sync::*;

use crate::hero::{Event, Hero, State};

type Clock = SimulationClock<ManualSource>;

/// Both ends, without the network between them.
pub trait Wiring {
    type Up;
    type Down;

    fn new(client_time: ManualSource) -> Self;
    fn server_takes(&mut self, packet: Self::Up, clock: &Clock) -> Option<Self::Down>;
    fn pop_due(&mut self, now: Tick) -> Option<Input<Event>>;
    fn snapshot(&mut self, clock: &Clock, state: State) -> Self::Down;
    fn late(&self) -> u64;

    fn client_takes(&mut self, message: Self::Down);
    fn shoot(&mut self, shot: u32);
    /// The world, its instant, and the instant of the view.
    fn frame(&mut self) -> Option<(&Hero, PresentationInstant, PresentationInstant)>;
    fn packet(&mut self) -> Option<Self::Up>;
}

pub struct Composed(Client<Hero, f64, char, u32, ManualSource>, Seat<char, u32>);

impl Wiring for Composed {
    type Up = Packet<char, u32>;
    type Down = (Header, State);

    fn new(time: ManualSource) -> Self {
        Self(Client::new(Hero::default(), time), Seat::new())
    }

    fn server_takes(&mut self, packet: Self::Up, clock: &Clock) -> Option<Self::Down> {
        self.1.receive(packet, clock);
        None
    }

    fn pop_due(&mut self, now: Tick) -> Option<Input<Event>> {
        self.1.pop_due(now)
    }

    fn snapshot(&mut self, clock: &Clock, state: State) -> Self::Down {
        (self.1.header(clock), state)
    }

    fn late(&self) -> u64 {
        self.1.late()
    }

    fn client_takes(&mut self, (header, state): Self::Down) {
        self.0.receive(header, 0.0, |hero| hero.state = state);
    }

    fn shoot(&mut self, shot: u32) {
        self.0.input(Control::Event(shot)).expect("it has joined");
    }

    fn frame(&mut self) -> Option<(&Hero, PresentationInstant, PresentationInstant)> {
        let frame = self.0.advance()?;
        Some((self.0.world(), frame.own_at, frame.view_at))
    }

    fn packet(&mut self) -> Option<Self::Up> {
        self.0.poll_transmit()
    }
}

/// Its server answers every packet, and never jumps.
pub struct ByHand {
    inbox: Inbox<Event>,
    clock: Clock,
    playout: Playout,
    lead: InputLead,
    queue: ControlQueue<char, u32>,
    me: Prediction<Hero, Event>,
    next_packet: Duration,
}

pub enum Message {
    Answer(Duration, Reading),
    Snapshot(Reading, Receipt, State),
}

impl Wiring for ByHand {
    type Up = (Duration, Inputs<Event>);
    type Down = Message;

    fn new(time: ManualSource) -> Self {
        let clock = SimulationClock::new(time, TickRate::HZ_60);
        Self {
            inbox: Inbox::new(),
            playout: Playout::new(clock.rate()),
            lead: InputLead::new(),
            queue: ControlQueue::new(),
            me: Prediction::new(Hero::default(), clock.time(), Ticks::new(120)),
            next_packet: Duration::ZERO,
            clock,
        }
    }

    fn server_takes(&mut self, (sent, inputs): Self::Up, clock: &Clock) -> Option<Message> {
        self.inbox.receive(inputs);
        Some(Message::Answer(sent, clock.reading()))
    }

    fn pop_due(&mut self, now: Tick) -> Option<Input<Event>> {
        self.inbox.pop_due(now)
    }

    fn snapshot(&mut self, clock: &Clock, state: State) -> Message {
        Message::Snapshot(clock.reading(), self.inbox.receipt(clock.tick()), state)
    }

    fn late(&self) -> u64 {
        self.inbox.late()
    }

    fn client_takes(&mut self, message: Message) {
        match message {
            Message::Answer(sent, reading) => self.lead.observe_reading(sent, reading),
            Message::Snapshot(reading, receipt, state) => {
                if self.playout.newest().is_none() {
                    self.clock.restore(reading.tick());
                    self.me.restart(Hero::default(), reading.time());
                }
                self.playout.observe_reading(reading, self.clock.source().now());
                self.me.correct(receipt, |hero| hero.state = state);
            }
        }
    }

    fn shoot(&mut self, shot: u32) {
        self.queue.push(Control::Event(shot)).expect("there is room");
    }

    fn frame(&mut self) -> Option<(&Hero, PresentationInstant, PresentationInstant)> {
        let view_at = self.playout.render_time(self.clock.source().now())?;
        self.lead.steer(&mut self.clock);
        if self.clock.advance(&mut self.queue.feed(&self.clock, &mut self.me)).ran() > Ticks::ZERO {
            self.next_packet = Duration::ZERO;
        }
        Some((self.me.world(), self.clock.render_time(), view_at))
    }

    fn packet(&mut self) -> Option<Self::Up> {
        let now = self.clock.source().now();
        (now >= self.next_packet).then(|| {
            self.next_packet = now + Duration::from_millis(80);
            (now, self.me.unconfirmed().oldest(32))
        })
    }
}
