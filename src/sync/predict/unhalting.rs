use crate::sim::{FixedStepper, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// A world whose halts end no frame. A client that lost those ticks would fall behind its server.
pub(super) struct Unhalting<W>(pub W);

impl<W: FixedStepper> FixedStepper for Unhalting<W> {
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
        step.marks.halted = false;
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        offer_coast(&mut self.0, from, limit)
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.0.is_ready(tick)
    }
}
