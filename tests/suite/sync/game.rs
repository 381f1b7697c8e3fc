//! A server and a client that follow the manual, on mock time at 144 fps. A benchmark shares it.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::present::Era;
use tickwarp::sync::{InputLead, Moment, Playout, Reading};
use tickwarp::testing::MockLink;

pub const FRAME: Duration = Duration::from_nanos(6_944_444);
const SNAPSHOT_EVERY: Duration = Duration::from_millis(50);
const POLL_EVERY: Duration = Duration::from_millis(100);
/// The server's picture counts as moving if it moved in each of the frames from 40 to 150 ms ago.
const LATELY: [usize; 2] = [6, 22];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calls {
    Readings,
    /// `observe` and `set_time_scale`.
    BareTicks,
}

/// All of the client's inputs before `tick`, so that a lost packet costs only time.
#[derive(Clone, Copy, Debug)]
pub struct Packet {
    sent: Duration,
    joined: (Era, SimTime),
    tick: Tick,
}

#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub reading: Reading,
    moment: Moment,
    scale: TimeScale,
    /// `None` for a snapshot.
    answers: Option<Duration>,
}

impl Message {
    pub fn is_a_snapshot(&self) -> bool {
        self.answers.is_none()
    }
}

/// What has been seen since the last `take_tally`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Frames in which the picture stood while the server's moved.
    pub still: u32,
    /// Frames in which the client's own picture stood while the server's moved.
    pub own_still: u32,
    pub went_back: u32,
    /// The most that the picture was behind the server's, in wall time.
    pub oldest: Duration,
    pub late: u64,
    /// When the first and the last late input came.
    pub late_span: Option<(Duration, Duration)>,
    /// The most simulated seconds by which the client's tick passed the newest that it had heard of.
    pub furthest: f64,
}

struct Empty;

impl FixedStepper for Empty {
    fn step(&mut self, _: &mut Step) {}

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

pub struct Game {
    pub now: Duration,
    pub server: SimulationClock<ManualSource>,
    pub client: SimulationClock<ManualSource>,
    pub playout: Playout,
    pub lead: InputLead,
    pub up: MockLink<Packet>,
    pub down: MockLink<Message>,
    pub is_frozen: bool,
    pub is_hidden: bool,
    pub shown: Option<PresentationInstant>,
    calls: Calls,
    tally: Tally,
    /// The server's picture in each frame since its last jump.
    pictures: Vec<PresentationInstant>,
    next_snapshot: Duration,
    /// The client's session, and the first tick of it for which the server has no input.
    inputs: Option<((Era, SimTime), Tick)>,
    last_sent: Duration,
    /// The era and rate that made the client join, and the server's era and time then.
    joined: Option<((Era, TickRate), (Era, SimTime))>,
    snapshot: Option<Reading>,
    newest: Option<Reading>,
}

impl Game {
    /// The server has run for a second, and the client has heard nothing yet.
    pub fn new(rate: TickRate, calls: Calls, link: impl Fn(u64) -> MockLink) -> Self {
        let clock_from = |secs| {
            let source = ManualSource::new();
            source.advance(Duration::from_secs(secs));
            SimulationClock::new(source, rate)
        };
        let mut game = Self {
            now: Duration::ZERO,
            server: clock_from(1_800_000_000),
            client: clock_from(77),
            playout: Playout::new(rate),
            lead: InputLead::new(),
            up: link(1).carrying(),
            down: link(2).carrying(),
            is_frozen: false,
            is_hidden: true,
            shown: None,
            calls,
            tally: Tally::default(),
            pictures: Vec::new(),
            next_snapshot: Duration::ZERO,
            inputs: None,
            last_sent: Duration::ZERO,
            joined: None,
            snapshot: None,
            newest: None,
        };
        game.play(3.0);
        (game.down, game.is_hidden) = (link(2).carrying(), false);
        game
    }

    pub fn play(&mut self, secs: f64) {
        for _ in 0..(secs * 144.0).round() as u32 {
            self.frame(|message| message);
        }
    }

    /// One frame, with each message as `change` leaves it.
    pub fn frame(&mut self, change: impl FnMut(Message) -> Message) {
        self.now += FRAME;
        self.server.source().advance(FRAME);
        self.client.source().advance(FRAME);
        if !self.is_frozen {
            self.serve();
        }
        let picture = self.server.render_time();
        if self.pictures.last().is_some_and(|last| last.era() != picture.era()) {
            self.pictures.clear();
        }
        self.pictures.push(picture);
        if !self.is_hidden {
            self.listen(change);
            self.draw();
            self.run_the_client();
        }
    }

    pub fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.tally)
    }

    /// A new process, with a new source.
    pub fn restart_the_server(&mut self) {
        self.server = SimulationClock::new(ManualSource::new(), self.server.rate());
        self.pictures.clear();
    }

    fn message(&self, answers: Option<Duration>) -> Message {
        let (reading, moment) = (self.server.reading(), self.server.moment());
        Message { reading, moment, scale: self.server.time_scale(), answers }
    }

    fn serve(&mut self) {
        for Packet { sent, joined, tick } in self.up.receive(self.now).collect::<Vec<_>>() {
            self.down.send(self.now, self.message(Some(sent)));
            if (joined.0, joined.1.rate()) != (self.server.era(), self.server.rate()) {
                continue;
            }
            let had =
                self.inputs.filter(|had| had.0 == joined).map_or(joined.1.tick(), |had| had.1);
            let late = had.until(tick.min(self.server.tick())).get();
            self.inputs = Some((joined, had.max(tick)));
            if late > 0 {
                self.tally.late += late;
                self.tally.late_span.get_or_insert((self.now, self.now)).1 = self.now;
            }
        }
        self.server.advance(&mut Empty);
        if self.now >= self.next_snapshot {
            self.next_snapshot = (self.next_snapshot + SNAPSHOT_EVERY).max(self.now);
            self.down.send(self.now, self.message(None));
        }
    }

    fn listen(&mut self, change: impl FnMut(Message) -> Message) {
        let local = self.client.source().now();
        for Message { reading, moment, scale, answers } in self.down.receive(self.now).map(change) {
            let is_newer = |known: &Option<Reading>| {
                known.is_none_or(|known| {
                    known.era() != reading.era() || reading.time().secs_since(known.time()) >= 0.0
                })
            };
            if is_newer(&self.newest) {
                self.newest = Some(reading);
            }
            match (self.calls, answers) {
                (Calls::Readings, Some(sent)) => self.lead.observe_reading(sent, reading),
                (Calls::Readings, None) => {
                    self.playout.observe_reading(reading, local);
                    if self.playout.era() == Some(reading.era()) {
                        self.snapshot = Some(reading);
                    }
                }
                (Calls::BareTicks, Some(sent)) => self.lead.observe(sent, moment),
                (Calls::BareTicks, None) => {
                    let name = |reading: Reading| (reading.era(), reading.time().rate());
                    if self.snapshot.replace(reading).map(name) != Some(name(reading)) {
                        self.playout = Playout::new(reading.time().rate());
                    }
                    self.playout.set_time_scale(scale);
                    self.playout.observe(reading.tick(), local);
                    self.lead.set_time_scale(scale);
                    self.client.set_time_scale(scale);
                }
            }
        }
    }

    fn draw(&mut self) {
        let Some(at) = self.playout.render_time(self.client.source().now()) else { return };
        let Some(snapshot) = self.snapshot else { return };
        let era = if self.calls == Calls::Readings { at.era() } else { snapshot.era() };
        let name = (era, snapshot.time().rate());
        let before =
            self.shown.replace(at).filter(|_| self.joined.is_some_and(|old| old.0.0 == era));
        if self.joined.is_none_or(|old| old.0 != name) {
            self.joined = Some((name, (snapshot.era(), snapshot.time())));
            _ = self.client.set_rate(snapshot.time().rate());
            self.client.restore(snapshot.tick());
        }

        let moved = before.map(|before| at.secs_after(before));
        self.tally.still += u32::from(moved == Some(0.0) && self.has_moved_lately());
        self.tally.went_back += u32::from(moved.is_some_and(|secs| secs < -1e-8));
        if snapshot.era() == self.server.era() {
            self.tally.oldest = self.tally.oldest.max(self.age_of(at));
        }
    }

    fn run_the_client(&mut self) {
        let Some((_, joined)) = self.joined else { return };
        let before = self.client.render_time();
        self.lead.steer(&mut self.client);
        let ran = self.client.advance(&mut Empty).ran();
        let is_polling = self.calls == Calls::Readings;
        if ran > Ticks::ZERO || is_polling && self.now + FRAME > self.last_sent + POLL_EVERY {
            let (sent, tick) = (self.client.source().now(), self.client.tick());
            self.up.send(self.now, Packet { sent, joined, tick });
            self.last_sent = self.now;
        }

        let has_stood = self.client.render_time() == before && self.client.tick() > joined.1.tick();
        self.tally.own_still += u32::from(has_stood && self.has_moved_lately());
        if let Some(newest) = self.newest.filter(|newest| newest.era() == joined.0) {
            let past = self.client.time().secs_since(newest.time());
            self.tally.furthest = self.tally.furthest.max(past);
        }
    }

    fn has_moved_lately(&self) -> bool {
        let [to, from] = LATELY.map(|frames| self.pictures.len().checked_sub(frames));
        from.zip(to).is_some_and(|(from, to)| {
            self.pictures[from..to].windows(2).all(|pair| pair[1].secs_after(pair[0]) > 0.0)
        })
    }

    /// How long ago the server's picture was last no later than `at`.
    pub fn age_of(&self, at: PresentationInstant) -> Duration {
        let passed = self.pictures.partition_point(|picture| picture.secs_after(at) <= 1e-8);
        match self.pictures[passed.saturating_sub(1)..] {
            [from, to, ..] if passed > 0 => {
                let along = (at.secs_after(from) / to.secs_after(from)).clamp(0.0, 1.0);
                FRAME.mul_f64((self.pictures.len() - passed) as f64 - along)
            }
            _ => FRAME * (self.pictures.len() - passed) as u32,
        }
    }
}
