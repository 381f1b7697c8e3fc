//! The loop of a client of either kind: its socket, its frames, and a bot at its controls.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use tickwarp::prelude::*;
use tickwarp::sync::{Moment, Reading};
use tokio::time::{MissedTickBehavior, interval};

use crate::bot::Bot;
use crate::game::{Action, Places};
use crate::protocol::{Snapshot, ToClient, ToServer};
use crate::wire::Wire;

/// Longer than the outages of real links.
pub const PATIENCE: Duration = Duration::from_secs(12);
/// The longest time between two packets, less a frame.
const ASK_EVERY: Duration = Duration::from_millis(80);

pub trait Player {
    fn take_answer(&mut self, sent: Duration, reading: Reading);
    fn take_snapshot(&mut self, snapshot: Snapshot);
    fn press(&mut self, action: Action);
    /// `None` until it has joined.
    fn frame(&mut self) -> Option<Drawn>;
    fn packet(&self) -> ToServer;
}

/// What a frame showed and played.
pub struct Drawn {
    pub own: f64,
    /// How many of its own turns have begun to move it.
    pub turns: u32,
    pub others: Places,
    pub others_at: PresentationInstant,
    pub seen: Option<Moment>,
    pub skids: Vec<u32>,
    /// So far.
    pub corrections: u32,
    pub has_ticked: bool,
    pub is_at_real_time: bool,
}

/// Returns the bot with what it has seen, and the bytes sent.
pub async fn play(
    mut player: impl Player,
    mut bot: Bot,
    fps: u32,
    (wire, server): (Wire, SocketAddr),
) -> Result<(Bot, usize)> {
    let mut frames = interval(Duration::from_secs(1) / fps);
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let (time, mut last_heard, mut last_sent) =
        (InstantSource::new(), Duration::ZERO, Duration::ZERO);
    loop {
        tokio::select! {
            (message, _) = wire.receive() => {
                last_heard = time.now();
                match message {
                    ToClient::Snapshot(snapshot) => player.take_snapshot(snapshot),
                    ToClient::Answer { sent, reading } => player.take_answer(sent, reading),
                    ToClient::GameOver => return Ok((bot, wire.bytes_sent())),
                }
            }
            _ = frames.tick() => {
                let now = time.now();
                ensure!(now - last_heard < PATIENCE, "the server disappeared: nothing came for {PATIENCE:?}");
                let drawn = player.frame();
                if drawn.as_ref().is_some_and(|drawn| drawn.has_ticked) || now - last_sent >= ASK_EVERY {
                    wire.send(&player.packet(), server);
                    last_sent = now;
                }
                if let Some(action) = drawn.and_then(|drawn| bot.look_at(&drawn)) {
                    player.press(action);
                }
            }
        }
    }
}
