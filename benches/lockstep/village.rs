//! A small shared game, whose machines can be slow or wrong.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarp::lockstep::{PlayerId, Turn};
use tickwarp::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Build(u32),
    Pause(bool),
    Say(Vec<u8>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Village {
    pub players: Vec<PlayerId>,
    /// Each player's houses, in order.
    pub houses: BTreeMap<PlayerId, Vec<u32>>,
    pub wants_a_pause: bool,
    pub words: u64,
    pub rent: u64,
    /// Depends on the tick and the order of every turn.
    pub history: u64,
    #[serde(skip)]
    pub sounds: Cues<(PlayerId, u32)>,
    #[serde(skip)]
    pub machine: Machine,
}

/// What is never saved.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub time: ManualSource,
    pub step_cost: Duration,
    pub load_cost: Duration,
    pub digest_cost: Duration,
    pub unready: std::ops::Range<u64>,
    pub coasts: bool,
    /// Bytes that each save has besides the state.
    pub ballast: usize,
    /// The steps that leave these ticks get the rent wrong.
    pub glitch: std::ops::Range<u64>,
    pub refuses_saves: bool,
}

impl Village {
    pub fn on(machine: Machine) -> Self {
        Self { machine, ..Self::default() }
    }

    fn rent_a_tick(&self) -> u64 {
        self.houses.values().map(|houses| houses.len() as u64).sum()
    }

    fn note(&mut self, step: &mut Step, number: u64) {
        let mut bytes = [0; 64];
        let event = postcard::to_slice(&(step.unique_now(), number), &mut bytes).unwrap();
        self.history = xxhash_rust::xxh3::xxh3_64_with_seed(event, self.history);
    }
}

impl InputHandler<Control<(), Turn<Order>>> for Village {
    fn handle(&mut self, input: Input<Control<(), Turn<Order>>>, step: &mut Step) {
        match input.into_event() {
            Control::Event(Turn::Players(players)) => {
                self.note(step, players.len() as u64);
                self.players = players;
            }
            Control::Event(Turn::Act(player, order)) => {
                self.note(step, player.0.into());
                match order {
                    Order::Build(house) => {
                        self.houses.entry(player).or_default().push(house);
                        self.sounds.raise(step.now(), (player, house));
                    }
                    Order::Pause(wanted) => self.wants_a_pause = wanted,
                    Order::Say(words) => self.words += words.len() as u64,
                }
            }
            _ => {}
        }
    }
}

impl FixedStepper for Village {
    fn step(&mut self, step: &mut Step) {
        self.machine.time.advance(self.machine.step_cost);
        let error = u64::from(self.machine.glitch.contains(&step.tick().get()));
        self.rent = self.rent.wrapping_add(self.rent_a_tick() + error);
    }

    fn is_ready(&self, tick: Tick) -> bool {
        !self.machine.unready.contains(&tick.get())
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        let ticks = if self.machine.coasts { limit } else { Ticks::ZERO };
        self.rent = self.rent.wrapping_add(self.rent_a_tick().wrapping_mul(ticks.get()));
        ticks
    }
}

impl Save for Village {
    fn save(&self) -> Vec<u8> {
        [postcard::to_stdvec(self).unwrap(), vec![7; self.machine.ballast]].concat()
    }

    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        self.machine.time.advance(self.machine.load_cost);
        if self.machine.refuses_saves {
            return Err("a mod is missing".into());
        }
        Ok(Self { machine: self.machine.clone(), ..postcard::from_bytes(bytes)? })
    }

    fn digest(&self) -> u64 {
        self.machine.time.advance(self.machine.digest_cost);
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(self).unwrap())
    }
}
