use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

/// Names a player. You choose the numbers, and give a player the same one when they come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PlayerId(pub u32);

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// What the world of a shared game takes, as a [`Control::Event`](crate::input::Control::Event).
/// `A` is the game's own action.
///
/// Every machine gets the same turns in the same ticks, and so does a replay.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Turn<A> {
    /// Who is here now, in ascending order. It comes at the start, at each change, and after each
    /// load, restart or branch.
    Players(Vec<PlayerId>),
    /// An action of a player who is here. Any player can send any value, so check that it is legal.
    Act(PlayerId, A),
}
