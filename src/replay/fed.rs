//! Playing recorded inputs into a world.

use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// A world, and the inputs that it has still to take.
pub(super) struct Fed<'a, W, E>(pub &'a mut W, pub &'a [Input<E>]);

pub(super) fn ticks_to_next<E>(input: Option<&Input<E>>, from: SimTime) -> Ticks {
    from.tick().until(input.map_or(Tick::MAX, Input::tick))
}

impl<W: FixedStepper + InputHandler<E>, E: Clone> FixedStepper for Fed<'_, W, E> {
    fn step(&mut self, step: &mut Step) {
        while let Some((input, rest)) =
            self.1.split_first().filter(|(next, _)| next.tick() == step.tick())
        {
            self.0.handle(input.clone(), step);
            self.1 = rest;
        }
        self.0.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        offer_coast(self.0, from, limit.min(ticks_to_next(self.1.first(), from)))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}
