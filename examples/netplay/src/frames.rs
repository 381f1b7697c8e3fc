//! A client's loop: its socket, its frames, and a bot at its controls.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::time::{MissedTickBehavior, interval};

use crate::bot::Bot;
use crate::client::Player;
use crate::protocol::ToClient;
use crate::wire::Wire;

/// Longer than the outages of real links.
const PATIENCE: Duration = Duration::from_secs(12);

/// Returns the bot with what it has seen, and the bytes sent.
pub async fn play(mut bot: Bot, wire: Wire, server: SocketAddr) -> Result<(Bot, usize)> {
    let (mut player, mut frames) =
        (Player::new(bot.player), interval(Duration::from_secs(1) / bot.role.fps));
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        frames.tick().await;
        while let Some((message, _)) = wire.try_receive() {
            match message {
                ToClient::Snapshot(snapshot) => player.take(*snapshot),
                ToClient::GameOver => return Ok((bot, wire.bytes_sent())),
            }
        }
        ensure!(
            player.client.silence() < PATIENCE,
            "the server disappeared: nothing came for {PATIENCE:?}"
        );
        let drawn = player.frame();
        while let Some(packet) = player.client.poll_transmit() {
            wire.send(&(player.number, packet), server);
        }
        drawn.inspect(|drawn| bot.play(drawn, &mut player));
    }
}
