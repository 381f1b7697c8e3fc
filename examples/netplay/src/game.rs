//! The rules, and what server and clients say to each other. Players run along a line.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;
use tickwarp::sync::{Moment, Reading};

pub const RATE: TickRate = TickRate::HZ_60;
pub const PLAYERS: usize = 3;
/// Metres a second.
pub const SPEED: f64 = 6.0;
/// A shot hits within this many metres of a player.
pub const RADIUS: f64 = 0.25;

/// Each player's place, in metres.
pub type Places = [f64; PLAYERS];

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ToServer {
    pub player: usize,
    pub sent: Duration,
    /// A client that has run no tick still sends, to join and to hear how the server's clock is doing.
    pub input: Option<(Tick, Buttons)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Buttons {
    pub runs_right: bool,
    pub shot: Option<Shot>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub aim: f64,
    /// The server's time that the shooter was looking at, if it asks for compensation.
    pub seen: Option<Moment>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ToClient {
    /// Only the client that does without readings needs the `speed`.
    Snapshot {
        reading: Reading,
        places: Places,
        speed: TimeScale,
    },
    Answer {
        sent: Duration,
        reading: Reading,
    },
    GameOver,
}

pub fn target_of(player: usize) -> usize {
    (player + 1) % PLAYERS
}
