//! The record of a run: its inputs, and digests of its states.

use alloc::collections::VecDeque;

use super::log::InputLog;
use super::recording::Recording;
use crate::time::Tick;

/// A point in a run. A tick can take inputs long before its step, so the tick alone does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub tick: Tick,
    /// How many inputs the world has taken since the run began.
    pub inputs: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Digest {
    pub at: Position,
    pub value: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Tape<E> {
    pub log: InputLog<E>,
    /// In order of position.
    pub digests: VecDeque<Digest>,
    /// The number of the first input that someone has yet to read.
    pub keeps_inputs_from: u64,
}

impl<E> Tape<E> {
    pub const fn new(heap_of: fn(&E) -> usize) -> Self {
        Self { log: InputLog::new(heap_of), digests: VecDeque::new(), keeps_inputs_from: u64::MAX }
    }

    pub fn bytes(&self) -> usize {
        self.log.bytes() + self.digests.capacity() * size_of::<Digest>()
    }

    /// The position before any input of `tick`.
    pub fn start_of(&self, tick: Tick) -> Position {
        Position { tick, inputs: self.log.count_before(tick) }
    }

    pub fn digest_after(&self, position: Position) -> Option<Digest> {
        self.digests.get(self.digests_up_to(position)).copied()
    }

    /// Keeps every other digest, and the first and the last.
    pub fn thin_digests(&mut self) {
        let (last, mut count) = (self.digests.len(), 0);
        self.digests.retain(|_| {
            count += 1;
            count % 2 == 1 || count == last
        });
    }

    /// Adds a recording that starts after all that it holds.
    pub fn append(&mut self, recording: Recording<E>) {
        let (mut ticks, mut inputs) =
            (recording.inputs.iter().map(|input| input.tick()).peekable(), self.log.end());
        for checkpoint in &recording.checkpoints[1..] {
            while ticks.next_if(|tick| *tick < checkpoint.tick).is_some() {
                inputs += 1;
            }
            let at = Position { tick: checkpoint.tick, inputs };
            self.digests.push_back(Digest { at, value: checkpoint.digest as u64 });
        }
        recording.inputs.into_iter().for_each(|input| self.log.push(input));
    }

    pub fn forget_after(&mut self, position: Position) {
        self.log.forget_from(position.inputs);
        self.digests.truncate(self.digests_up_to(position));
    }

    pub fn forget_before(&mut self, position: Position) {
        self.log.forget_before(position.inputs.min(self.keeps_inputs_from));
        self.digests.drain(..self.digests_up_to(position));
        self.digests.shrink_to(4 * self.digests.len());
    }

    fn digests_up_to(&self, position: Position) -> usize {
        self.digests.partition_point(|digest| digest.at <= position)
    }
}
