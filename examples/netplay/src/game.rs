//! The rules. Players run along a line, turn, and shoot.

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;
use tickwarp::sync::Moment;

pub const RATE: TickRate = TickRate::HZ_60;
pub const PLAYERS: usize = 3;
/// Metres a second.
pub const SPEED: f64 = 6.0;
/// A shot hits within this many metres of a player.
pub const RADIUS: f64 = 0.25;

/// Each player's place, in metres.
pub type Places = [f64; PLAYERS];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Action {
    Turn,
    Shoot(Shot),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub aim: f64,
    /// The server's time that the shooter was looking at, if it asks for compensation.
    pub seen: Option<Moment>,
}

/// One player. It is all that a client predicts.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Runner {
    pub place: Interpolated<f64>,
    pub turns: u32,
    /// One for each turn, with its number. A few are enough, and keep a clone cheap.
    pub skids: Cues<u32>,
}

impl Default for Runner {
    fn default() -> Self {
        let skids = Cues::with_limits(std::time::Duration::from_secs(4), 16);
        Self { place: Interpolated::new(0.0), turns: 0, skids }
    }
}

/// Metres a second, after so many turns.
fn velocity(turns: u32) -> f64 {
    if turns.is_multiple_of(2) { SPEED } else { -SPEED }
}

impl InputHandler<Action> for Runner {
    fn handle(&mut self, input: Input<Action>, step: &mut Step) {
        if let Action::Turn = input.event() {
            self.turns += 1;
            self.skids.raise(step.now(), self.turns);
        }
    }
}

impl FixedStepper for Runner {
    fn step(&mut self, step: &mut Step) {
        let place = self.place.get(step.now()) + velocity(self.turns) * step.delta_secs_f64();
        self.place.set(step.now(), place);
    }
}

pub fn target_of(player: usize) -> usize {
    (player + 1) % PLAYERS
}
