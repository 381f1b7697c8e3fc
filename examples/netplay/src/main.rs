//! A server and its clients over UDP on this machine, or a host and its guests in lockstep.
//! `server.rs`, `client.rs` and `lockstep/machines.rs` are the parts to copy.

mod arena;
mod bot;
mod client;
#[path = "../../common/exit.rs"]
mod exit;
mod frames;
mod game;
#[path = "../../common/link.rs"]
mod link;
mod lockstep;
mod protocol;
mod report;
mod server;
#[path = "../../common/table.rs"]
mod table;
mod viewing;
mod wire;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tickwarp::prelude::*;
use tickwarp::testing::MockLink;

use crate::bot::{Bot, Role};
use crate::game::PLAYERS;
use crate::link::RecordedLink;
use crate::report::Row;
use crate::server::{Outcome, Plan};
use crate::wire::{Link, Wire};

/// The seconds that are left out of the figures, while the clients learn their link.
const SETTLING: u64 = 3;
const NEW_MATCH: Duration = Duration::from_secs(3);
const CLIENTS: [Role; PLAYERS] = [
    Role { predicts: true, fps: 144, reconnects: false },
    Role { predicts: true, fps: 60, reconnects: true },
    Role { predicts: false, fps: 144, reconnects: false },
];

/// Runs a server and two clients that predict, beside one that draws itself from the snapshots.
#[derive(Parser)]
struct Args {
    /// Delay the packets, each way, by a CSV file with `sent_ms` and `delay_ms` [default: a mock link]
    #[arg(long, value_name = "FILE")]
    link: Option<PathBuf>,
    /// How long the first match lasts
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u64).range(SETTLING + 1..=15))]
    seconds: u64,
    /// Have the server stop without a word
    #[arg(long)]
    vanish: bool,
    /// Share a colony in lockstep, in place of a server and its clients
    #[arg(long, conflicts_with_all = ["vanish", "seconds"])]
    lockstep: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    exit::report(run(Args::parse()).await)
}

async fn run(args: Args) -> Result<()> {
    let link = args.link.as_deref().map_or_else(|| Ok(mock_link()), recorded_link)?;
    if args.lockstep {
        println!("{}", lockstep::play(link).await?);
        return Ok(());
    }
    let (rows, dropped) = play(link, args.seconds, args.vanish).await?;
    println!("{}", report::of_clients(&rows));
    println!("\nThe server dropped {} ticks.", dropped.get());
    Ok(())
}

fn mock_link() -> Link {
    let ms = Duration::from_millis;
    let link = MockLink::steady(ms(30), 1).jittery(ms(5)).bursty(ms(60)).lossy(0.01);
    Arc::new(move |sent| link.delay(sent))
}

/// A file that is shorter than the game repeats.
fn recorded_link(path: &Path) -> Result<Link> {
    let link = RecordedLink::read(path)?;
    let length = link.length().as_micros() as u64 + 1;
    Ok(Arc::new(move |sent| link.delay(Duration::from_micros(sent.as_micros() as u64 % length))))
}

async fn play(link: Link, seconds: u64, vanishes: bool) -> Result<(Vec<Row>, Ticks)> {
    let (source, wire) = (InstantSource::new(), Wire::on_free_port(link.clone()).await?);
    let (counted, mut clients) = (SETTLING as f64..seconds as f64, Vec::new());
    for (player, role) in CLIENTS.into_iter().enumerate() {
        let bot = Bot::new(player, role, source, counted.clone());
        clients.push(tokio::spawn(frames::play(
            bot,
            Wire::on_free_port(link.clone()).await?,
            wire.address()?,
        )));
    }
    let (counted_from, new_match_at) =
        (Duration::from_secs(SETTLING), Duration::from_secs(seconds));
    let end = new_match_at + NEW_MATCH;
    let plan = Plan { counted_from, new_match_at, end, says_goodbye: !vanishes };
    let Outcome { scores, dropped, log, sticks } = server::serve(wire, source, plan).await?;
    let scores = scores.context("the first match did not end")?;

    let mut rows = Vec::new();
    for (client, score) in clients.into_iter().zip(scores) {
        let (bot, bytes) = client.await??;
        ensure!(score.inputs > 0, "no input got through the link in time to be counted");
        rows.push(Row {
            name: format!(
                "{}, {} fps",
                if bot.role.predicts { "predicted" } else { "not predicted" },
                bot.role.fps
            ),
            holds_its_stick: sticks[bot.player] == bot.direction,
            looks: bot.viewing.looks(&log, counted.clone()),
            feel: bot.feel,
            score,
            bytes_a_second: bytes as f64 / end.as_secs_f64(),
        });
    }
    Ok((rows, dropped))
}

/// These run on the real clock, and so assert nothing about speed.
#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn compensated_shots_hit_and_knocks_are_corrected() {
        let (rows, dropped) = play(mock_link(), 7, false).await.unwrap();
        assert_eq!(dropped, Ticks::ZERO);
        for (Row { score, feel, holds_its_stick, .. }, role) in rows.iter().zip(CLIENTS) {
            assert_eq!(2 * score.hits > score.shots, role.predicts, "{score:?}");
            assert!(feel.corrections > 0 && !feel.skids.is_empty() && !feel.knocks.is_empty());
            assert!(*holds_its_stick && feel.joins >= 2 + u32::from(role.reconnects));
            assert_eq!(feel.heard_twice(), 0);
        }
    }

    #[tokio::test]
    async fn a_lockstep_game_ends_in_one_state_and_names_its_desync() {
        let report = lockstep::play(mock_link()).await.unwrap();
        assert!(report.contains("harvests"), "{report}");
    }

    #[tokio::test]
    async fn a_server_that_disappears_is_named() {
        let error = play(mock_link(), 1, true).await.err().unwrap();
        assert!(error.to_string().contains("the server disappeared"), "{error}");
    }
}
