mod agenda;
mod repeats;
#[cfg(feature = "serde")]
mod saved;

use alloc::vec::Vec;
use core::hash::{Hash, Hasher};
use core::{fmt, iter, mem};

use self::agenda::{Agenda, Place};
use self::repeats::{RepeatIndex, Repeats};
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
    agenda: Agenda<Timer<E>>,
    repeats: Repeats,
    next_serial: u64,
    /// Set with the first timer that repeats, so that other events need not be `Clone`.
    clone_event: Option<fn(&E) -> E>,
}

#[derive(Clone)]
struct Timer<E> {
    event: E,
    repeat: Option<RepeatIndex>,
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
        Self {
            agenda: Agenda::new(),
            repeats: Repeats::default(),
            next_serial: 0,
            clone_event: None,
        }
    }

    /// Fires `event` once, at `due`. If that has passed, it is due at once.
    pub fn schedule_at(&mut self, due: Tick, event: E) -> TimerId {
        let place = self.next_place(due);
        self.insert(place, None, event);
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
        self.insert(place, Some(Repeat { id: TimerId(place), period }), event);
        Ok(TimerId(place))
    }

    /// Ends a timer and returns its event, or `None` if it has already ended.
    pub fn cancel(&mut self, id: TimerId) -> Option<E> {
        let timer = self.agenda.remove(self.place_of(id)?)?;
        Some(self.end(timer))
    }

    /// Takes the next event that is due at or before `now`, with the tick at which it was due.
    ///
    /// Call it in a loop with [`Step::tick`](crate::Step::tick). A repeating timer that is late
    /// by several periods gives each of its firings.
    pub fn pop_due(&mut self, now: Tick) -> Option<(Tick, E)> {
        let due = self.next_due().filter(|due| *due <= now)?;
        Some((due, self.fire_first()?))
    }

    /// When the earliest timer is due. A world coasts at most `from.tick().until(due)`.
    pub fn next_due(&self) -> Option<Tick> {
        self.agenda.next_due()
    }

    /// When one timer is next due, or `None` if it has ended.
    pub fn due_at(&self, id: TimerId) -> Option<Tick> {
        self.place_of(id).map(|place| place.due)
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
        let timers: Vec<_> =
            self.listed().iter().map(|timer| (timer.id(), timer.place())).collect();
        for (id, place) in timers {
            if self.agenda.get_mut(place).is_some_and(|timer| !keep(id, &mut timer.event)) {
                self.cancel(id);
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

    #[inline(always)]
    fn insert(&mut self, place: Place, repeat: Option<Repeat>, event: E) {
        let repeat = repeat.map(|repeat| self.repeats.insert(repeat, place));
        self.agenda.insert(place, Timer { event, repeat });
    }

    fn place_of(&self, id: TimerId) -> Option<Place> {
        let is_one_shot = self.agenda.get(id.0).is_some_and(|timer| timer.repeat.is_none());
        if is_one_shot { Some(id.0) } else { self.repeats.place_of(id) }
    }

    // Out of line, so that a tick with nothing due stays a comparison.
    #[inline(never)]
    fn fire_first(&mut self) -> Option<E> {
        let (Place { due, .. }, timer) = self.agenda.pop()?;
        let Some(index) = timer.repeat else { return Some(self.end(timer)) };
        let period = self.repeats.get(index).period;
        let again = self.next_place(due + period);
        if due.until(again.due) < period {
            return Some(self.end(timer));
        }
        let event = self.clone_event?(&timer.event);
        self.repeats.move_to(index, again);
        self.agenda.insert(again, timer);
        Some(event)
    }

    /// For a timer that has left the agenda for good.
    #[inline(always)]
    fn end(&mut self, Timer { event, repeat }: Timer<E>) -> E {
        if let Some(moved) = repeat.and_then(|index| self.repeats.remove(index)) {
            self.agenda.get_mut(moved).expect("every repeat is in the agenda").repeat = repeat;
        }
        self.agenda.release_spare();
        event
    }

    fn next_place(&mut self, due: Tick) -> Place {
        let serial = self.next_serial;
        self.next_serial += 1;
        Place { due, serial }
    }

    fn listing<'a>(&self, Place { due, serial }: Place, timer: &'a Timer<E>) -> Listed<&'a E> {
        let repeat = timer.repeat.map(|index| self.repeats.get(index));
        Listed { due, serial, repeat, event: &timer.event }
    }

    /// In firing order.
    fn listed(&self) -> Vec<Listed<&E>> {
        let mut all: Vec<_> =
            self.agenda.iter().map(|(place, timer)| self.listing(place, timer)).collect();
        all.sort_unstable_by_key(Listed::place);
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
        let repeats = mem::take(&mut self.repeats);
        let timers = iter::from_fn(|| self.agenda.pop());
        let mut timers: Vec<_> =
            timers.map(|(place, timer)| (change.applied(TimerId(place)).0, timer)).collect();
        timers.sort_unstable_by_key(|(place, _)| place.serial);
        self.agenda = Agenda::new();
        for (place, Timer { event, repeat }) in timers {
            let changed = |Repeat { id, period }| Repeat {
                id: change.applied(id),
                period: change.applied(period),
            };
            self.insert(place, repeat.map(|index| changed(repeats.get(index))), event);
        }
    }
}

impl<E: Clone> Clone for Scheduler<E> {
    fn clone(&self) -> Self {
        Self { agenda: self.agenda.clone(), repeats: self.repeats.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.agenda.clone_from(&source.agenda);
        self.repeats.copy_from(&source.repeats);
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
        let is_in_both = |(place, timer)| {
            let theirs = other.agenda.get(place).map(|theirs| other.listing(place, theirs));
            theirs == Some(self.listing(place, timer))
        };
        (self.next_serial, self.len()) == (other.next_serial, other.len())
            && self.agenda.iter().all(is_in_both)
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
