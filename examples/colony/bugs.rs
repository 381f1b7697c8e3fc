//! Bugs planted in the colony's coast, to learn which kinds the determinism check finds.

use tickwarp::prelude::*;
use tickwarp::testing::{Divergence, check_determinism};

use crate::rules::economy::Economy;
use crate::rules::settlers::{Mind, Minds, Movement};
use crate::rules::{Colony, RATE, new_colony};

type Coast = fn(&mut Colony, SimTime, Ticks) -> Ticks;

struct Planted {
    colony: Colony,
    coast: Coast,
    promise: Ticks,
}

impl FixedStepper for Planted {
    fn step(&mut self, step: &mut Step) {
        self.colony.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        (self.coast)(&mut self.colony, from, limit)
    }

    fn coast_limit(&self, _: SimTime) -> Ticks {
        self.promise
    }
}

fn check(coast: Coast, promise: Ticks) -> Result<(), Divergence> {
    let new = || Planted { colony: new_colony(3), coast, promise };
    check_determinism(RATE, Ticks::new(16_000), new, |world, _| world.colony.digest())
}

fn past_a_slower_system(colony: &mut Colony, from: SimTime, limit: Ticks) -> Ticks {
    (Minds(colony.world()), Movement(colony.world())).coast(from, limit)
}

fn without_one_part(colony: &mut Colony, from: SimTime, limit: Ticks) -> Ticks {
    (Movement(colony.world()), Economy(colony.world(), &mut Vec::new())).coast(from, limit)
}

fn each_part_as_far_as_it_can(colony: &mut Colony, from: SimTime, limit: Ticks) -> Ticks {
    past_a_slower_system(colony, from, limit);
    Economy(colony.world(), &mut Vec::new()).coast(from, limit)
}

fn counting_one_job_at_most(colony: &mut Colony, from: SimTime, limit: Ticks) -> Ticks {
    let before: Vec<_> =
        colony.world_mut().query_mut::<&Mind>().into_iter().map(|mind| mind.jobs).collect();
    let ticks = colony.coast(from, limit);
    for (mind, before) in colony.world_mut().query_mut::<&mut Mind>().into_iter().zip(before) {
        mind.jobs = mind.jobs.min(before + 1);
    }
    ticks
}

#[test]
fn a_wrong_coast_is_found() {
    for coast in [
        past_a_slower_system,
        without_one_part,
        each_part_as_far_as_it_can,
        counting_one_job_at_most,
    ] {
        assert!(check(coast, Ticks::ZERO).unwrap_err().scenario().starts_with("coasts"));
    }
}

#[test]
fn a_limit_that_promises_too_much_is_found() {
    assert_eq!(check(Colony::coast, Ticks::ZERO), Ok(()));
    assert!(
        check(Colony::coast, Ticks::MAX).unwrap_err().to_string().contains("promises too much")
    );
}
