mod agenda;
mod repeats;
#[cfg(feature = "serde")]
mod saved;

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use self::agenda::{Agenda, Place};
use self::repeats::Repeats;
use crate::Error;
use crate::time::{Tick, Ticks};

/// Names one timer of one [`Scheduler`].
///
/// Ids are never reused, so one whose timer has ended cancels nothing, after a save and load too.
/// In JSON and TOML it is text, so it can be a map's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(Place);

/// Events that fire at given ticks: in order of due tick, then of scheduling.
///
/// [`next_due`](Self::next_due) is exact, so a world can coast straight to its next event.
/// Memory follows the live timers, however many were cancelled.
///
/// ```
/// use tickwarp::{Scheduler, Tick};
///
/// let mut timers = Scheduler::new();
/// let fuse = timers.schedule_at(Tick::new(30), "explode");
/// timers.schedule_at(Tick::new(90), "respawn");
///
/// assert_eq!(timers.cancel(fuse), Some("explode"));
/// assert_eq!(timers.next_due(), Some(Tick::new(90)));
/// assert_eq!(timers.pop_due(Tick::new(90)), Some((Tick::new(90), "respawn")));
/// ```
#[derive(Clone)]
pub struct Scheduler<E> {
    one_shots: Agenda<E>,
    repeats: Repeats<E>,
    next_serial: u64,
}

/// A timer as it is compared and saved, free of how it is stored.
#[derive(Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Listed<E> {
    due: Tick,
    serial: u64,
    repeat: Option<Repeat>,
    event: E,
}

#[derive(Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Repeat {
    id: TimerId,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::sim::format::period"))]
    period: Ticks,
}

impl<E> Scheduler<E> {
    /// A scheduler with no timers.
    pub fn new() -> Self {
        Self { one_shots: Agenda::new(), repeats: Repeats::new(), next_serial: 0 }
    }

    /// Fires `event` once, at `due`. If that has passed, it is due at once.
    pub fn schedule_at(&mut self, due: Tick, event: E) -> TimerId {
        let place = self.next_place(due);
        self.one_shots.insert(place, event);
        TimerId(place)
    }

    /// Fires `event` at `first` and every `period` after, until it is cancelled or would pass
    /// [`Tick::MAX`]. Among the events of a tick, a repeat counts as scheduled when it last fired.
    ///
    /// # Errors
    /// If `period` is zero.
    pub fn schedule_every(&mut self, first: Tick, period: Ticks, event: E) -> Result<TimerId, Error>
    where
        E: Clone,
    {
        let period = period.checked_period()?;
        let place = self.next_place(first);
        self.repeats.insert(place, Repeat { id: TimerId(place), period }, event);
        Ok(TimerId(place))
    }

    /// Ends a timer and returns its event, or `None` if it has already ended.
    pub fn cancel(&mut self, id: TimerId) -> Option<E> {
        self.one_shots.remove(id.0).or_else(|| self.repeats.remove(id))
    }

    /// Takes the next event that is due at or before `now`, with the tick at which it was due.
    ///
    /// Call it in a loop with [`Step::tick`](crate::Step::tick). A repeating timer that is late
    /// by several periods gives each of its firings.
    pub fn pop_due(&mut self, now: Tick) -> Option<(Tick, E)> {
        let one_shot = self.one_shots.front();
        match self.repeats.front() {
            Some(repeat) if one_shot.is_none_or(|one_shot| repeat < one_shot) => {
                let due = Some(repeat.due).filter(|due| *due <= now)?;
                let serial = self.next_place(due).serial;
                Some((due, self.repeats.fire(due, serial)?))
            }
            _ => Some((one_shot.filter(|place| place.due <= now)?.due, self.one_shots.pop()?)),
        }
    }

    /// When the earliest timer is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.one_shots.front().into_iter().chain(self.repeats.front()).map(|place| place.due).min()
    }

    /// When one timer is next due, or `None` if it has ended.
    pub fn due_at(&self, id: TimerId) -> Option<Tick> {
        let place = if self.one_shots.contains(id.0) { id.0 } else { self.repeats.place_of(id)? };
        Some(place.due)
    }

    /// How many timers are live.
    pub fn len(&self) -> usize {
        self.one_shots.len() + self.repeats.len()
    }

    /// Whether no timer is live.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn next_place(&mut self, due: Tick) -> Place {
        let serial = self.next_serial;
        self.next_serial += 1;
        Place { due, serial }
    }

    /// In firing order.
    fn listed(&self) -> Vec<Listed<&E>> {
        let one_shots = self.one_shots.iter().map(|(Place { due, serial }, event)| Listed {
            due,
            serial,
            repeat: None,
            event,
        });
        let mut all: Vec<_> = one_shots.chain(self.repeats.listed()).collect();
        all.sort_by_key(|timer| (timer.due, timer.serial));
        all
    }
}

impl<E> Default for Scheduler<E> {
    fn default() -> Self {
        Self::new()
    }
}

/// Equal schedulers fire the same events in the same order, and give out the same ids.
impl<E: PartialEq> PartialEq for Scheduler<E> {
    fn eq(&self, other: &Self) -> bool {
        self.next_serial == other.next_serial && self.listed() == other.listed()
    }
}

impl<E: Eq> Eq for Scheduler<E> {}

impl<E: Hash> Hash for Scheduler<E> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.next_serial, self.len() as u64).hash(hasher);
        self.listed().iter().for_each(|timer| timer.hash(hasher));
    }
}

impl<E: fmt::Debug> fmt::Debug for Scheduler<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.listed()).finish()
    }
}
