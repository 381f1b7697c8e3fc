//! A wrapper that shapes a world's coasts, and compares its state with the reference.

use alloc::boxed::Box;

use super::divergence::Fault;
use super::reference::{Digest, Expected, Halts};
use crate::sim::{FixedStepper, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

/// The state last matched at `same`, and did not at `different`.
pub(super) struct Mismatch<R> {
    pub same: Tick,
    pub different: Tick,
    /// Whether it is known to have differed already at the end of the coast one tick before.
    pub in_coast: bool,
    /// How the states differ, unless only the halts do or the world would not go on.
    pub report: Option<R>,
    pub fault: Fault,
}

impl<R> Mismatch<R> {
    /// Takes in what another run saw. A world that is not repeatable may show less than before.
    pub fn keep_closer(&mut self, other: Option<Self>) {
        if let Some(other) = other.filter(|other| other.different <= self.different) {
            *self = Self { same: other.same.max(self.same.min(other.different)), ..other };
        }
    }
}

/// Tells how a state differs from the expected one, if it does.
pub(super) type Compare<D, R> = fn(&D, &D) -> Option<R>;

type BeforeAStep<'a, W> = &'a mut dyn FnMut(&mut W, Tick);

pub(super) struct Probe<'a, W, D, R> {
    pub world: W,
    pub before_a_step: Option<BeforeAStep<'a, W>>,
    digest: &'a mut Digest<'a, W, D>,
    compare: Compare<D, R>,
    expected: Expected<'a, W, D>,
    /// Ticks to end long coasts at, so that they get compared at all.
    landings: &'a [Tick],
    coast_limits: Box<dyn Iterator<Item = u64>>,
    halts: Halts,
    same: Tick,
    /// A world may leave work to the step after a coast. So a difference at a coast's end counts
    /// only if the next step differs too, and the ends of other coasts have matched.
    coast_ends_match: bool,
    coast_end_differed: Option<(Tick, R)>,
    pub mismatch: Option<Mismatch<R>>,
    pub broken_promise: Option<(Tick, Fault)>,
}

impl<'a, W: FixedStepper, D, R> Probe<'a, W, D, R> {
    pub fn new(
        world: W,
        digest: &'a mut Digest<'a, W, D>,
        compare: Compare<D, R>,
        expected: Expected<'a, W, D>,
        landings: &'a [Tick],
        coast_limits: Box<dyn Iterator<Item = u64>>,
    ) -> Self {
        Self {
            world,
            before_a_step: None,
            digest,
            compare,
            expected,
            landings,
            coast_limits,
            halts: Halts::default(),
            same: Tick::ZERO,
            coast_ends_match: false,
            coast_end_differed: None,
            mismatch: None,
            broken_promise: None,
        }
    }

    /// Compares the state, if the reference has one for `now`.
    pub fn observe(&mut self, now: SimTime) {
        let Some(expected) = self.expected.at(now.tick(), self.digest) else { return };
        match (self.compare)(&expected.state, &(self.digest)(&self.world, now)) {
            None if expected.halts == self.halts => self.same = now.tick(),
            None => self.fail(now.tick(), Fault::HaltsDiffer, None),
            report => self.fail(now.tick(), Fault::Differs, report),
        }
    }

    pub fn fail(&mut self, different: Tick, fault: Fault, report: Option<R>) {
        let coast_end =
            self.coast_end_differed.take().filter(|end| end.0 + Ticks::ONE == different);
        self.mismatch.get_or_insert(Mismatch {
            same: self.same,
            different,
            in_coast: coast_end.is_some(),
            report: coast_end.map(|end| end.1).or(report),
            fault,
        });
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

impl<W: FixedStepper, D, R> FixedStepper for Probe<'_, W, D, R> {
    fn step(&mut self, step: &mut Step) {
        if let Some(act) = &mut self.before_a_step {
            act(&mut self.world, step.tick());
        }
        self.halts.step(&mut self.world, step);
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
        let end = from + coasted;
        if let Some(expected) =
            self.expected.at(end.tick(), self.digest).filter(|_| coasted > Ticks::ZERO)
        {
            match (self.compare)(&expected.state, &(self.digest)(&self.world, end)) {
                None => self.coast_ends_match = true,
                Some(report) if self.coast_ends_match => {
                    self.coast_end_differed = Some((end.tick(), report))
                }
                Some(_) => {}
            }
        }
        coasted
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.world.is_ready(tick)
    }
}
