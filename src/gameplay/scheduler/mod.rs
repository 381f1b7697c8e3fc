mod agenda;
mod heap;
mod names;
#[cfg(feature = "serde")]
mod saved;
mod timer;
mod wheel;

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::{fmt, mem};

use self::agenda::Agenda;
use self::timer::{Index, Place, Timer};
use crate::Error;
use crate::time::{ChangeRate, RateChange, Tick, Ticks};

/// Names one timer of one [`Scheduler`].
///
/// Ids are never reused, so one whose timer has ended cancels nothing, after a save and load too.
/// In JSON and TOML it is text, so it can be a map's key.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut timers = Scheduler::new();
/// let fuse = timers.schedule_at(Tick::new(90), "boom");
/// assert_eq!(timers.cancel(fuse), Some("boom"));
/// assert_eq!(timers.cancel(fuse), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(Place);

/// Events that fire at given ticks: in order of due tick, then of scheduling.
///
/// [`next_due`](Self::next_due) is exact, so a world can coast straight to its next event.
/// Memory follows the live timers, however many were cancelled. Once it has grown to fit a
/// steady load, nothing is allocated. For a load that fills and drains in turn, it keeps room for
/// about 2,000 timers.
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
pub struct Scheduler<E> {
    agenda: Agenda<E>,
    next_serial: u64,
    /// Set with the first timer that repeats, so that other events need not be `Clone`.
    clone_event: Option<fn(&E) -> E>,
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

impl<'a, E> Listed<&'a E> {
    fn of(Timer { place, name, period, event, .. }: &'a Timer<E>) -> Option<Self> {
        let repeat =
            (*period > Ticks::ZERO).then_some(Repeat { id: TimerId(*name), period: *period });
        Some(Self { due: place.due, serial: place.serial, repeat, event: event.as_ref()? })
    }
}

impl<E> Listed<E> {
    fn place(&self) -> Place {
        Place { due: self.due, serial: self.serial }
    }

    fn id(&self) -> TimerId {
        self.repeat.map_or(TimerId(self.place()), |repeat| repeat.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Repeat {
    id: TimerId,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::sim::format::period"))]
    period: Ticks,
}

impl<E> Scheduler<E> {
    /// A scheduler with no timers.
    pub fn new() -> Self {
        Self { agenda: Agenda::new(), next_serial: 0, clone_event: None }
    }

    /// Fires `event` once, at `due`. If that has passed, it is due at once.
    #[inline(never)]
    pub fn schedule_at(&mut self, due: Tick, event: E) -> TimerId {
        let place = self.next_place(due);
        self.agenda.insert(Timer::new(place, place, Ticks::ZERO, event));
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
        self.clone_event = Some(E::clone);
        let place = self.next_place(first);
        self.agenda.insert(Timer::new(place, place, period, event));
        Ok(TimerId(place))
    }

    /// Ends a timer and returns its event, or `None` if it has already ended.
    pub fn cancel(&mut self, id: TimerId) -> Option<E> {
        self.agenda.remove(self.agenda.find(id.0)?)
    }

    /// Takes the next event that is due at or before `now`, with the tick at which it was due.
    ///
    /// Call it in a loop with [`Step::tick`](crate::Step::tick). A repeating timer that is late
    /// by several periods gives each of its firings.
    pub fn pop_due(&mut self, now: Tick) -> Option<(Tick, E)> {
        let (index, due) = self.agenda.first_due_by(now)?;
        Some((due, self.fire(index, due)?))
    }

    /// When the earliest timer is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.agenda.first_due_by(Tick::MAX).map(|(_, due)| due)
    }

    /// When one timer is next due, or `None` if it has ended.
    pub fn due_at(&self, id: TimerId) -> Option<Tick> {
        self.agenda.find(id.0).map(|index| self.agenda.timers()[index].place.due)
    }

    /// The live timers in firing order: each one's id, when it is next due, and its event. It sorts
    /// them first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TimerId, Tick, &E)> {
        self.listed().into_iter().map(|timer| (timer.id(), timer.due, timer.event))
    }

    /// Visits the timers in firing order, and cancels each for which `keep` returns false.
    ///
    /// ```
    /// use tickwarp::{Scheduler, Tick};
    ///
    /// let mut timers = Scheduler::new();
    /// timers.schedule_at(Tick::new(5), ("orc", "attack"));
    /// timers.schedule_at(Tick::new(9), ("elf", "flee"));
    /// timers.retain(|_, (owner, _)| *owner != "orc");
    /// assert_eq!(timers.next_due(), Some(Tick::new(9)));
    /// ```
    pub fn retain(&mut self, mut keep: impl FnMut(TimerId, &mut E) -> bool) {
        for id in self.listed().iter().map(Listed::id).collect::<Vec<_>>() {
            let index = self.agenda.find(id.0).expect("it was just listed");
            if self.agenda.event_mut(index).is_some_and(|event| !keep(id, event)) {
                self.agenda.remove(index);
            }
        }
    }

    /// Cancels every timer. Their ids are still never used again, unlike with a new scheduler.
    pub fn clear(&mut self) {
        *self = Self { next_serial: self.next_serial, ..Self::new() };
    }

    /// How many timers are live.
    pub fn len(&self) -> usize {
        self.agenda.len()
    }

    /// Whether no timer is live.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    // Out of line, so that a tick with nothing due stays a comparison.
    #[inline(never)]
    fn fire(&mut self, index: Index, due: Tick) -> Option<E> {
        self.agenda.turn_to(due);
        let period = self.agenda.timers()[index].period;
        if let Some(clone_event) = self.clone_event.filter(|_| period > Ticks::ZERO) {
            let again = self.next_place(due + period);
            if due.until(again.due) == period {
                self.agenda.postpone(index, again);
                return self.agenda.timers()[index].event.as_ref().map(clone_event);
            }
        }
        self.agenda.remove(index)
    }

    /// Takes timers in firing order.
    fn fill(&mut self, timers: impl IntoIterator<Item = Timer<E>>) {
        for timer in timers {
            if self.is_empty() {
                self.agenda.turn_to(timer.place.due);
            }
            self.agenda.insert(timer);
        }
    }

    fn next_place(&mut self, due: Tick) -> Place {
        let serial = self.next_serial;
        self.next_serial += 1;
        Place { due, serial }
    }

    /// In firing order.
    fn listed(&self) -> Vec<Listed<&E>> {
        let mut all: Vec<_> = self.agenda.timers().iter().filter_map(Listed::of).collect();
        all.sort_unstable_by_key(|timer| timer.place().key());
        all
    }
}

/// An id that is kept across a change must be converted too.
impl ChangeRate for TimerId {
    fn change_rate(&mut self, change: RateChange) {
        self.0.due.change_rate(change);
    }
}

/// Timers that come to share a tick fire in the order of their scheduling. Events stay as they
/// are; [`retain`](Scheduler::retain) can change them.
impl<E> ChangeRate for Scheduler<E> {
    fn change_rate(&mut self, change: RateChange) {
        let mut timers = mem::replace(&mut self.agenda, Agenda::new()).into_timers();
        for timer in &mut timers {
            timer.place.due.change_rate(change);
            timer.name.due.change_rate(change);
            timer.period.change_rate(change);
        }
        timers.sort_unstable_by_key(|timer| timer.place.key());
        self.fill(timers);
    }
}

impl<E: Clone> Clone for Scheduler<E> {
    fn clone(&self) -> Self {
        Self { agenda: self.agenda.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.agenda.clone_from(&source.agenda);
        (self.next_serial, self.clone_event) = (source.next_serial, source.clone_event);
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
        let is_in_both = |timer: Listed<&E>| {
            let theirs = other.agenda.find(timer.id().0);
            theirs.and_then(|index| Listed::of(&other.agenda.timers()[index])) == Some(timer)
        };
        (self.next_serial, self.len()) == (other.next_serial, other.len())
            && self.agenda.timers().iter().filter_map(Listed::of).all(is_in_both)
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
