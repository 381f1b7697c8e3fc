//! What the player builds.

use std::time::Duration;

use hecs::World;
use serde::{Deserialize, Serialize};
use tickwarp::Interval;
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::prelude::*;

const RIPENS_IN: Duration = Duration::from_secs(45);
const MEALS_A_HARVEST: u64 = 200;

#[derive(Clone, Serialize, Deserialize)]
pub struct Farm {
    place: [i16; 2],
    ripens: Interval,
    pub harvests: u64,
    /// Meals that the economy has yet to count.
    pub meals: u64,
}

impl Farm {
    pub fn new(place: [i16; 2], now: SimTime) -> Self {
        let period = now.rate().ticks_in(RIPENS_IN);
        let ripens = Interval::first_due_at(now.tick() + period, period).expect("it is not zero");
        Self { place, ripens, harvests: 0, meals: 0 }
    }

    fn reap(&mut self, now: SimTime) {
        let ripe = self.ripens.take_due(now);
        self.harvests += ripe;
        self.meals += ripe * MEALS_A_HARVEST;
    }
}

/// A farm's first harvest halts, which ends a warp. So no coast may pass that tick.
pub struct Farms<'a>(pub &'a World);

impl FixedStepper for Farms<'_> {
    fn step(&mut self, step: &mut Step) {
        for farm in &mut self.0.query::<&mut Farm>() {
            if farm.harvests == 0 && farm.ripens.next_due() <= step.tick() {
                step.halt();
            }
            farm.reap(step.now());
        }
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let mut farms = self.0.query::<&Farm>();
        let new_farms = farms.iter().filter(|farm| farm.harvests == 0);
        new_farms.map(|farm| farm.ripens.remaining(from)).min().unwrap_or(Ticks::MAX)
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        for farm in &mut self.0.query::<&mut Farm>() {
            farm.reap(from + limit - Ticks::ONE);
        }
        limit
    }
}

impl ChangeRate for Farm {
    fn change_rate(&mut self, change: RateChange) {
        self.ripens.change_rate(change);
    }
}
