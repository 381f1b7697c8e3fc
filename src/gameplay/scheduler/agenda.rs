//! Items in order of tick and then of arrival, with removal.
//!
//! Each tick has its own list, found by hash. So an insertion compares nothing, and unlike in a
//! timing wheel no item is ever moved between levels, which is where a wheel's spikes come from.

use alloc::collections::{BTreeSet, VecDeque};
use core::mem;

use hashbrown::HashMap;

use crate::time::Tick;

/// Where an item is: its tick, and a number that grows with every insertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub due: Tick,
    pub serial: u64,
}

#[derive(Clone)]
pub(super) struct Agenda<T> {
    /// The earliest list, kept out of the map because every pop wants it. If it is empty, all is.
    first: List<T>,
    first_due: Tick,
    later: HashMap<Tick, List<T>>,
    /// The keys of `later`, which alone decide any order.
    later_dues: BTreeSet<Tick>,
    len: usize,
}

impl<T> Agenda<T> {
    pub fn new() -> Self {
        Self {
            first: List::new(),
            first_due: Tick::MAX,
            later: HashMap::new(),
            later_dues: BTreeSet::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The place of the item that pops next.
    pub fn front(&self) -> Option<Place> {
        self.first.slots.front().map(|slot| Place { due: self.first_due, serial: slot.0 })
    }

    /// `place.serial` must be above every serial that its tick already holds.
    pub fn insert(&mut self, place: Place, item: T) {
        if place.due < self.first_due {
            self.make_first(place.due);
        }
        let list = if place.due == self.first_due {
            &mut self.first
        } else {
            self.later.entry(place.due).or_insert_with(|| {
                self.later_dues.insert(place.due);
                List::new()
            })
        };
        list.slots.push_back((place.serial, Some(item)));
        self.len += 1;
    }

    pub fn pop(&mut self) -> Option<T> {
        let item = self.first.pop()?;
        self.len -= 1;
        if self.first.is_empty() {
            self.promote();
        }
        Some(item)
    }

    pub fn contains(&self, place: Place) -> bool {
        let list = if place.due == self.first_due {
            Some(&self.first)
        } else {
            self.later.get(&place.due)
        };
        list.and_then(|list| list.slots[list.position(place.serial)?].1.as_ref()).is_some()
    }

    pub fn get_mut(&mut self, place: Place) -> Option<&mut T> {
        let list = self.list_mut(place.due)?;
        let position = list.position(place.serial)?;
        list.slots[position].1.as_mut()
    }

    pub fn remove(&mut self, place: Place) -> Option<T> {
        let list = self.list_mut(place.due)?;
        let item = list.remove(place.serial)?;
        if list.is_empty() {
            if place.due == self.first_due {
                self.promote();
            } else {
                self.take_later(place.due);
            }
        }
        self.len -= 1;
        Some(item)
    }

    /// In the order of popping.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &T)> {
        let later = self.later_dues.iter().map(|due| (*due, &self.later[due]));
        [(self.first_due, &self.first)].into_iter().chain(later).flat_map(|(due, list)| {
            let slots = list.slots.iter();
            slots.filter_map(move |(serial, item)| {
                Some((Place { due, serial: *serial }, item.as_ref()?))
            })
        })
    }

    fn list_mut(&mut self, due: Tick) -> Option<&mut List<T>> {
        if due == self.first_due { Some(&mut self.first) } else { self.later.get_mut(&due) }
    }

    #[cold]
    fn make_first(&mut self, due: Tick) {
        let displaced = mem::replace(&mut self.first, List::new());
        if !displaced.is_empty() {
            self.later.insert(self.first_due, displaced);
            self.later_dues.insert(self.first_due);
        }
        self.first_due = due;
    }

    #[cold]
    fn promote(&mut self) {
        self.first_due = self.later_dues.first().copied().unwrap_or(Tick::MAX);
        self.first = self.take_later(self.first_due).unwrap_or_else(List::new);
    }

    fn take_later(&mut self, due: Tick) -> Option<List<T>> {
        self.later_dues.remove(&due);
        let list = self.later.remove(&due);
        release_spare(&mut self.later);
        list
    }
}

/// Gives memory back once most of a map is unused, which keeps the cost constant per removal.
pub(super) fn release_spare<K: Eq + core::hash::Hash, V>(map: &mut HashMap<K, V>) {
    if map.capacity() > 8 * map.len() + 16 {
        map.shrink_to(2 * map.len());
    }
}

/// The items of one tick, in order of serial. A removal leaves a gap, so that nothing shifts,
/// but never at the front.
#[derive(Clone)]
struct List<T> {
    slots: VecDeque<(u64, Option<T>)>,
    gaps: usize,
}

impl<T> List<T> {
    fn new() -> Self {
        Self { slots: VecDeque::new(), gaps: 0 }
    }

    fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    fn pop(&mut self) -> Option<T> {
        let item = self.slots.pop_front()?.1;
        self.trim();
        item
    }

    fn trim(&mut self) {
        while self.gaps > 0 && self.slots.front().is_some_and(|slot| slot.1.is_none()) {
            self.slots.pop_front();
            self.gaps -= 1;
        }
    }

    fn position(&self, serial: u64) -> Option<usize> {
        self.slots.binary_search_by_key(&serial, |slot| slot.0).ok()
    }

    fn remove(&mut self, serial: u64) -> Option<T> {
        let position = self.position(serial)?;
        let item = self.slots[position].1.take()?;
        self.gaps += 1;
        self.trim();
        if 2 * self.gaps > self.slots.len() {
            self.slots.retain(|slot| slot.1.is_some());
            self.gaps = 0;
        }
        if self.slots.capacity() > 4 * self.slots.len() {
            self.slots.shrink_to(2 * self.slots.len());
        }
        Some(item)
    }
}
