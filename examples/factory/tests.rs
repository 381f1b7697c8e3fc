use clap::Parser;
use tickwarp::prelude::*;
use tickwarp::testing::{DeterminismCheck, Divergence};

use crate::factory::{Factory, Why};
use crate::player::Played;
use crate::things::Thing;
use crate::{Args, RATE, play};

const TICKS: u64 = 30_000;

fn things(flags: &str) -> anyhow::Result<Vec<Thing>> {
    let args = Args::try_parse_from(
        format!("factory --things 42 --ticks 9000 {flags}").split_whitespace(),
    )?;
    Ok(play(&args)?.0.things)
}

#[test]
fn how_it_is_run_changes_no_state() {
    for flags in [
        "--no-sleep",
        "--warp 1 --fps 13",
        "--warp 1e9",
        "--save-at 4321",
        "--save-at 0 --no-sleep",
    ] {
        assert_eq!(things(flags).unwrap(), things("").unwrap());
    }
}

#[test]
fn bad_flags_are_named() {
    for flags in ["--warp 0", "--warp nan", "--save-at 9001"] {
        assert!(things(flags).unwrap_err().to_string().starts_with(&flags[..6]));
    }
}

fn world(missed: Option<Why>, never_sleeps: bool) -> Played {
    Played(Factory { missed, ..Factory::new(20, GameClock::new(RATE).now(), never_sleeps) })
}

fn check(missed: Option<Why>) -> Result<(), Divergence> {
    let new_world = || world(missed, false);
    DeterminismCheck::new(RATE, Ticks::new(TICKS), new_world, |world, _| world.0.things.clone())
        .harmless("waking everything", |world| world.0.sleepers.wake_all())
        .round_trip(|world| {
            Played(postcard::from_bytes(&postcard::to_stdvec(&world.0).unwrap()).unwrap())
        })
        .run()
}

/// The first tick at which a factory with the bug differs from one that never sleeps.
fn first_difference(missed: Why) -> Option<Tick> {
    let (mut clock, mut worlds) =
        (GameClock::new(RATE), [world(Some(missed), false), world(None, true)]);
    (0..TICKS).find_map(|_| {
        clock.step(&mut worlds);
        (worlds[0].0.things != worlds[1].0.things).then(|| clock.now().tick())
    })
}

#[test]
fn the_factory_misses_no_wake() {
    check(None).unwrap();
}

#[test]
fn a_missed_wake_is_found_at_its_tick() {
    for missed in [
        Why::JobStarted,
        Why::StillBusy,
        Why::GoodsToFetch,
        Why::RoomForStock,
        Why::LeftLoaded,
        Why::LeftEmpty,
        Why::StillTravelling,
        Why::RoomForGoods,
        Why::StockCame,
        Why::Placed,
        Why::SomewhereToUnload,
        Why::EmptiedByHand,
    ] {
        // Its neighbours' wakes are enough to bring out a thing that does not ask again.
        let found = check(Some(missed)).unwrap_err();
        assert_eq!(
            (found.scenario(), Some(found.tick())),
            ("waking everything", first_difference(missed))
        );
    }
}
