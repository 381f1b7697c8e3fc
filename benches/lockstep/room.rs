//! A host and its guests on mock time. Each machine has its own frames, which its steps make longer.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use tickwarp::lockstep::{Guest, Host, Phase, PlayerId};
use tickwarp::prelude::*;
use tickwarp::testing::MockLink;

use super::village::{Machine, Order, Village};

pub const OWN: PlayerId = PlayerId(0);
pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 144);

/// When a packet that is sent at a time arrives: never, once or twice.
pub type Link = Rc<dyn Fn(Duration) -> Vec<Duration>>;

pub fn mock(link: MockLink) -> Link {
    Rc::new(move |sent| link.delay(sent).map(|delay| sent + delay).into_iter().collect())
}

/// One way between the host and a guest.
pub struct Wire {
    pub link: Link,
    pub is_cut: bool,
    pub bytes: usize,
    pub last: Vec<u8>,
    travelling: BTreeMap<(Duration, usize), Vec<u8>>,
}

impl Wire {
    fn new(link: Link) -> Self {
        Self { link, is_cut: false, bytes: 0, last: Vec::new(), travelling: BTreeMap::new() }
    }

    fn send(&mut self, now: Duration, packet: Vec<u8>) {
        assert!(packet.len() <= 1200);
        self.bytes += packet.len();
        // A link gives one fate to all that is sent at one time.
        let sent = now + Duration::from_nanos(self.bytes as u64 % 1000);
        for due in (self.link)(sent).into_iter().filter(|_| !self.is_cut) {
            self.travelling.insert((due, self.bytes), packet.clone());
        }
        self.last = packet;
    }

    fn receive(&mut self, now: Duration) -> Option<Vec<u8>> {
        Some(self.travelling.first_entry().filter(|first| first.key().0 <= now)?.remove())
    }
}

/// A machine's frames, and what they showed and played.
#[derive(Default)]
pub struct Screen {
    pub heard: Vec<(PlayerId, u32, Duration)>,
    pub frames: u32,
    pub still_frames: u32,
    pub cuts: u32,
    pub last: Option<PresentationInstant>,
    pub time: ManualSource,
    pub next_frame: Duration,
    reader: CueReader<(PlayerId, u32)>,
}

impl Screen {
    fn begin(&mut self, now: Duration) {
        self.time.advance(now - self.time.now());
    }

    fn show(&mut self, village: &Village, at: PresentationInstant) {
        let now = self.time.now();
        let sounds = self.reader.read(&village.sounds, at);
        self.heard.extend(sounds.map(|(player, house)| (player, house, now)));
        if let Some(last) = self.last.replace(at).filter(|_| !at.is_cut()) {
            self.still_frames += u32::from(at.as_secs_f64() == last.as_secs_f64());
        }
        (self.frames, self.cuts) = (self.frames + 1, self.cuts + u32::from(at.is_cut()));
    }

    fn end(&mut self) {
        self.next_frame = (self.next_frame + FRAME).max(self.time.now() + FRAME / 7);
    }
}

pub struct Visitor {
    pub guest: Guest<Village, Order, ManualSource>,
    pub screen: Screen,
    pub up: Wire,
    pub down: Wire,
    /// It runs no frame while this is false.
    pub is_running: bool,
}

pub struct Room {
    pub host: Host<Village, Order, ManualSource>,
    pub screen: Screen,
    pub visitors: BTreeMap<PlayerId, Visitor>,
    pub now: Duration,
    /// Those of the host's frames.
    pub errors: Vec<tickwarp::session::Error>,
    /// The real time that the host's calls have taken.
    pub host_work: Duration,
    machine: Machine,
}

impl Room {
    /// `machine` is the host's, and that of each guest unless it is changed.
    pub fn new(machine: Machine) -> Self {
        Self::with_session(machine, |session| session)
    }

    pub fn with_session(machine: Machine, change: impl FnOnce(Shared) -> Shared) -> Self {
        let (screen, time) = (Screen::default(), ManualSource::new());
        let village = Village::on(Machine { time: time.clone(), ..machine.clone() });
        let session = change(Session::new(village, time.clone(), TickRate::HZ_60));
        Self {
            host: Host::new(session, Some(OWN)),
            screen: Screen { time, ..screen },
            visitors: BTreeMap::new(),
            now: Duration::ZERO,
            errors: Vec::new(),
            host_work: Duration::ZERO,
            machine,
        }
    }

    pub fn invite(&mut self, player: PlayerId, up: Link, down: Link) {
        self.host.connect(player);
        let (guest, screen) = self.process(player, |_| {});
        let (up, down) = (Wire::new(up), Wire::new(down));
        self.visitors.insert(player, Visitor { guest, screen, up, down, is_running: true });
    }

    /// Gives a player a new process. The old one's packets are still on their way.
    pub fn restart(&mut self, player: PlayerId, change: impl FnOnce(&mut Machine)) {
        let (guest, screen) = self.process(player, change);
        let visitor = self.visitor(player);
        (visitor.guest, visitor.screen, visitor.is_running) = (guest, screen, true);
    }

    fn process(
        &self,
        player: PlayerId,
        change: impl FnOnce(&mut Machine),
    ) -> (Guest<Village, Order, ManualSource>, Screen) {
        let next_frame = self.now + FRAME.mul_f64((0.618 * f64::from(player.0)).fract());
        let screen = Screen { next_frame, ..Screen::default() };
        screen.time.advance(self.now);
        let mut machine = Machine { time: screen.time.clone(), ..self.machine.clone() };
        change(&mut machine);
        (Guest::new(Village::on(machine), screen.time.clone()), screen)
    }

    pub fn visitor(&mut self, player: PlayerId) -> &mut Visitor {
        self.visitors.get_mut(&player).expect("it was invited")
    }

    pub fn session(&mut self) -> &mut Shared {
        self.host.session_mut()
    }

    pub fn run(&mut self, length: Duration) {
        let end = self.now + length;
        loop {
            let guests = self.visitors.iter().map(|(id, it)| (it.screen.next_frame, Some(*id)));
            match guests.chain([(self.screen.next_frame, None)]).min().expect("there is a host") {
                (now, _) if now >= end => break,
                (now, None) => self.host_frame(now),
                (now, Some(player)) => self.visitor(player).frame(now),
            }
        }
        self.now = end;
    }

    /// Gives how long it took, or `None` after `limit`.
    pub fn run_until(
        &mut self,
        limit: Duration,
        is_done: impl Fn(&Self) -> bool,
    ) -> Option<Duration> {
        let start = self.now;
        while !is_done(self) {
            (self.now - start < limit).then_some(())?;
            self.run(FRAME);
        }
        Some(self.now - start)
    }

    pub fn all_play(&self) -> bool {
        self.visitors.values().all(|visitor| visitor.guest.status().phase == Phase::Playing)
    }

    fn host_frame(&mut self, now: Duration) {
        self.screen.begin(now);
        let mut arrived = Vec::new();
        for (player, visitor) in &mut self.visitors {
            arrived.extend(std::iter::from_fn(|| Some((*player, visitor.up.receive(now)?))));
        }
        let start = std::time::Instant::now();
        for (player, packet) in &arrived {
            self.errors.extend(self.host.receive(*player, packet).err());
        }
        self.errors.extend(self.host.advance().err());
        let packets: Vec<_> = std::iter::from_fn(|| self.host.poll_transmit()).collect();
        self.host_work += start.elapsed();

        for (player, packet) in packets {
            let now = self.screen.time.now();
            self.visitor(player).down.send(now, packet);
        }
        self.screen.show(self.host.session().world(), self.host.session().render_time());
        self.screen.end();
    }
}

pub type Shared = Session<Village, (), tickwarp::lockstep::Turn<Order>, ManualSource>;

impl Visitor {
    fn frame(&mut self, now: Duration) {
        self.screen.begin(now);
        while let Some(packet) = self.down.receive(now) {
            if self.is_running {
                self.guest.receive(&packet).expect("it is the host's");
            }
        }
        if self.is_running {
            if let Some(at) = self.guest.advance() {
                assert!(at.is_cut() || self.screen.last <= Some(at), "the picture went back");
                self.screen.show(self.guest.world(), at);
            }
            while let Some(packet) = self.guest.poll_transmit() {
                self.up.send(self.screen.time.now(), packet);
            }
        }
        self.screen.end();
    }
}
