//! Items in order of tick and then of arrival, with removal.
//!
//! The items lie in one vector, and a new one goes at its end. Those of one tick are linked into a
//! *chain*, and a heap orders only the chains. So the more timers share a tick, the less each one costs.
//! An item that has left is a gap. When the vector is full, the gaps are closed, and a large one is
//! sorted, so that chains read quickly from memory.

use alloc::collections::BinaryHeap;
use alloc::collections::binary_heap::PeekMut;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use crate::time::Tick;

/// Bounds the room that is kept for a load that comes and goes.
const MOST_KEPT: usize = 5000;

/// So few items fit in the processor's cache, in any order.
const MOST_UNSORTED: usize = 16_384;

/// Where an item is: its tick, and a number that grows with every insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub due: Tick,
    pub serial: u64,
}

/// An index into `Agenda::entries`.
#[derive(Clone, Copy, PartialEq)]
struct Index(u32);

const NONE: Index = Index(u32::MAX);

/// A tick and the index of its first entry, as one number, which compares without a branch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Chain(u128);

impl Chain {
    fn new(due: Tick, first: Index) -> Self {
        Self(u128::from(due.get()) << 64 | u128::from(first.0))
    }

    fn due(self) -> Tick {
        Tick::new((self.0 >> 64) as u64)
    }

    fn first(self) -> usize {
        self.0 as u32 as usize
    }
}

#[derive(Clone)]
struct Entry<T> {
    place: Place,
    item: Option<T>,
    next: Index,
}

pub(super) struct Agenda<T> {
    entries: Vec<Entry<T>>,
    /// So many entries are in order of place, and the rest in order of serial.
    sorted: usize,
    /// The first entry of the top one is never a gap.
    chains: BinaryHeap<Reverse<Chain>>,
    /// The latest entry for each remainder of a tick. Two ticks that share one only start more chains.
    tails: Vec<Index>,
    len: usize,
    room: Room,
}

/// How many entries there may be before the gaps are closed.
#[derive(Clone, Copy, Default)]
struct Room {
    entries: usize,
    has_shrunk: bool,
    /// What was needed again after it had been given back.
    kept: usize,
}

impl<T> Agenda<T> {
    pub fn new() -> Self {
        let (entries, chains, tails) = Default::default();
        Self { entries, sorted: 0, chains, tails, len: 0, room: Room::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn next_due(&self) -> Option<Tick> {
        self.chains.peek().map(|chain| chain.0.due())
    }

    /// The serial must be above every one that it holds.
    #[inline(always)]
    pub fn insert(&mut self, place: Place, item: T) {
        if self.entries.len() >= self.room.entries {
            self.close_gaps();
        }
        self.entries.push(Entry { place, item: Some(item), next: NONE });
        self.len += 1;
        if let Some(chain) = self.link(self.entries.len() - 1) {
            self.chains.push(chain);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Place, T)> {
        self.take(self.chains.peek()?.0.first())
    }

    pub fn get(&self, place: Place) -> Option<&T> {
        self.entries[self.find(place)?].item.as_ref()
    }

    pub fn get_mut(&mut self, place: Place) -> Option<&mut T> {
        let index = self.find(place)?;
        self.entries[index].item.as_mut()
    }

    pub fn remove(&mut self, place: Place) -> Option<T> {
        Some(self.take(self.find(place)?)?.1)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &T)> {
        self.entries.iter().filter_map(|entry| Some((entry.place, entry.item.as_ref()?)))
    }

    /// Gives memory back once most of it is unused, which keeps the cost constant per removal.
    pub fn release_spare(&mut self) {
        if self.room.is_too_large_for(self.len) {
            self.close_gaps();
        }
    }

    fn find(&self, place: Place) -> Option<usize> {
        let (sorted, newer) = self.entries.split_at(self.sorted);
        sorted.binary_search_by_key(&place, |entry| entry.place).ok().or_else(|| {
            let index =
                newer.binary_search_by_key(&place.serial, |entry| entry.place.serial).ok()?;
            (newer[index].place == place).then_some(self.sorted + index)
        })
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> Option<(Place, T)> {
        let entry = &mut self.entries[index];
        let taken = (entry.place, entry.item.take()?);
        self.len -= 1;
        while let Some(mut chain) = self.chains.peek_mut() {
            match self.entries[chain.0.first()] {
                Entry { item: Some(_), .. } => break,
                Entry { next: NONE, .. } => _ = PeekMut::pop(chain),
                Entry { next, .. } => chain.0 = Chain::new(chain.0.due(), next),
            }
        }
        Some(taken)
    }

    /// Puts an entry at the end of its tick's chain, or returns the new chain that it starts.
    #[inline(always)]
    fn link(&mut self, index: usize) -> Option<Reverse<Chain>> {
        self.entries[index].next = NONE;
        let (due, index) = (self.entries[index].place.due, Index(index as u32));
        let slot = due.get() as usize & (self.tails.len() - 1);
        let tail = mem::replace(&mut self.tails[slot], index);
        match &mut self.entries[tail.0 as usize] {
            entry if entry.place.due == due && entry.item.is_some() && tail != index => {
                entry.next = index;
                None
            }
            _ => Some(Reverse(Chain::new(due, index))),
        }
    }

    #[cold]
    fn close_gaps(&mut self) {
        self.sorted =
            self.entries[..self.sorted].iter().filter(|entry| entry.item.is_some()).count();
        self.entries.retain(|entry| entry.item.is_some());
        if self.len > MOST_UNSORTED {
            self.entries.sort_unstable_by_key(|Entry { place, .. }| {
                u128::from(place.due.get()) << 64 | u128::from(place.serial)
            });
            self.sorted = self.len;
        }
        let mut chains = mem::take(&mut self.chains).into_vec();
        chains.clear();
        self.tails.clear();
        if self.room.fit_to(self.len) {
            let room = self.room.entries;
            assert!(room < NONE.0 as usize, "there are too many timers");
            self.entries.shrink_to(room);
            self.entries.reserve_exact(room - self.len);
            (chains, self.tails) = (Vec::with_capacity(room.min(MOST_KEPT)), Vec::new());
        }
        self.tails.resize(self.room.entries.next_power_of_two() / 2, Index(0));
        chains.extend((0..self.len).filter_map(|index| self.link(index)));
        self.chains = chains.into();
    }
}

impl Room {
    fn is_too_large_for(self, len: usize) -> bool {
        self.entries > (4 * len + 32).max(self.kept)
    }

    /// Says whether it has changed.
    fn fit_to(&mut self, len: usize) -> bool {
        let (must_grow, must_shrink) = (3 * len >= 2 * self.entries, self.is_too_large_for(len));
        if must_grow || must_shrink {
            self.entries = (2 * len + len / 2 + 2).max(self.kept);
        }
        if must_grow && self.has_shrunk {
            self.kept = self.entries.min(MOST_KEPT);
        }
        self.has_shrunk |= must_shrink;
        must_grow || must_shrink
    }
}

impl<T: Clone> Clone for Agenda<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.chains.clone_from(&source.chains);
        self.tails.clone_from(&source.tails);
        (self.sorted, self.len, self.room) = (source.sorted, source.len, source.room);
    }
}
