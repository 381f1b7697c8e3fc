//! A player who keeps rebuilding, at ticks that depend on nothing else.

use tickwarp::prelude::*;

use crate::factory::{Factory, Order};

const EVERY: u64 = 250;

pub struct Played(pub Factory);

impl FixedStepper for Played {
    fn step(&mut self, step: &mut Step) {
        let (tick, count) = (step.tick().get(), self.0.things.len() as u32);
        if tick % EVERY == 0 {
            let turn = tick / EVERY;
            // It comes back to what it removed, three turns later.
            let id = fastrand::Rng::with_seed(turn / 4).u32(..20);
            let order = match turn % 4 {
                0 => Order::Remove(id),
                1 => Order::Place(count),
                2 => Order::Empty(fastrand::Rng::with_seed(turn).u32(..20)),
                _ => Order::Place(id),
            };
            self.0.handle(Input::new(step.tick(), order), step);
        }
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let next_turn = Tick::new(from.tick().get().next_multiple_of(EVERY));
        self.0.coast(from, limit.min(from.tick().until(next_turn)))
    }
}
