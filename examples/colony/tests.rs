use clap::Parser;
use tickwarp::prelude::*;
use tickwarp::testing::DeterminismCheck;

use crate::colony::Colony;
use crate::{Args, RATE, new_clock, run};

impl FixedStepper for Colony {
    fn step(&mut self, step: &mut Step) {
        self.parts().step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.parts().coast(from, limit)
    }
}

fn state(flags: &str) -> anyhow::Result<u64> {
    run(&Args::try_parse_from(format!("colony --settlers 8 --days 2 {flags}").split_whitespace())?)
}

#[test]
fn the_colony_is_deterministic() {
    let save = |colony: &Colony| colony.save(new_clock(RATE).unwrap().save()).unwrap();
    DeterminismCheck::new(
        RATE,
        Ticks::new(16_000),
        || Colony::new(7, RATE),
        |colony, _| save(colony),
    )
    .round_trip(|colony| Colony::load(&save(colony), &mut new_clock(RATE).unwrap()).unwrap())
    .run()
    .unwrap();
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
        let (mut old_clock, mut old) = (new_clock(RATE).unwrap(), Colony::new(50, RATE));
        old_clock.run_ticks(Ticks::new(5001), &mut old.parts());
        let (clock, colony) = crate::reopen(&old_clock, &old, rate).unwrap();
        let pairs = old.secs_left(old_clock.time()).into_iter().zip(colony.secs_left(clock.time()));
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
