//! What a recorder, a replay and a timeline share: a world, and its place in a run.

use alloc::collections::VecDeque;

use super::digests::Digests;
use super::recording::Recording;
use crate::Error;
use crate::sim::{FixedStepper, Input, InputHandler, Step, offer_coast};
use crate::time::{SimTime, Tick, Ticks};

#[derive(Clone, Debug)]
pub(super) struct Tape<W, E> {
    pub world: W,
    /// The time at which the next step must come.
    pub now: SimTime,
    pub inputs: VecDeque<Input<E>>,
    /// How many of those the world has taken.
    pub taken: usize,
    pub digests: Option<Digests<W>>,
    /// Why the run has stopped: its end, or a fault. The tape then halts, and is not ready.
    pub stop: Option<Result<(), Error>>,
    /// Set while the world is being changed, so that it stays set after a panic.
    pub is_torn: bool,
    is_in_a_check: bool,
}

/// Whether a clock that reads `found` goes on from `expected`.
pub(super) fn continues(expected: SimTime, found: SimTime) -> Result<(), Error> {
    if expected.rate() != found.rate() {
        Err(Error::RateMismatch { saved: expected.rate(), clock: found.rate() })
    } else if expected != found {
        Err(Error::TickMismatch { expected: expected.tick(), found: found.tick() })
    } else {
        Ok(())
    }
}

impl<W, E> Tape<W, E> {
    pub fn new(world: W, now: SimTime) -> Self {
        let (inputs, digests, stop) = (VecDeque::new(), None, None);
        Self { world, now, inputs, taken: 0, digests, stop, is_torn: false, is_in_a_check: false }
    }

    /// Makes `recording` what comes next, if it starts from the present time and state.
    pub fn open(
        &mut self,
        recording: Recording<E>,
        digest: fn(&W, SimTime) -> u64,
    ) -> Result<(), Error> {
        continues(recording.start(), self.now)?;
        let mut digests = Digests::to_match(recording.checkpoints, digest);
        digests.reach(&self.world, self.now, 0)?;
        self.inputs.truncate(self.taken);
        self.inputs.extend(recording.inputs);
        (self.digests, self.stop) = (Some(digests), None);
        Ok(())
    }

    /// Whether the run goes on, given that the clock is at `now`.
    pub fn follows(&mut self, now: SimTime) -> bool {
        if now != self.now {
            self.stop.get_or_insert(continues(self.now, now));
        }
        self.stop.is_none()
    }

    pub fn inputs_before(&self, tick: Tick) -> usize {
        self.inputs.partition_point(|input| input.tick() < tick)
    }

    /// The next input, if the step that leaves `now` is to take it.
    pub fn due_input(&mut self, now: SimTime) -> Option<&Input<E>> {
        let follows = self.follows(now);
        self.inputs.get(self.taken).filter(|input| follows && input.tick() == now.tick())
    }

    /// Keeps an input and hands it over, in the tick that takes it whatever tick it was meant for.
    pub fn record(&mut self, input: Input<E>, step: &mut Step)
    where
        W: InputHandler<E>,
        E: Clone,
    {
        let input = input.moved_to(step.tick());
        if self.follows(step.now()) {
            self.inputs.push_back(input.clone());
            self.taken = self.inputs.len();
        }
        self.world.handle(input, step);
    }

    /// The ticks to the next step that takes an input or leads to a digest, if the run goes on.
    pub fn ticks_to_next_entry(&self, from: SimTime) -> Option<Ticks> {
        let input = self.inputs.get(self.taken).map_or(Tick::MAX, Input::tick);
        // A determinism check must see long coasts, so there only the last digest counts.
        let next = if self.is_in_a_check { Digests::last } else { Digests::next };
        let digest = self.digests.as_ref().and_then(next);
        let entry = digest.map_or(input, |digest| input.min(digest - Ticks::ONE));
        (self.stop.is_none() && from == self.now).then(|| from.tick().until(entry))
    }
}

/// Its owner hands the world each tick's inputs first.
impl<W: FixedStepper, E> FixedStepper for Tape<W, E> {
    fn step(&mut self, step: &mut Step) {
        if self.follows(step.now()) {
            (self.is_torn, self.is_in_a_check) = (true, step.is_in_a_check);
            self.world.step(step);
            (self.now, self.is_torn) = (self.now + Ticks::ONE, false);
            // A check's coasts fall differently in each run, so it takes no digests.
            let is_due =
                |digests: &&mut Digests<W>| !step.is_in_a_check || digests.last().is_some();
            if let Some(digests) = self.digests.as_mut().filter(is_due) {
                self.stop = digests.reach(&self.world, self.now, self.inputs.len()).err().map(Err);
            }
        }
        step.halted |= self.stop.is_some();
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.follows(from);
        let Some(most) = self.ticks_to_next_entry(from) else { return Ticks::ZERO };
        self.is_torn = true;
        let coasted = offer_coast(&mut self.world, from, limit.min(most));
        (self.now, self.is_torn) = (self.now + coasted, false);
        coasted
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        let most = self.ticks_to_next_entry(from);
        most.map_or(Ticks::ZERO, |most| most.min(self.world.coast_limit(from)))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.stop.is_none() && self.world.is_ready(tick)
    }
}
