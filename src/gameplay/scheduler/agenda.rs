//! Items in order of tick and then of arrival, with removal.
//!
//! Each tick has its own list, found by hash, and a heap orders only the ticks. So the more timers
//! share a tick, the less each one costs.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::mem;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::lists::{List, Lists};
use crate::time::Tick;

/// Where an item is: its tick, and a number that grows with every insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub due: Tick,
    pub serial: u64,
}

#[derive(Clone)]
pub(super) struct Agenda<T> {
    lists: Lists<T>,
    by_due: HashMap<Tick, List>,
    /// The keys of `by_due`, which alone decide any order. Below the top there may also be ticks
    /// whose items were all removed.
    dues: BinaryHeap<Reverse<Tick>>,
    len: usize,
}

impl<T> Agenda<T> {
    pub fn new() -> Self {
        Self { lists: Lists::new(), by_due: HashMap::new(), dues: BinaryHeap::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn next_due(&self) -> Option<Tick> {
        self.dues.peek().map(|due| due.0)
    }

    /// `serial` must be above every serial that its tick already holds.
    #[inline(always)]
    pub fn insert(&mut self, Place { due, serial }: Place, item: T) {
        if self.dues.len() == self.dues.capacity() {
            self.make_room();
        }
        self.len += 1;
        match self.by_due.entry(due) {
            Entry::Occupied(list) => self.lists.push(list.into_mut(), serial, item),
            Entry::Vacant(list) => {
                list.insert(self.lists.start(serial, item));
                self.dues.push(Reverse(due));
            }
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Place, T)> {
        let due = self.next_due()?;
        let (serial, item, ended) = self.lists.pop(self.by_due.get_mut(&due)?);
        self.count_out(due, ended);
        Some((Place { due, serial }, item))
    }

    pub fn get(&self, place: Place) -> Option<&T> {
        self.lists.get(self.by_due.get(&place.due)?, place.serial)
    }

    pub fn get_mut(&mut self, place: Place) -> Option<&mut T> {
        self.lists.get_mut(self.by_due.get(&place.due)?, place.serial)
    }

    pub fn remove(&mut self, place: Place) -> Option<T> {
        let (item, ended) = self.lists.remove(self.by_due.get_mut(&place.due)?, place.serial)?;
        self.count_out(place.due, ended);
        Some(item)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &T)> {
        self.by_due.iter().flat_map(|(&due, &list)| {
            self.lists.iter(list).map(move |(serial, item)| (Place { due, serial }, item))
        })
    }

    /// Gives memory back once most of it is unused, which keeps the cost constant per removal.
    pub fn release_spare(&mut self) {
        if self.lists.is_mostly_unused() {
            self.move_to_new_storage();
        }
    }

    #[cold]
    fn move_to_new_storage(&mut self) {
        let mut old = mem::replace(self, Self::new());
        while let Some((place, item)) = old.pop() {
            self.insert(place, item);
        }
        self.lists.succeed(&old.lists);
    }

    fn count_out(&mut self, due: Tick, ended_its_list: bool) {
        self.len -= 1;
        if ended_its_list {
            self.by_due.remove(&due);
            if self.next_due() == Some(due) {
                self.dues.pop();
            }
            while self.dues.len() > self.by_due.len()
                && self.next_due().is_some_and(|due| !self.by_due.contains_key(&due))
            {
                self.dues.pop();
            }
        }
    }

    /// Clears the heap of ticks that hold nothing, and leaves it at most half full.
    #[cold]
    fn make_room(&mut self) {
        self.dues.clear();
        self.dues.reserve(2 * self.by_due.len() + 1);
        self.dues.extend(self.by_due.keys().copied().map(Reverse));
        // A table that is at most half full reuses what removals leave behind, and does not grow.
        self.by_due.reserve(2 * self.dues.capacity() - self.by_due.len());
    }
}
