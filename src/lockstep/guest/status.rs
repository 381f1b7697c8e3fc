use alloc::string::String;
use core::time::Duration;

use crate::lockstep::PlayerId;
use crate::sync::LinkStatus;
use crate::time::{SimTime, TimeScale};

/// How a [`Guest`](crate::lockstep::Guest) is doing, for its menus and overlays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GuestStatus {
    /// Whether it plays, or why not.
    pub phase: Phase,
    /// Who plays here. It is `None` for a watcher, and until the host has answered.
    pub player: Option<PlayerId>,
    /// How many of the host's saves it has loaded.
    pub joins: u32,
    /// How often its world was found to differ from the host's.
    pub desyncs: u32,
    /// The speed at which the host last ran. It is 0 in a pause, and while the host is in its past.
    pub speed: TimeScale,
    /// How long ago the host was last heard. The guest never gives up, so tell the player when this is long.
    pub silence: Duration,
    /// The jitter of the host's packets, and how long they wait here.
    pub link: LinkStatus,
}

/// Where a guest is on its way into a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// The host has not answered yet.
    Connecting,
    /// It waits for a save. If it has played before, it holds its picture.
    Joining {
        /// How much of the save has come, from 0 to 1.
        progress: f64,
    },
    /// It follows the host.
    Playing,
    /// The host has another version of the protocol. The guest has stopped asking.
    OtherProtocol,
    /// The host's save has over 64 MB. The guest tries again when the host loads another game.
    SaveTooLarge,
    /// The world refused the host's save, with this message. The guest tries again when the host loads
    /// another game.
    SaveRefused(String),
}

/// The two worlds of a desync, at one tick. Give them to [`testing::diff`](crate::testing::diff) to
/// name the fields that differ.
#[derive(Debug)]
#[non_exhaustive]
pub struct Desync<W> {
    /// The time of both. The cause lies a second or a few before.
    pub time: SimTime,
    /// What the guest had made of the game.
    pub own: W,
    /// The host's, from its save.
    pub host: W,
}
