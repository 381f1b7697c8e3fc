//! The arena's state that is in no entity.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::DVec2;
use hecs::Entity;
use serde::{Deserialize, Serialize};
use tickwarp::{
    GameTime, Input, InputHandler, Interval, Scheduler, SimTime, Step, TimerId, UniqueStamp,
};

/// What a player can do. Whole numbers, so that any file format keeps them exactly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Walk { east: i8, north: i8 },
    Gun(bool),
    Flame(bool),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Event {
    Wave,
    DropArtifact,
    DropSlowMotion,
    Expire(Entity),
    EndSlowMotion,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Controls {
    pub heading: DVec2,
    pub gun: bool,
    pub flame: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    pub waves: u64,
    pub shots: u64,
    pub kills: u64,
    pub bites: u64,
    pub overheats: u64,
    pub crates: u64,
    pub last_crate: Option<UniqueStamp>,
    pub artifacts: u64,
    pub expired: u64,
    pub slow_motions: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub player: Entity,
    pub controls: Controls,
    pub dice: Dice,
    pub time: GameTime,
    /// On dilated time, so that slow motion delays waves and expiries too.
    pub world_timers: Scheduler<Event>,
    /// On plain simulation time, since slow motion must not prolong itself.
    pub plain_timers: Scheduler<Event>,
    pub slow_motion_end: Option<TimerId>,
    pub tally: Tally,
    pub telemetry_due: Interval,
    /// The latest few tallies, stamped in simulation time.
    pub telemetry: VecDeque<(SimTime, Tally)>,
}

impl InputHandler<Command> for State {
    fn handle(&mut self, input: Input<Command>, _: &mut Step) {
        match input.into_event() {
            Command::Walk { east, north } => {
                self.controls.heading = DVec2::new(east.into(), north.into()).normalize_or_zero();
            }
            Command::Gun(held) => self.controls.gun = held,
            Command::Flame(held) => self.controls.flame = held,
        }
    }
}

/// A seeded generator that can be saved.
#[derive(Clone, Serialize, Deserialize)]
pub struct Dice(pub u64);

impl Dice {
    /// From 0 to below `sides`. Never a `usize`, whose draws differ on a 32-bit target.
    pub fn roll(&mut self, sides: u32) -> u32 {
        let mut rng = Rng::with_seed(self.0);
        let roll = rng.u32(0..sides);
        self.0 = rng.get_seed();
        roll
    }

    /// A point within `reach` metres of the centre on each axis.
    pub fn point(&mut self, reach: f64) -> DVec2 {
        let mut axis = || (f64::from(self.roll(2001)) / 1000.0 - 1.0) * reach;
        DVec2::new(axis(), axis())
    }
}
