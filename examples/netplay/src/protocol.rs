//! What the server and its clients say to each other.

use serde::{Deserialize, Serialize};
use tickwarp::sync::{Header, Packet};

use crate::game::{Shot, Stick, View};

/// The sender's own word for who it is will do on loopback. A real transport must make sure of it.
pub type ToServer = (usize, Packet<Stick, Shot>);

#[derive(Serialize, Deserialize)]
pub enum ToClient {
    Snapshot(Box<Snapshot>),
    GameOver,
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub header: Header,
    pub view: View,
}
