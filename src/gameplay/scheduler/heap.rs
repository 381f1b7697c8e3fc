//! The timers that the wheel does not cover. Each knows its position here, so any can be removed.

use alloc::vec::Vec;

use super::timer::{Index, NONE, Place, Timers};

#[derive(Default)]
pub(super) struct Heap {
    pub entries: Vec<(Place, Index)>,
}

impl Heap {
    #[inline]
    pub fn insert<E>(&mut self, timers: &mut Timers<E>, index: Index) {
        timers[index].previous = NONE;
        let entry = (timers[index].place, index);
        self.entries.push(entry);
        self.rise(timers, self.entries.len() - 1, entry);
    }

    /// The gap sinks to the bottom, and the last entry rises from there, which is seldom far.
    #[inline]
    pub fn remove<E>(&mut self, timers: &mut Timers<E>, index: Index) {
        let (mut gap, last) = (timers[index].next.0 as usize, self.entries.len() - 1);
        while 2 * gap + 1 < last {
            let left = 2 * gap + 1;
            let child =
                left + usize::from(self.entries[left + 1].0.key() < self.entries[left].0.key());
            self.put(timers, gap, self.entries[child]);
            gap = child;
        }
        if let Some(entry) = self.entries.pop().filter(|_| gap < last) {
            self.rise(timers, gap, entry);
        }
    }

    /// For a timer that has moved in the vector.
    #[inline]
    pub fn relink<E>(&mut self, timers: &Timers<E>, to: Index) {
        self.entries[timers[to].next.0 as usize].1 = to;
    }

    #[inline]
    fn rise<E>(&mut self, timers: &mut Timers<E>, mut gap: usize, entry: (Place, Index)) {
        while gap > 0 && entry.0.key() < self.entries[(gap - 1) / 2].0.key() {
            self.put(timers, gap, self.entries[(gap - 1) / 2]);
            gap = (gap - 1) / 2;
        }
        self.put(timers, gap, entry);
    }

    #[inline]
    fn put<E>(&mut self, timers: &mut Timers<E>, position: usize, entry: (Place, Index)) {
        self.entries[position] = entry;
        timers[entry.1].next = Index(position as u32);
    }
}
