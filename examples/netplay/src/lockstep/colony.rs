//! The colony example's rules, for several players. They only have to take `Turn`s.

#[allow(dead_code, reason = "the colony example uses the rest")]
#[path = "../../../colony/rules/mod.rs"]
mod rules;

use std::cell::Cell;
use std::error::Error;
use std::rc::Rc;

use rules::farms::Farm;
use rules::{Colony, Saved, new_colony};
pub use rules::{Order, RATE};
use serde::{Deserialize, Serialize};
use tickwarp::hecs::WorldSave;
use tickwarp::lockstep::{PlayerId, Turn};
use tickwarp::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub enum Wish {
    Order(Order),
    /// A speed of 0 is a pause.
    Speed(TimeScale),
}

pub struct SharedColony {
    colony: Colony,
    pub players: Vec<PlayerId>,
    pub speed: TimeScale,
    /// Set this, and the next step goes wrong on this machine alone.
    pub glitch: Rc<Cell<bool>>,
}

impl SharedColony {
    pub fn new(settlers: u32) -> Self {
        let (players, glitch) = Default::default();
        Self { colony: new_colony(settlers), players, speed: TimeScale::REAL_TIME, glitch }
    }

    pub fn farms(&self) -> usize {
        self.colony.world().query::<&Farm>().iter().len()
    }

    /// What `diff` compares.
    pub fn state(&self) -> impl Serialize {
        let entities = WorldSave::<Saved>::capture_exact(self.colony.world());
        (entities.expect("every component is listed"), self.colony.resources())
    }
}

impl InputHandler<Control<(), Turn<Wish>>> for SharedColony {
    fn handle(&mut self, input: Input<Control<(), Turn<Wish>>>, step: &mut Step) {
        match input.into_event() {
            Control::Event(Turn::Players(players)) => self.players = players,
            Control::Event(Turn::Act(_, Wish::Speed(speed))) => self.speed = speed,
            Control::Event(Turn::Act(_, Wish::Order(order))) => {
                order.carry_out(self.colony.world_mut(), step.now());
            }
            _ => {}
        }
    }
}

impl FixedStepper for SharedColony {
    fn step(&mut self, step: &mut Step) {
        if self.glitch.take() {
            self.colony
                .world()
                .query::<&mut Farm>()
                .iter()
                .take(1)
                .for_each(|farm| farm.harvests += 7);
        }
        self.colony.step(step);
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.colony.coast_limit(from)
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.colony.coast(from, limit)
    }
}

impl Save for SharedColony {
    fn save(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.players, self.speed, self.colony.save()))
            .expect("it serializes")
    }

    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let (players, speed, colony) = postcard::from_bytes(bytes)?;
        Ok(Self { colony: self.colony.load(colony)?, players, speed, glitch: self.glitch.clone() })
    }
}
