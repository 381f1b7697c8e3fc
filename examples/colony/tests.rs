use clap::Parser;
use tickwarp::prelude::*;
use tickwarp::session::check_determinism;

use crate::player::Player;
use crate::reopen::{reopen, secs_left};
use crate::rules::{RATE, new_colony};
use crate::{Args, run};

fn state(flags: &str) -> anyhow::Result<u64> {
    run(&Args::try_parse_from(format!("colony --settlers 8 --days 2 {flags}").split_whitespace())?)
}

#[test]
fn the_colony_is_deterministic() {
    let mut player = Player::new(7, 60, TimeScale::MAX);
    player.farm().unwrap();
    player.play_until(Tick::new(16_000)).unwrap();
    check_determinism(&new_colony(0), &player.session.save_replay()).unwrap();
}

#[test]
fn how_time_is_delivered_changes_no_state() {
    for flags in
        ["--fps 13 --warp 1", "--warp 1e9", "--offline 0.02", "--offline 8", "--reopen-at-hz 60"]
    {
        assert_eq!(state(flags).unwrap(), state("").unwrap());
    }
}

#[test]
fn a_reopened_colony_keeps_its_timers_seconds() {
    for rate in [TickRate::hz(7), TickRate::hz(30), TickRate::hz(144), TickRate::ratio(60000, 1001)]
    {
        let (mut old_clock, mut old) =
            (SimulationClock::new(ManualSource::new(), RATE), new_colony(50));
        old_clock.run_ticks(Ticks::new(5001), &mut old);
        let (clock, colony) = reopen(&old, old_clock.time(), rate).unwrap();
        let pairs =
            secs_left(&old, old_clock.time()).into_iter().zip(secs_left(&colony, clock.time()));
        assert!(pairs.clone().any(|(before, _)| before > 10.0));
        assert!(
            pairs.into_iter().all(|(before, after)| (before - after).abs() < rate.tick_secs_f64())
        );
        let flag = format!("--reopen-at-hz {}", rate.to_string().replace(' ', ""));
        assert_eq!(state(&flag).unwrap(), state(&format!("{flag} --warp 77")).unwrap());
    }
}

#[test]
fn a_bad_flag_names_its_fault() {
    let cases = [
        ("--warp 0", "below 0.1"),
        ("--warp nan", "NaN"),
        ("--offline -1", "from 0 to"),
        ("--reopen-at-hz 0", "zero ticks"),
    ];
    for (flags, fault) in cases {
        let message = format!("{:#}", state(flags).unwrap_err());
        assert!(message.contains(fault), "{message}");
    }
}
