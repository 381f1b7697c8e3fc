//! The digests of a run: taken as it is recorded, or compared as it is played.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::recording::Checkpoint;
use crate::Error;
use crate::time::{SimTime, Tick, Ticks};

/// How many more digests than inputs a recording may have.
const SPARE: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Digests<W> {
    /// Those that were taken, or those that are still to match.
    list: VecDeque<Checkpoint>,
    digest: fn(&W, SimTime) -> u64,
    /// `None` if they are compared.
    spacing: Option<Ticks>,
}

impl<W> Digests<W> {
    pub fn to_match(checkpoints: Vec<Checkpoint>, digest: fn(&W, SimTime) -> u64) -> Self {
        Self { list: checkpoints.into(), digest, spacing: None }
    }

    pub fn to_take(world: &W, now: SimTime, every: Ticks, digest: fn(&W, SimTime) -> u64) -> Self {
        Self { list: [Checkpoint::of(world, now, digest)].into(), digest, spacing: Some(every) }
    }

    pub fn next(&self) -> Option<Tick> {
        match self.spacing {
            Some(spacing) => self.list.back().map(|taken| taken.tick + spacing),
            None => self.list.front().map(|unmatched| unmatched.tick),
        }
    }

    /// The one that ends the run, if that is known.
    pub fn last(&self) -> Option<Tick> {
        self.list.back().filter(|_| self.spacing.is_none()).map(|unmatched| unmatched.tick)
    }

    /// Takes or compares what is due at `now`, in a run that has so many `inputs`.
    pub fn reach(&mut self, world: &W, now: SimTime, inputs: usize) -> Result<(), Error> {
        while let Some(due) = self.next().filter(|due| *due <= now.tick()) {
            let Some(spacing) = &mut self.spacing else {
                // One that differs stays, so that playing to it again fails again.
                if due == now.tick() && self.list[0] != Checkpoint::of(world, now, self.digest) {
                    return Err(Error::ReplayDiverged { tick: due });
                }
                self.list.pop_front();
                continue;
            };
            self.list.push_back(Checkpoint::of(world, now, self.digest));
            // An odd count keeps both the first and the newest.
            if self.list.len() > inputs + SPARE && self.list.len() % 2 == 1 {
                self.list = self.list.iter().copied().step_by(2).collect();
                *spacing += *spacing;
            }
            break;
        }
        Ok(())
    }

    /// Those that were taken, and one of the present.
    pub fn ending_with(&self, world: &W, now: SimTime) -> Vec<Checkpoint> {
        let is_new = self.list.back().is_none_or(|last| last.tick != now.tick());
        let last = is_new.then(|| Checkpoint::of(world, now, self.digest));
        self.list.iter().copied().chain(last).collect()
    }
}
