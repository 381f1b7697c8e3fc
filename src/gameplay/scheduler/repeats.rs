//! Timers that repeat. They move from tick to tick, so their id alone cannot find them.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::agenda::{Agenda, Place, release_spare};
use super::{Listed, Repeat, TimerId};
use crate::time::{Tick, Ticks};

#[derive(Clone)]
pub(super) struct Repeats<E> {
    agenda: Agenda<Timer<E>>,
    /// Where each timer is now. A firing only writes here, so it never waits for this memory.
    whereabouts: Vec<(TimerId, Place)>,
    indices: HashMap<TimerId, usize>,
}

#[derive(Clone)]
struct Timer<E> {
    /// Into `whereabouts`.
    index: usize,
    period: Ticks,
    event: E,
    /// Kept here so that one-shot events need not be `Clone`.
    clone_event: fn(&E) -> E,
}

impl<E> Repeats<E> {
    pub fn new() -> Self {
        Self { agenda: Agenda::new(), whereabouts: Vec::new(), indices: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.agenda.len()
    }

    pub fn front(&self) -> Option<Place> {
        self.agenda.front()
    }

    pub fn insert(&mut self, place: Place, Repeat { id, period }: Repeat, event: E)
    where
        E: Clone,
    {
        let index = self.whereabouts.len();
        self.whereabouts.push((id, place));
        self.indices.insert(id, index);
        self.agenda.insert(place, Timer { index, period, event, clone_event: E::clone });
    }

    /// Fires the front timer, which is at `due`, and sets it again under `serial`.
    pub fn fire(&mut self, due: Tick, serial: u64) -> Option<E> {
        let timer = self.agenda.pop()?;
        let Some(next) = due.get().checked_add(timer.period.get()) else {
            return Some(self.end(timer));
        };
        let (place, event) =
            (Place { due: Tick::new(next), serial }, (timer.clone_event)(&timer.event));
        self.whereabouts[timer.index].1 = place;
        self.agenda.insert(place, timer);
        Some(event)
    }

    pub fn place_of(&self, id: TimerId) -> Option<Place> {
        self.indices.get(&id).map(|index| self.whereabouts[*index].1)
    }

    pub fn remove(&mut self, id: TimerId) -> Option<E> {
        let timer = self.agenda.remove(self.place_of(id)?)?;
        Some(self.end(timer))
    }

    pub fn listed(&self) -> impl Iterator<Item = Listed<&E>> {
        self.agenda.iter().map(|(Place { due, serial }, timer)| {
            let repeat = Repeat { id: self.whereabouts[timer.index].0, period: timer.period };
            Listed { due, serial, repeat: Some(repeat), event: &timer.event }
        })
    }

    /// Closes the gap that a timer leaves in `whereabouts`, so that memory follows the live ones.
    fn end(&mut self, timer: Timer<E>) -> E {
        let (ended, _) = self.whereabouts.swap_remove(timer.index);
        self.indices.remove(&ended);
        if let Some(&(moved, place)) = self.whereabouts.get(timer.index) {
            self.indices.insert(moved, timer.index);
            self.agenda.get_mut(place).expect("every listed timer is in the agenda").index =
                timer.index;
        }
        release_spare(&mut self.indices);
        if self.whereabouts.capacity() > 4 * self.whereabouts.len() {
            self.whereabouts.shrink_to(2 * self.whereabouts.len());
        }
        timer.event
    }
}
