//! Finds a timer by its id.
//!
//! It is a hash table that grows and shrinks by one chain at a time, which is called linear hashing.
//! An ordinary table would stop now and then to hash all its timers again.

use alloc::vec::Vec;
use core::{iter, mem};

use super::timer::{Index, NONE, Place, Timers};

#[derive(Default)]
pub(super) struct Names {
    /// The first timer of each chain.
    pub chains: Vec<Index>,
}

impl Names {
    pub fn find<E>(&self, timers: &Timers<E>, name: Place) -> Option<Index> {
        let some = |index| Some(index).filter(|index| *index != NONE);
        let first = some(self.first_of(name));
        iter::successors(first, |index| some(timers[*index].namesake))
            .find(|index| timers[*index].name == name)
    }

    /// The first timer of the chain that `name` belongs to.
    #[inline]
    pub fn first_of(&self, name: Place) -> Index {
        self.chains.get(self.chain_of(name)).copied().unwrap_or(NONE)
    }

    #[inline(always)]
    pub fn insert<E>(&mut self, timers: &mut Timers<E>, index: Index) {
        let chain = self.chain_of(timers[index].name);
        timers[index].namesake = mem::replace(&mut self.chains[chain], index);
    }

    /// Makes the link to `old`, which has `name`, lead to `new`.
    #[inline(always)]
    pub fn replace<E>(&mut self, timers: &mut Timers<E>, name: Place, old: Index, new: Index) {
        let chain = self.chain_of(name);
        let mut link = &mut self.chains[chain];
        while *link != old {
            let next = *link;
            link = &mut timers[next].namesake;
        }
        *link = new;
    }

    pub fn add_a_chain<E>(&mut self, timers: &mut Timers<E>) {
        let new = self.chains.len();
        self.chains.push(NONE);
        let first = mem::replace(&mut self.chains[new - (new + 1).next_power_of_two() / 2], NONE);
        self.insert_all(timers, first);
    }

    pub fn remove_a_chain<E>(&mut self, timers: &mut Timers<E>) {
        let first = self.chains.pop().unwrap_or(NONE);
        self.insert_all(timers, first);
    }

    fn insert_all<E>(&mut self, timers: &mut Timers<E>, mut index: Index) {
        while index != NONE {
            let next = timers[index].namesake;
            self.insert(timers, index);
            index = next;
        }
    }

    /// Serials are stretched by 1.06, so those of a steady load follow each other and never collide.
    /// The factor is irrational, so no regular pattern of survivors shares a chain either.
    #[inline(always)]
    fn chain_of(&self, name: Place) -> usize {
        let stretch = (u128::from(name.serial) * 0x0F1B_BCDC_BFA5_3E0B) >> 64;
        let hash = name.serial.wrapping_add(stretch as u64) as usize;
        let mask = usize::MAX >> (self.chains.len() | 1).leading_zeros();
        if hash & mask < self.chains.len() { hash & mask } else { hash & mask >> 1 }
    }
}
