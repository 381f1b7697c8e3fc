//! A wrapper that shapes a world's coasts, and compares its state with the reference.

use alloc::boxed::Box;

use super::divergence::Fault;
use crate::sim::{FixedStepper, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// The state last matched at `same`, and did not at `different`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mismatch {
    pub same: Tick,
    pub different: Tick,
    /// Whether it is known to have differed already at the end of the coast one tick before.
    pub in_coast: bool,
}

impl Mismatch {
    /// Takes in what another run saw. A world that is not repeatable may show less than before.
    pub fn keep_closer(&mut self, other: Option<Self>) {
        if let Some(other) = other.filter(|other| other.different <= self.different) {
            *self = Self { same: other.same.max(self.same.min(other.different)), ..other };
        }
    }
}

pub(super) struct Probe<'a, W, D> {
    pub world: W,
    digest: &'a mut dyn FnMut(&W, SimTime) -> D,
    /// The reference states that are still ahead, in order.
    expected: &'a [(Tick, D)],
    /// Ticks to end long coasts at, so that they get compared at all.
    landings: &'a [Tick],
    coast_limits: Box<dyn Iterator<Item = u64>>,
    same: Tick,
    /// A world may leave work to the step after a coast. So a difference at a coast's end counts
    /// only if the next step differs too, and the ends of other coasts have matched.
    coast_ends_match: bool,
    coast_end_differed: Option<Tick>,
    pub mismatch: Option<Mismatch>,
    pub broken_promise: Option<(Tick, Fault)>,
}

impl<'a, W, D: PartialEq> Probe<'a, W, D> {
    pub fn new(
        world: W,
        digest: &'a mut dyn FnMut(&W, SimTime) -> D,
        expected: &'a [(Tick, D)],
        landings: &'a [Tick],
        coast_limits: Box<dyn Iterator<Item = u64>>,
    ) -> Self {
        Self {
            world,
            digest,
            expected,
            landings,
            coast_limits,
            same: Tick::ZERO,
            coast_ends_match: false,
            coast_end_differed: None,
            mismatch: None,
            broken_promise: None,
        }
    }

    /// Compares the state, if the reference has one for `now`.
    pub fn observe(&mut self, now: SimTime) {
        let different = now.tick();
        match self.matches(now) {
            Some(true) => self.same = now.tick(),
            Some(false) => {
                let in_coast = self.coast_end_differed == Some(different - Ticks::ONE);
                self.mismatch.get_or_insert(Mismatch { same: self.same, different, in_coast });
            }
            None => {}
        }
    }

    fn matches(&mut self, now: SimTime) -> Option<bool> {
        while self.expected.first()?.0 < now.tick() {
            self.expected = &self.expected[1..];
        }
        let (tick, expected) = &self.expected[0];
        (*tick == now.tick()).then(|| (self.digest)(&self.world, now) == *expected)
    }

    /// The longest coast within `limit` whose step ends on a landing, or else `limit`.
    fn landed(&mut self, from: Tick, limit: Ticks) -> Ticks {
        let reach = from + limit + Ticks::ONE;
        if self.landings.first().is_none_or(|next| *next > reach) {
            return limit;
        }
        self.landings = &self.landings[self.landings.partition_point(|tick| *tick <= from)..];
        match self.landings[..self.landings.partition_point(|tick| *tick <= reach)].last() {
            Some(landing) => from.until(*landing) - Ticks::ONE,
            None => limit,
        }
    }
}

impl<W: FixedStepper, D: PartialEq> FixedStepper for Probe<'_, W, D> {
    fn step(&mut self, step: &mut Step) {
        self.world.step(step);
        self.observe(step.now() + Ticks::ONE);
        if self.mismatch.is_some() {
            step.halt();
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let mut limit = limit.min(self.coast_limits.next().map_or(limit, Ticks::new));
        if limit > Ticks::ONE {
            limit = self.landed(from.tick(), limit);
        }
        let promised = limit.min(self.world.coast_limit(from));
        let coasted = offer_coast(&mut self.world, from, limit);
        if coasted < promised {
            self.broken_promise
                .get_or_insert((from.tick(), Fault::BrokenPromise { promised, taken: coasted }));
        }
        if coasted > Ticks::ZERO {
            match self.matches(from + coasted) {
                Some(true) => self.coast_ends_match = true,
                Some(false) if self.coast_ends_match => {
                    self.coast_end_differed = Some(from.tick() + coasted)
                }
                _ => {}
            }
        }
        coasted
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}
