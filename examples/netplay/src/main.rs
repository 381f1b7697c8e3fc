//! A server and its clients over UDP on this machine. `server.rs` and `client.rs` are the parts
//! to copy.

mod client;
#[path = "../../common/exit.rs"]
mod exit;
mod game;
#[path = "../../common/link.rs"]
mod link;
mod server;
#[path = "../../common/table.rs"]
mod table;
mod viewing;
mod wire;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use tickwarp::prelude::*;
use tickwarp::testing::MockLink;

use crate::client::Role;
use crate::game::{PLAYERS, RATE};
use crate::link::RecordedLink;
use crate::server::{Outcome, Plan, Score};
use crate::viewing::{Looks, Viewing};
use crate::wire::{Link, Wire};

/// The seconds that are left out of the figures, while the clients learn their link.
const SETTLING: u64 = 3;
const ROLES: [Role; PLAYERS] = [
    Role { player: 0, fps: 144, is_usual: false },
    Role { player: 1, fps: 60, is_usual: false },
    Role { player: 2, fps: 144, is_usual: true },
];

/// Runs a server and two clients that follow it, beside a client with a fixed delay.
#[derive(Parser)]
struct Args {
    /// Delay the packets, each way, by a CSV file with `sent_ms` and `delay_ms` [default: a mock link]
    #[arg(long, value_name = "FILE")]
    link: Option<PathBuf>,
    /// How long to play
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = clap::value_parser!(u64).range(SETTLING + 1..=15))]
    seconds: u64,
    /// Have the server stop without a word
    #[arg(long)]
    vanish: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    exit::report(run(Args::parse()).await)
}

async fn run(args: Args) -> Result<()> {
    let link = args.link.as_deref().map_or_else(|| Ok(mock_link()), recorded_link)?;
    let (results, dropped) = play(link, args.seconds, args.vanish).await?;
    let rows = ROLES.iter().zip(results).map(|(role, (looks, score))| {
        let kind = if role.is_usual { "fixed 100 ms" } else { "tickwarp" };
        [
            format!("{kind}, {} fps", role.fps),
            format!("{:.0} ms", looks.age_ms),
            format!("{:.2}%", looks.rough_percent),
            format!("{} of {}", score.late, score.inputs),
            format!("{} of {}", score.hits, score.shots),
        ]
    });
    println!("{}", table::table(["Client", "Age", "Rough", "Late inputs", "Hits"], rows));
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

async fn play(link: Link, seconds: u64, vanishes: bool) -> Result<(Vec<(Looks, Score)>, Ticks)> {
    let (source, wire) = (InstantSource::new(), Wire::on_free_port(link.clone()).await?);
    let mut clients = Vec::new();
    for role in ROLES {
        let viewing = Viewing::new(source);
        let own_wire = Wire::on_free_port(link.clone()).await?;
        clients.push(tokio::spawn(client::play(role, own_wire, wire.address()?, viewing)));
    }
    let plan = Plan {
        counted_from: Tick::ZERO + RATE.ticks_in(Duration::from_secs(SETTLING)),
        length: Duration::from_secs(seconds),
        says_goodbye: !vanishes,
    };
    let Outcome { scores, dropped, log } = server::serve(wire, source, plan).await?;

    let mut results = Vec::new();
    for (client, score) in clients.into_iter().zip(scores) {
        results.push((client.await??.looks(&log, SETTLING as f64..seconds as f64), score));
        ensure!(score.inputs > 0, "no input got through the link in time to be counted");
    }
    Ok((results, dropped))
}

/// These run on the real clock, and so assert nothing about speed.
#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn compensated_shots_hit_and_the_others_miss() {
        let (results, dropped) = play(mock_link(), 6, false).await.unwrap();
        assert_eq!(dropped, Ticks::ZERO);
        for (role, (_, score)) in ROLES.iter().zip(results) {
            assert_eq!(2 * score.hits < score.shots, role.is_usual, "{score:?}");
        }
    }

    #[tokio::test]
    async fn a_server_that_disappears_is_named() {
        let error = play(mock_link(), 1, true).await.err().unwrap();
        assert!(error.to_string().contains("the server disappeared"), "{error}");
    }
}
