//! A world that coasts, halts, takes stamps in its handler, and puts work off to its step.

use std::error::Error;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;

use crate::common::*;

pub type Game = Session<Town, char, Order, ManualSource>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Build(u64),
    /// Halts so many ticks later.
    Alarm(u64),
    Chat(String),
    Crash,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct House {
    pub id: u64,
    pub stamp: UniqueStamp,
    pub life: Lifetime,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Town {
    pub controls: Controls<char>,
    pub houses: Vec<House>,
    /// Houses that the next step is to number, and the last stamp that it took for that.
    pub unnumbered: u64,
    pub last_number: Option<UniqueStamp>,
    pub alarms: Vec<Tick>,
    pub shots: u64,
    pub turned: i64,
    pub rent: u64,
    /// The seconds of its state, as a formula would give them.
    pub seconds: Interpolated<f64>,
    pub sounds: Cues<u64>,
    pub is_doomed: bool,
    #[serde(skip)]
    pub rules: Rules,
}

/// What is never saved.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub never_coasts: bool,
    /// Each step moves this source on by so much.
    pub cost: Option<(ManualSource, Duration)>,
    /// In these ticks the rent is wrong, and after them it is right again.
    pub bug: std::ops::Range<u64>,
    pub padding: usize,
}

impl InputHandler<Control<char, Order>> for Town {
    fn handle(&mut self, input: Input<Control<char, Order>>, step: &mut Step) {
        match self.controls.apply(step.now(), input.into_event()) {
            Some(Order::Build(id)) => {
                self.houses.push(House {
                    id,
                    stamp: step.unique_now(),
                    life: Lifetime::new(step.now()),
                });
                self.unnumbered += 1;
                self.sounds.raise(step.now(), id);
            }
            Some(Order::Alarm(ticks)) => self.alarms.push(step.tick() + Ticks::new(ticks)),
            Some(Order::Crash) => self.is_doomed = true,
            Some(Order::Chat(_)) | None => {}
        }
    }
}

impl FixedStepper for Town {
    fn step(&mut self, step: &mut Step) {
        let (now, tick) = (step.now(), step.tick());
        assert!(!self.is_doomed, "boom");
        self.rules.cost.iter().for_each(|(source, cost)| source.advance(*cost));
        for _ in 0..std::mem::take(&mut self.unnumbered) {
            self.last_number = Some(step.unique_now());
        }
        if self.alarms.contains(&tick) {
            self.alarms.retain(|due| *due != tick);
            step.halt();
        }
        self.shots += u64::from(self.controls.was_pressed(now, &'f'));
        self.turned += i64::from(self.controls.motion(now)[0]);
        self.rent += self.houses.len() as u64;
        let std::ops::Range { start, end } = self.rules.bug;
        self.rent = self.rent + u64::from(start < end && tick.get() == start)
            - u64::from(start < end && tick.get() == end);
        self.seconds.set(now, (now + Ticks::ONE).as_secs_f64());
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let alarm = self.alarms.iter().copied().min().unwrap_or(Tick::MAX);
        if self.rules.never_coasts { Ticks::ZERO } else { from.tick().until(alarm) }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let ticks = limit.min(self.coast_limit(from));
        if ticks > Ticks::ZERO {
            assert_eq!(self.unnumbered, 0, "a tick that took input was coasted");
            self.rent += self.houses.len() as u64 * ticks.get();
            self.seconds.teleport((from + ticks).as_secs_f64());
        }
        ticks
    }
}

impl Save for Town {
    fn save(&self) -> Vec<u8> {
        [postcard::to_stdvec(self).unwrap(), vec![0; self.rules.padding]].concat()
    }

    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self { rules: self.rules.clone(), ..postcard::from_bytes(bytes)? })
    }
}

/// A session, and one who watches and listens to it.
pub struct Player {
    pub game: Game,
    pub time: ManualSource,
    reader: CueReader<u64>,
    pub heard: Vec<u64>,
}

impl Player {
    pub fn new() -> Self {
        Self::with(|_| Rules::default())
    }

    pub fn with(rules: impl FnOnce(ManualSource) -> Rules) -> Self {
        let time = ManualSource::new();
        let town = Town { rules: rules(time.clone()), ..Town::default() };
        Self {
            game: Session::new(town, time.clone(), hz(60)),
            time,
            reader: CueReader::new(),
            heard: Vec::new(),
        }
    }

    /// A town whose steps take `micros` each, and which never coasts.
    pub fn slow(micros: u64) -> Self {
        Self::with(|time| Rules {
            never_coasts: true,
            cost: Some((time, ns(1000 * micros))),
            ..Rules::default()
        })
    }

    pub fn try_frame(&mut self, delta: Duration) -> Result<FrameReport, tickwarp::session::Error> {
        self.time.advance(delta);
        let report = self.game.advance();
        self.listen();
        report
    }

    pub fn frame(&mut self) -> FrameReport {
        self.try_frame(ms(10)).unwrap()
    }

    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| _ = self.frame());
    }

    pub fn listen(&mut self) {
        self.heard.extend(self.reader.read(&self.game.world().sounds, self.game.render_time()));
    }

    /// Warps there, and then goes on with the standing choice.
    pub fn play_to(&mut self, tick: u64) {
        self.game.warp_to(Tick::new(tick), scale(1000.0));
        while !self.frame().arrived {}
    }

    pub fn seek(&mut self, tick: u64) {
        self.game.seek(Tick::new(tick));
        while !self.frame().arrived {}
    }

    pub fn send(&mut self, controls: impl IntoIterator<Item = Control<char, Order>>) {
        controls.into_iter().for_each(|control| self.game.input(control).unwrap());
    }

    pub fn build(&mut self, id: u64) {
        self.send([Control::Event(Order::Build(id))]);
    }

    pub fn tick(&self) -> u64 {
        self.game.time().tick().get()
    }

    pub fn seen(&self) -> Vec<u64> {
        let visible = self
            .game
            .world()
            .houses
            .iter()
            .filter(|house| house.life.is_visible(self.game.render_time()));
        visible.map(|house| house.id).collect()
    }
}
