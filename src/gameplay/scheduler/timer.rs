//! One timer, with its links into the structures that order and find it.

use alloc::vec::Vec;
use core::ops;

use crate::time::{Tick, Ticks};

/// A timer's turn: its tick, and a number that grows with every scheduling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub due: Tick,
    pub serial: u64,
}

impl Place {
    /// As one number, which compares without a branch.
    #[inline]
    pub fn key(self) -> u128 {
        u128::from(self.due.get()) << 64 | u128::from(self.serial)
    }
}

/// Where a timer lies in the one vector that holds them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Index(pub u32);

pub(super) const NONE: Index = Index(u32::MAX);

#[derive(Clone)]
pub(super) struct Timer<E> {
    pub place: Place,
    /// Its first place, which is its id.
    pub name: Place,
    /// Zero if it fires once.
    pub period: Ticks,
    /// In the wheel, its neighbours within its tick. In the heap, `NONE` and its position there.
    pub previous: Index,
    pub next: Index,
    /// The next timer whose name has the same hash.
    pub namesake: Index,
    /// `None` if it has left.
    pub event: Option<E>,
}

impl<E> Timer<E> {
    #[inline]
    pub fn new(place: Place, name: Place, period: Ticks, event: E) -> Self {
        Self { place, name, period, previous: NONE, next: NONE, namesake: NONE, event: Some(event) }
    }

    #[inline]
    pub fn is_in_the_heap(&self) -> bool {
        self.previous == NONE
    }
}

pub(super) type Timers<E> = Vec<Timer<E>>;

impl<E> ops::Index<Index> for Timers<E> {
    type Output = Timer<E>;

    #[inline]
    fn index(&self, index: Index) -> &Timer<E> {
        &self[index.0 as usize]
    }
}

impl<E> ops::IndexMut<Index> for Timers<E> {
    #[inline]
    fn index_mut(&mut self, index: Index) -> &mut Timer<E> {
        &mut self[index.0 as usize]
    }
}
