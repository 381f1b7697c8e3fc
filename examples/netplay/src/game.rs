//! The rules. Players run along a line by a stick, and shoot.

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
pub type Action = Control<Stick, Shot>;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stick;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub aim: f64,
    /// The server's time that the shooter was looking at, if it asks for compensation.
    pub seen: Option<Moment>,
}

/// One player. It is all that a client predicts.
#[derive(Clone, PartialEq)]
pub struct Runner {
    pub controls: Controls<Stick>,
    pub place: Interpolated<f64>,
    pub heading: Heading,
    /// One for each turn, with its number. A few are enough, and keep a clone cheap.
    pub skids: Cues<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub direction: i32,
    pub turns: u32,
}

/// All that a snapshot has.
#[derive(Clone, Serialize, Deserialize)]
pub struct View {
    pub places: Places,
    pub headings: [Heading; PLAYERS],
    /// The server's latest sounds: when it knocked a player aside.
    pub knocks: Vec<SimTime>,
}

impl Interpolate for View {
    fn interpolate(&self, to: &Self, alpha: f64) -> Self {
        Self {
            places: self.places.interpolate(&to.places, alpha),
            headings: self.headings,
            knocks: to.knocks.clone(),
        }
    }
}

impl Default for Runner {
    fn default() -> Self {
        let skids = Cues::with_limits(std::time::Duration::from_secs(4), 16);
        Self {
            controls: Controls::new(),
            place: Interpolated::new(0.0),
            heading: Heading::default(),
            skids,
        }
    }
}

impl InputHandler<Action> for Runner {
    fn handle(&mut self, input: Input<Action>, step: &mut Step) {
        self.controls.apply(step.now(), input.into_event());
    }
}

impl FixedStepper for Runner {
    fn step(&mut self, step: &mut Step) {
        let (now, direction) = (step.now(), self.controls.axis(&Stick).signum());
        if direction != self.heading.direction {
            self.heading = Heading { direction, turns: self.heading.turns + 1 };
            self.skids.raise(now, self.heading.turns);
        }
        self.place
            .set(now, self.place.get(now) + SPEED * f64::from(direction) * step.delta_secs_f64());
    }
}

pub fn target_of(player: usize) -> usize {
    (player + 1) % PLAYERS
}
