//! The timers that are due soon, in a list for each tick.

use alloc::vec;
use alloc::vec::Vec;
use core::hint::black_box;
use core::iter;

use super::timer::{Index, NONE, Place, Timer, Timers};
use crate::time::{Tick, Ticks};

/// So many ticks' lists are read ahead at once, and so far along each.
const LANES: usize = 16;
const MOST_READ_AHEAD: usize = 1024;

/// The first timer's `previous` and the last one's `next` are not kept up, which saves visits to memory.
#[derive(Clone, Copy)]
struct List {
    first: Index,
    last: Index,
}

const EMPTY: List = List { first: NONE, last: NONE };

#[derive(Default)]
pub(super) struct Wheel {
    /// The list of each tick, at the tick's remainder.
    lists: Vec<List>,
    /// A bit for each of those that there is.
    occupied: Vec<u64>,
    /// The first tick that it covers.
    start: Tick,
    first_due: Option<Tick>,
    read_until: Tick,
}

impl Wheel {
    pub fn size(&self) -> usize {
        self.lists.len()
    }

    /// A due tick fits if the size is above this.
    #[inline]
    pub fn reach_to(&self, due: Tick) -> u64 {
        due.get().checked_sub(self.start.get()).unwrap_or(u64::MAX)
    }

    /// No timer in the wheel may be due before `now`.
    #[inline]
    pub fn turn_to(&mut self, now: Tick) {
        if now > self.start || self.first_due.is_none() {
            self.start = now;
        }
    }

    /// Brings the next ticks' timers into the processor's cache. A list that is followed alone waits
    /// for memory at each link, but many that are followed together share their waits.
    #[inline]
    pub fn read_ahead<E>(&mut self, timers: &Timers<E>, read_more: impl Fn(&Timer<E>) -> Index) {
        if self.first_due.is_some_and(|due| due > self.read_until) {
            self.follow_the_next_lists(timers, read_more);
        }
    }

    #[cold]
    fn follow_the_next_lists<E>(
        &mut self,
        timers: &Timers<E>,
        read_more: impl Fn(&Timer<E>) -> Index,
    ) {
        let (mut lanes, mut due) = ([EMPTY; LANES], self.first_due);
        for lane in &mut lanes {
            self.read_until = due.unwrap_or(self.read_until);
            (*lane, due) = (self.lists[self.slot(self.read_until)], self.after(self.read_until));
        }
        let mut sum = 0;
        for _ in 0..MOST_READ_AHEAD {
            let mut has_more = false;
            for List { first, last } in &mut lanes {
                let timer = &timers[*first];
                sum ^= timer.place.due.get() ^ u64::from(read_more(timer).0);
                has_more |= first != last;
                *first = if first == last { *last } else { timer.next };
            }
            if !has_more {
                break;
            }
        }
        black_box(sum);
    }

    #[inline]
    pub fn first(&self) -> Option<(Index, Tick)> {
        self.first_due.map(|due| (self.lists[self.slot(due)].first, due))
    }

    #[inline(always)]
    pub fn insert<E>(&mut self, timers: &mut Timers<E>, index: Index) {
        let due = timers[index].place.due;
        let slot = self.slot(due);
        let list = self.lists[slot];
        let List { first, last } =
            if list.last == NONE { List { first: index, last: index } } else { list };
        (timers[index].previous, timers[last].next) = (last, index);
        self.lists[slot] = List { first, last: index };
        self.occupied[slot / 64] |= 1 << (slot % 64);
        self.first_due = Some(self.first_due.map_or(due, |first| first.min(due)));
    }

    #[inline(always)]
    pub fn remove<E>(&mut self, timers: &mut Timers<E>, index: Index) {
        let Timer { place: Place { due, .. }, previous, next, .. } = timers[index];
        let slot = self.slot(due);
        let list = &mut self.lists[slot];
        match (list.first == index, list.last == index) {
            (true, false) => list.first = next,
            (false, true) => list.last = previous,
            (false, false) => (timers[previous].next, timers[next].previous) = (next, previous),
            (true, true) => {
                *list = EMPTY;
                self.occupied[slot / 64] &= !(1 << (slot % 64));
                if self.first_due == Some(due) {
                    self.first_due = self.next_occupied(due);
                }
            }
        }
    }

    /// For a timer that has moved in the vector.
    #[inline(always)]
    pub fn relink<E>(&mut self, timers: &mut Timers<E>, from: Index, to: Index) {
        let Timer { place, previous, next, .. } = timers[to];
        let slot = self.slot(place.due);
        let List { first, last } = &mut self.lists[slot];
        *(if *first == from { first } else { &mut timers[previous].next }) = to;
        *(if *last == from { last } else { &mut timers[next].previous }) = to;
    }

    /// `size` is a power of two, and at least 64. Its cost follows the size, and not the timers.
    pub fn grow(&mut self, size: usize) {
        let mut grown = Self { lists: vec![EMPTY; size], occupied: vec![0; size / 64], ..*self };
        for due in iter::successors(self.first_due, |due| self.after(*due)) {
            let slot = grown.slot(due);
            grown.lists[slot] = self.lists[self.slot(due)];
            grown.occupied[slot / 64] |= 1 << (slot % 64);
        }
        *self = grown;
    }

    /// For a wheel that is empty.
    pub fn release(&mut self) {
        *self = Self { start: self.start, ..Self::default() };
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.lists.clone_from(&source.lists);
        self.occupied.clone_from(&source.occupied);
        (self.start, self.first_due) = (source.start, source.first_due);
    }

    #[inline]
    fn slot(&self, due: Tick) -> usize {
        due.get() as usize & self.lists.len().wrapping_sub(1)
    }

    fn after(&self, due: Tick) -> Option<Tick> {
        let next = self.next_occupied(due + Ticks::ONE)?;
        (next > due && self.reach_to(next) < self.size() as u64).then_some(next)
    }

    /// The first from `from` on, going once round.
    #[inline]
    fn next_occupied(&self, from: Tick) -> Option<Tick> {
        let (slot, words) = (self.slot(from), self.occupied.len());
        let (mut bits, mut passed) = (self.occupied[slot / 64] >> (slot % 64), 0);
        while bits == 0 {
            passed += 64 - (slot + passed) % 64;
            if passed >= self.size() {
                return None;
            }
            bits = self.occupied[((slot + passed) / 64) & (words - 1)];
        }
        from.get().checked_add(passed as u64 + u64::from(bits.trailing_zeros())).map(Tick::new)
    }
}
