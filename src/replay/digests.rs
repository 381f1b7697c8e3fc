//! Comparing a world with the digests of a recording as it plays.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::recording::Checkpoint;
use crate::Error;
use crate::sim::Step;
use crate::time::{SimTime, Ticks};

#[derive(Clone, Debug)]
pub(super) struct Digests<W> {
    unmatched: VecDeque<Checkpoint>,
    digest: fn(&W, SimTime) -> u64,
    is_in_a_check: bool,
}

impl<W> Digests<W> {
    /// Fails if `world` is not the state that the recording starts from.
    pub fn start(
        checkpoints: Vec<Checkpoint>,
        digest: fn(&W, SimTime) -> u64,
        world: &W,
        now: SimTime,
    ) -> Result<Self, Error> {
        let mut digests = Self { unmatched: checkpoints.into(), digest, is_in_a_check: false };
        digests.compare(world, now)?;
        Ok(digests)
    }

    pub fn are_all_matched(&self) -> bool {
        self.unmatched.is_empty()
    }

    /// The ticks to the step that leads to the next digest. A determinism check must see long
    /// coasts, so there only the last digest counts.
    pub fn coast_limit(&self, from: SimTime) -> Ticks {
        let next = if self.is_in_a_check { self.unmatched.back() } else { self.unmatched.front() };
        next.map_or(Ticks::MAX, |next| from.tick().until(next.tick) - Ticks::ONE)
    }

    pub fn compare_after(&mut self, step: &Step, world: &W) -> Result<(), Error> {
        self.is_in_a_check = step.is_in_a_check;
        self.compare(world, step.now() + Ticks::ONE)
    }

    /// A digest that differs stays, so that playing to it again fails again.
    fn compare(&mut self, world: &W, now: SimTime) -> Result<(), Error> {
        let tick = now.tick();
        while let Some(next) = self.unmatched.front().filter(|next| next.tick <= tick) {
            if next.tick == tick && *next != Checkpoint::of(world, now, self.digest) {
                return Err(Error::ReplayDiverged { tick });
            }
            self.unmatched.pop_front();
        }
        Ok(())
    }
}
