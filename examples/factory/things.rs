//! What a factory is made of. A line is a mine, a carrier, an assembler, a carrier and a chest, and
//! each thing deals with its neighbours by number.

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;

pub const LINE: u32 = 5;
/// The most that a machine holds, on either side.
pub const ROOM: u8 = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Thing {
    Gap,
    Machine(Machine),
    /// It is drawn by formula from its trip, so it sleeps all the way.
    Carrier(Interpolated<Trip>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Mine,
    Assembler,
    /// It ships its gears now and then. That is the slowest part, so the others back up.
    Chest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub kind: Kind,
    pub stock: u8,
    pub goods: u8,
    pub busy_until: Option<Tick>,
    pub jobs_done: u32,
}

/// A loaded carrier is on its way to the next thing, and an empty one to the thing before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trip {
    pub is_loaded: bool,
    pub left: SimTime,
    pub ticks: Ticks,
}

impl Thing {
    /// What belongs at that place in its line.
    pub fn new(id: u32, now: SimTime) -> Self {
        let machine = |kind| Machine { kind, stock: 0, goods: 0, busy_until: None, jobs_done: 0 };
        match id % LINE {
            0 => Self::Machine(machine(Kind::Mine)),
            2 => Self::Machine(machine(Kind::Assembler)),
            4 => Self::Machine(machine(Kind::Chest)),
            _ => {
                let trip = Trip { is_loaded: false, left: now, ticks: varied(60, id) };
                Self::Carrier(Interpolated::new(trip))
            }
        }
    }
}

impl Kind {
    /// What a job takes and gives, and about how many ticks it lasts.
    pub fn job(self) -> (u8, u8, u64) {
        match self {
            Self::Mine => (0, 1, 150),
            Self::Assembler => (2, 1, 400),
            Self::Chest => (ROOM, 0, 2400),
        }
    }
}

impl Trip {
    pub fn arrival(self) -> Tick {
        self.left.tick() + self.ticks
    }

    /// From 0 at the thing before, to 1 at the next.
    pub fn along(self, at: PresentationInstant) -> f64 {
        let secs = self.left.rate().duration_of(self.ticks).as_secs_f64();
        let done = (at.secs_since(self.left) / secs).clamp(0.0, 1.0);
        if self.is_loaded { done } else { 1.0 - done }
    }
}

/// From `ticks` to twice that, so that no two lines keep time.
pub fn varied(ticks: u64, id: u32) -> Ticks {
    Ticks::new(ticks + fastrand::Rng::with_seed(id.into()).u64(..ticks))
}
