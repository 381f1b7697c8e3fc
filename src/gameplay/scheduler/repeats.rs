//! Where the timers that repeat are now. They move from tick to tick, so their id alone cannot
//! find them.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::agenda::Place;
use super::{Repeat, TimerId};

/// An index into `Repeats::timers`, so that a firing needs no search.
#[derive(Clone, Copy)]
pub(super) struct RepeatIndex(u32);

#[derive(Clone, Default)]
pub(super) struct Repeats {
    timers: Vec<(Repeat, Place)>,
    indices: HashMap<TimerId, RepeatIndex>,
}

impl Repeats {
    pub fn insert(&mut self, repeat: Repeat, place: Place) -> RepeatIndex {
        let index = RepeatIndex(self.timers.len().try_into().expect("there are under 2³² timers"));
        self.timers.push((repeat, place));
        self.indices.insert(repeat.id, index);
        index
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.timers.clone_from(&source.timers);
        self.indices.clone_from(&source.indices);
    }

    pub fn get(&self, index: RepeatIndex) -> Repeat {
        self.timers[index.0 as usize].0
    }

    pub fn place_of(&self, id: TimerId) -> Option<Place> {
        self.indices.get(&id).map(|index| self.timers[index.0 as usize].1)
    }

    pub fn move_to(&mut self, index: RepeatIndex, place: Place) {
        self.timers[index.0 as usize].1 = place;
    }

    /// Another timer may take over the index. If so, this returns that timer's place.
    pub fn remove(&mut self, index: RepeatIndex) -> Option<Place> {
        let (ended, _) = self.timers.swap_remove(index.0 as usize);
        self.indices.remove(&ended.id);
        if self.timers.capacity() > 4 * self.timers.len() + 16 {
            self.timers.shrink_to(2 * self.timers.len());
            self.indices.shrink_to(2 * self.timers.len());
        }
        let &(moved, place) = self.timers.get(index.0 as usize)?;
        self.indices.insert(moved.id, index);
        Some(place)
    }
}
