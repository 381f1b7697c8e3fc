//! Two GGRS peers over UDP on this machine, kept level by slew. `peer.rs` is the part to copy.

#[path = "../../common/exit.rs"]
mod exit;
mod game;
mod link;
mod peer;

use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use tickwarp::Tick;

use crate::game::Game;
use crate::link::Link;
use crate::peer::{CHECKED, Outcome, RATE, Role};

/// Runs two rollback peers at different frame rates, and compares their states.
#[derive(Parser)]
struct Args {
    /// The seed of the players' inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Make the second peer disappear at this tick
    #[arg(long, value_name = "TICK", value_parser = clap::value_parser!(u64).range(..=CHECKED.get()))]
    vanish_at: Option<u64>,
}

fn main() -> ExitCode {
    let args = Args::parse();
    exit::report(
        play(args.seed, args.vanish_at.map(Tick::new), Default::default()).and_then(report),
    )
}

fn play(seed: u64, vanish_at: Option<Tick>, games: [Game; 2]) -> Result<[(Role, Outcome); 2]> {
    let first = Role { player: 0, fps: 144, seed, late: Duration::ZERO, vanish_at: None };
    let second = Role { player: 1, fps: 50, late: Duration::from_millis(200), vanish_at, ..first };
    let (first_link, second_link) = (Link::on_free_port()?, Link::on_free_port()?);
    let (first_address, second_address) = (first_link.address, second_link.address);

    let [first_game, second_game] = games;
    let other = thread::spawn(move || peer::play(second, second_game, second_link, first_address));
    let first_outcome = peer::play(first, first_game, first_link, second_address);
    let second_outcome = other.join().expect("peer 1 does not panic");
    // Whichever peer fails first leaves the other alone, so both have something to say.
    if let (Err(one), Err(two)) = (&first_outcome, &second_outcome) {
        bail!("peer 0: {one}; peer 1: {two}");
    }
    match (first_outcome.context("peer 0")?, second_outcome.context("peer 1")?) {
        (Some(one), Some(two)) => Ok([(first, one), (second, two)]),
        _ => bail!("a peer disappeared before the end"),
    }
}

fn report(peers: [(Role, Outcome); 2]) -> Result<()> {
    let [one, two] = [&peers[0].1, &peers[1].1];
    let lead_secs =
        (two.origin - one.origin).as_secs_f64() - (one.origin - two.origin).as_secs_f64();
    let lead = lead_secs / RATE.tick_secs_f64();
    for ((role, outcome), lead) in peers.iter().zip([lead, -lead]) {
        let Outcome { rollbacks, digest, .. } = outcome;
        println!(
            "peer {} at {:>3} fps: rollbacks {rollbacks}, lead {lead:+.2} ticks, confirmed tick {CHECKED}, state {digest:016x}",
            role.player, role.fps
        );
    }
    ensure!(one.digest == two.digest, "the peers' states differ");
    Ok(())
}

/// These run on the real clock, as GGRS does, and so assert nothing about speed.
#[cfg(test)]
mod tests {
    use tickwarp::{GameClock, step_fn};

    use super::*;
    use crate::game::buttons;

    #[test]
    fn both_peers_roll_back_to_the_state_of_an_offline_game() {
        let (mut clock, mut offline) = (GameClock::new(RATE), Game::default());
        while clock.now().tick() < CHECKED {
            let pressed = [0, 1].map(|player| buttons(5, player, clock.now().tick()));
            clock.step(&mut step_fn(|step| offline.step(step, pressed)));
        }
        for (_, outcome) in play(5, None, Default::default()).unwrap() {
            assert!(outcome.rollbacks > 0);
            assert_eq!(outcome.digest, offline.digest());
        }
    }

    #[test]
    fn a_desync_is_detected() {
        let mut pushed = Game::default();
        GameClock::new(RATE).step(&mut step_fn(|step| pushed.step(step, [(1, false); 2])));
        let error = play(5, None, [Game::default(), pushed]).err().unwrap();
        assert!(format!("{error:#}").contains("states differ at tick"), "{error:#}");
    }

    #[test]
    fn a_peer_that_disappears_is_named() {
        let error = play(5, Some(Tick::new(30)), Default::default()).err().unwrap();
        assert!(format!("{error:#}").contains("the other peer disappeared"), "{error:#}");
    }
}
