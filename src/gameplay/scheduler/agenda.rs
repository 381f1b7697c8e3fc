//! Timers in order of tick and then of scheduling, with removal.
//!
//! They lie in one vector with at most one gap: if a second opens, the last timer fills one. A wheel orders
//! those that are due soon, and a heap the rest. No call visits more than a few timers.

use super::heap::Heap;
use super::names::Names;
use super::timer::{Index, NONE, Place, Timer, Timers};
use super::wheel::Wheel;
use crate::time::Tick;

/// Bounds the room that is kept for a load that comes and goes.
const MOST_KEPT: usize = 2048;
/// The wheel covers at most so many ticks for each timer, and so many in all.
const TICKS_A_TIMER: usize = 32;
const MOST_TICKS: usize = 1 << 16;
const CHAINS_A_TIMER: usize = 4;
const MOST_IN_THE_CACHE: usize = 16_384;

pub(super) struct Agenda<E> {
    timers: Timers<E>,
    gap: Option<Index>,
    wheel: Wheel,
    heap: Heap,
    names: Names,
    /// The timer that fires next, and when. With no timers, that is the last tick.
    first: (Index, Tick),
    has_shrunk: bool,
    /// The room that was needed again after it had been given back.
    kept: usize,
}

impl<E> Agenda<E> {
    pub fn new() -> Self {
        let (timers, wheel, heap, names) = Default::default();
        Self {
            timers,
            gap: None,
            wheel,
            heap,
            names,
            first: (NONE, Tick::MAX),
            has_shrunk: false,
            kept: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.timers.len() - usize::from(self.gap.is_some())
    }

    /// In no particular order, and with the gap.
    pub fn timers(&self) -> &Timers<E> {
        &self.timers
    }

    pub fn into_timers(mut self) -> Timers<E> {
        self.timers.retain(|timer| timer.event.is_some());
        self.timers
    }

    pub fn event_mut(&mut self, index: Index) -> Option<&mut E> {
        self.timers[index].event.as_mut()
    }

    pub fn find(&self, name: Place) -> Option<Index> {
        self.names.find(&self.timers, name)
    }

    #[inline]
    pub fn first_due_by(&self, now: Tick) -> Option<(Index, Tick)> {
        Some(self.first).filter(|(index, due)| *due <= now && *index != NONE)
    }

    /// No timer may be due before `now`.
    #[inline]
    pub fn turn_to(&mut self, now: Tick) {
        self.wheel.turn_to(now);
        if self.timers.len() > MOST_IN_THE_CACHE {
            self.wheel.read_ahead(&self.timers, |timer| self.names.first_of(timer.name));
        }
    }

    /// Its serial must be above those of its tick.
    #[inline(always)]
    pub fn insert(&mut self, timer: Timer<E>) {
        let index = self.gap.take().unwrap_or_else(|| self.make_room());
        match self.timers.get_mut(index.0 as usize) {
            Some(gap) => *gap = timer,
            None => self.timers.push(timer),
        }
        self.names.insert(&mut self.timers, index);
        self.enter(index);
    }

    /// The serial must be above those of its new tick.
    #[inline(always)]
    pub fn postpone(&mut self, index: Index, place: Place) {
        self.leave(index);
        self.timers[index].place = place;
        self.enter(index);
    }

    #[inline(always)]
    pub fn remove(&mut self, index: Index) -> Option<E> {
        self.leave(index);
        let Timer { name, namesake, .. } = self.timers[index];
        self.names.replace(&mut self.timers, name, index, namesake);
        let event = self.timers[index].event.take();
        if let Some(other) = self.gap.replace(index) {
            self.gap = Some(Index(index.0.min(other.0)));
            self.close(Index(index.0.max(other.0)));
        }
        event
    }

    #[inline(never)]
    fn close(&mut self, gap: Index) {
        self.timers.swap_remove(gap.0 as usize);
        let last = Index(self.timers.len() as u32);
        if gap != last {
            let name = self.timers[gap].name;
            self.names.replace(&mut self.timers, name, last, gap);
            if self.timers[gap].is_in_the_heap() {
                self.heap.relink(&self.timers, gap);
            } else {
                self.wheel.relink(&mut self.timers, last, gap);
            }
            self.first.0 = if self.first.0 == last { gap } else { self.first.0 };
        }
        if self.names.chains.len() > 2 * CHAINS_A_TIMER * self.room_needed() {
            self.give_back_room();
        }
    }

    #[inline(always)]
    fn enter(&mut self, index: Index) {
        let due = self.timers[index].place.due;
        let reach = self.wheel.reach_to(due);
        if reach < self.wheel.size() as u64 || self.widen_the_wheel(reach) {
            self.wheel.insert(&mut self.timers, index);
        } else {
            self.heap.insert(&mut self.timers, index);
        }
        if due < self.first.1 || self.first.0 == NONE {
            self.first = (index, due);
        }
    }

    #[inline(always)]
    fn leave(&mut self, index: Index) {
        if self.timers[index].is_in_the_heap() {
            self.heap.remove(&mut self.timers, index);
        } else {
            self.wheel.remove(&mut self.timers, index);
        }
        self.first = match (self.wheel.first(), self.heap.entries.first()) {
            (Some((near, due)), far)
                if far.is_none_or(|(far, _)| due < far.due || self.timers[near].place < *far) =>
            {
                (near, due)
            }
            (_, Some((place, far))) => (*far, place.due),
            (_, None) => (NONE, Tick::MAX),
        };
    }

    /// Says whether it now reaches that far.
    #[inline]
    fn widen_the_wheel(&mut self, reach: u64) -> bool {
        let most = TICKS_A_TIMER.saturating_mul(self.timers.len()).min(MOST_TICKS);
        let size = (reach.min(MOST_TICKS as u64) as usize + 1).next_power_of_two().max(64);
        if size <= most {
            self.wheel.grow(size);
        }
        size <= most
    }

    #[inline]
    fn room_needed(&self) -> usize {
        (self.timers.len() + 8).max(self.kept)
    }

    /// For one more timer, at the end.
    fn make_room(&mut self) -> Index {
        let len = self.timers.len();
        if len == self.timers.capacity() {
            assert!(len < NONE.0 as usize / 2, "there are too many timers");
            self.timers.reserve_exact(len / 2 + 2);
            let room = self.timers.capacity().min(MOST_KEPT);
            self.heap.entries.reserve_exact(room.saturating_sub(self.heap.entries.len()));
            self.kept = if self.has_shrunk { room } else { 0 };
        }
        while CHAINS_A_TIMER * len >= self.names.chains.len() {
            self.names.add_a_chain(&mut self.timers);
        }
        Index(len as u32)
    }

    fn give_back_room(&mut self) {
        let needed = self.room_needed();
        while self.names.chains.len() > 2 * CHAINS_A_TIMER * needed {
            self.names.remove_a_chain(&mut self.timers);
        }
        if self.timers.capacity() > 4 * needed {
            self.timers.shrink_to(2 * needed);
            self.heap.entries.shrink_to(2 * needed);
            self.names.chains.shrink_to_fit();
            self.has_shrunk = true;
        }
        if self.wheel.size() / 4 / TICKS_A_TIMER > needed {
            while let Some((index, _)) = self.wheel.first() {
                self.wheel.remove(&mut self.timers, index);
                self.heap.insert(&mut self.timers, index);
            }
            self.wheel.release();
        }
    }
}

impl<E: Clone> Clone for Agenda<E> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.timers.clone_from(&source.timers);
        self.gap = source.gap;
        self.wheel.copy_from(&source.wheel);
        self.heap.entries.clone_from(&source.heap.entries);
        self.names.chains.clone_from(&source.names.chains);
        (self.first, self.has_shrunk, self.kept) = (source.first, source.has_shrunk, source.kept);
    }
}
