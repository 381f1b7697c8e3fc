//! What the server and its clients say to each other.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;
use tickwarp::sync::{Inputs, Reading, Receipt};

use crate::game::{Action, Places};

/// It keeps a packet within what any network carries whole.
pub const MOST_INPUTS: usize = 32;

#[derive(Serialize, Deserialize)]
pub struct ToServer {
    pub player: usize,
    pub sent: Duration,
    pub inputs: Inputs<Action>,
}

#[derive(Serialize, Deserialize)]
pub enum ToClient {
    Snapshot(Snapshot),
    Answer { sent: Duration, reading: Reading },
    GameOver,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Snapshot {
    pub reading: Reading,
    pub receipt: Receipt,
    pub places: Places,
    /// The receiver's own.
    pub turns: u32,
    /// Only the client that does without readings needs it.
    pub speed: TimeScale,
}
