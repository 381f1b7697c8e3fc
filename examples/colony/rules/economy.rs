//! The part of the colony that runs once a game day.

use std::mem;

use hecs::World;
use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;

use super::farms::Farm;
use super::settlers::Mind;

/// A game day is two minutes.
pub const DAILY: TickRate = TickRate::ratio(1, 120);

/// The accounts at the end of a day.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Day {
    pub jobs: u64,
    pub eaten: u64,
    pub stores: u64,
}

/// It needs the settlers as they are at dawn, so it lets the others coast only that far.
pub struct Economy<'a>(pub &'a World, pub &'a mut Vec<Day>);

impl FixedStepper for Economy<'_> {
    fn step(&mut self, step: &mut Step) {
        let Self(world, days) = self;
        step.at_rate(DAILY, |dawn| {
            if dawn.tick() > Tick::ZERO {
                let jobs: u64 =
                    world.query::<&mut Mind>().iter().map(|mind| mem::take(&mut mind.jobs)).sum();
                let reaped: u64 =
                    world.query::<&mut Farm>().iter().map(|farm| mem::take(&mut farm.meals)).sum();
                // A tenth of the stores spoils, and each job brings in two meals.
                let food = days.last().map_or(0, |day| day.stores * 9 / 10) + 2 * jobs + reaped;
                let eaten = food.min(3 * world.query::<&Mind>().iter().len() as u64);
                days.push(Day { jobs, eaten, stores: food - eaten });
            }
        });
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        from.tick().until(from.next_at_rate(DAILY))
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        limit.min(self.coast_limit(from))
    }
}
