//! The cues that a reader gave and a rollback took away, so that it knows them when they come back.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::cues::Cue;
use super::frame::Serial;
use crate::time::Ticks;

/// Values can only be compared one with another. So that the work stays linear, a cue is compared
/// with the first of its time up to this many, which is all that a `Cues` keeps by default.
const SEARCHED: usize = 4096;
/// Beyond those, it is compared with this many around the place where it is expected.
const NEARBY: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Undone<E> {
    /// In order of time. One that came back stays as a gap, since closing that would move the rest.
    cues: VecDeque<Cue<E>>,
    /// Room for the latest of those, while new ones are merged in.
    aside: Vec<Cue<E>>,
    /// Where the last search began, and where its leading gaps ended.
    gaps: (usize, usize),
    /// Where the next cue is, if they come back in their old order.
    expected: usize,
}

impl<E> Undone<E> {
    pub const fn new() -> Self {
        Self { cues: VecDeque::new(), aside: Vec::new(), gaps: (0, 0), expected: 0 }
    }

    pub fn clear(&mut self) {
        self.forget_while(|_| true);
    }

    pub fn forget_while(&mut self, is_stale: impl Fn(&Cue<E>) -> bool) {
        while self.cues.front().is_some_and(&is_stale) {
            self.cues.pop_front();
        }
        (self.gaps, self.expected) = ((0, 0), 0);
    }

    /// Takes cues in order of time, and keeps at most the latest `most`. It leaves earlier ones alone.
    pub fn add(&mut self, cues: impl Iterator<Item = Cue<E>>, most: usize) {
        let mut cues = cues.peekable();
        let Some(first) = cues.peek() else { return };
        let start = self.cues.partition_point(|old| old.time < first.time);
        self.aside.extend(self.cues.drain(start..).filter(|old| old.serial != Serial::NONE));
        let mut old = self.aside.drain(..).peekable();
        while let Some(cue) = old
            .next_if(|old| cues.peek().is_none_or(|new| old.time <= new.time))
            .or_else(|| cues.next())
        {
            if self.cues.len() >= most {
                self.cues.pop_front();
            }
            self.cues.push_back(cue);
        }
        (self.gaps, self.expected) = ((0, 0), 0);
    }

    /// Takes out one that equals `cue` within `tolerance`, and tells whether there was one.
    pub fn take(&mut self, cue: &Cue<E>, tolerance: Ticks) -> bool
    where
        E: PartialEq,
    {
        let cues = &self.cues;
        let start = cues.partition_point(|undone| undone.time < cue.time - tolerance);
        let end = cues.partition_point(|undone| undone.time <= cue.time + tolerance);
        let is_gap = |index: &usize| cues[*index].serial == Serial::NONE;
        let known = if self.gaps.0 == start { self.gaps.1 } else { start };
        let first = known + (known..end).take_while(is_gap).count();

        let nearby =
            self.expected.saturating_sub(NEARBY).max(first)..end.min(self.expected + NEARBY);
        let found = (first..end)
            .take(SEARCHED)
            .chain(nearby)
            .chain((first..end).rev().take(NEARBY))
            .find(|index| !is_gap(index) && cues[*index].value == cue.value);
        (self.gaps, self.expected) =
            ((start, first), found.unwrap_or(self.expected.max(start)) + 1);
        found.map(|index| self.cues[index].serial = Serial::NONE).is_some()
    }
}
