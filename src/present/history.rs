use alloc::collections::VecDeque;
use core::mem;

use super::{Interpolate, PresentationInstant};
use crate::time::{ChangeRate, Moment, RateChange, SimTime, Tick, TickRate, Ticks};

/// A value's latest states by time, which can be read anywhere between them.
///
/// Use it for snapshots from a server, for a trail or a delayed camera, for a system that runs at
/// another rate, and for lag compensation. It is ordinary data: it is compared, hashed and saved.
///
/// It counts in the rate of the first time that it was given. A later time of another rate counts
/// as the first tick that is not before it. An instant of any rate samples it exactly.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let rate = TickRate::hz(10);
/// let mut x = History::new(32);
/// x.insert(SimTime::new(Tick::new(4), rate), 40.0);
/// x.insert(SimTime::new(Tick::new(1), rate), 10.0); // it arrived late
///
/// let mut clock = SimulationClock::new(ManualSource::new(), rate);
/// clock.advance_by(Duration::from_millis(350), &mut step_fn(|_| {}));
/// assert_eq!(x.sample(clock.render_time()), Some(25.0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct History<T> {
    capacity: u32,
    /// `None` while there is no entry.
    rate: Option<TickRate>,
    /// In order of tick.
    entries: VecDeque<Entry<T>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry<T> {
    tick: Tick,
    /// Whether the value jumped here from the entry before.
    teleport: bool,
    value: T,
}

/// # Writing
impl<T> History<T> {
    /// A history that keeps the latest `capacity` ticks that it is given, and at most 2³² − 1.
    /// It always keeps one. Once it is full it allocates nothing.
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity: capacity.try_into().unwrap_or(u32::MAX),
            rate: None,
            entries: VecDeque::new(),
        }
    }

    /// Sets the state at `time`. Times may come in any order, and the same tick replaces the value.
    pub fn insert(&mut self, time: SimTime, value: T) {
        self.put(time, value, false);
    }

    /// In the step whose time is `now`: sets the state that the step leads to.
    pub fn record(&mut self, now: SimTime, value: T) {
        self.insert(now + Ticks::ONE, value);
    }

    /// [`insert`](Self::insert) for a jump. The state before it holds until `time`, so nothing is
    /// drawn across the gap.
    pub fn insert_teleport(&mut self, time: SimTime, value: T) {
        self.put(time, value, true);
    }

    /// [`record`](Self::record) for a jump. It stays a jump if the tick is recorded again.
    pub fn record_teleport(&mut self, now: SimTime, value: T) {
        self.insert_teleport(now + Ticks::ONE, value);
    }

    /// Forgets the states at `time` and after, as for a load or a rollback.
    pub fn forget_from(&mut self, time: SimTime) {
        let first = self.rate.map_or(Tick::ZERO, |rate| time.tick_at(rate));
        self.entries.truncate(self.entries.partition_point(|entry| entry.tick < first));
        self.rate = self.rate.filter(|_| !self.entries.is_empty());
    }

    /// Moves every state alike, as for a floating-origin shift.
    pub fn shift(&mut self, mut by: impl FnMut(&mut T)) {
        self.entries.iter_mut().for_each(|entry| by(&mut entry.value));
    }

    /// Keeps what it takes to sample at `moment` or later.
    pub(crate) fn forget_what_has_passed(&mut self, moment: Moment) {
        self.entries.drain(..self.count_until(moment.tick()).saturating_sub(1));
    }

    fn put(&mut self, time: SimTime, value: T, teleport: bool) {
        let rate = self.rate.unwrap_or(time.rate());
        let entry = Entry { tick: time.tick_at(rate), teleport, value };
        let mut index = self.count_until(entry.tick);
        if index > 0 && self.entries[index - 1].tick == entry.tick {
            let old = &mut self.entries[index - 1];
            *old = Entry { teleport: teleport || old.teleport, ..entry };
            return;
        }
        self.capacity = self.capacity.max(1);
        if self.entries.len() >= self.capacity as usize {
            let Some(earlier) = index.checked_sub(1) else { return };
            self.entries.pop_front();
            index = earlier;
        }
        self.entries.insert(index, entry);
        self.rate = Some(rate);
    }
}

/// # Reading
///
/// Before the first state and after the last, that state holds. Each gives `None` if it is empty.
impl<T> History<T> {
    /// The value to draw, between the states on either side of `at`.
    #[inline]
    pub fn sample(&self, at: PresentationInstant) -> Option<T>
    where
        T: Interpolate + Clone,
    {
        let (tick, fraction) = at.state_position(self.rate?);
        self.between(tick, fraction)
    }

    /// The latest state that `at` has reached, for a value that has nothing in between.
    pub fn sample_discrete(&self, at: PresentationInstant) -> Option<&T> {
        let (tick, _) = at.state_position(self.rate?);
        self.entries.get(self.count_until(tick).saturating_sub(1)).map(|entry| &entry.value)
    }

    /// [`sample`](Self::sample), but past the last state it goes on as between the last two, for at
    /// most `most` of the history's ticks. After a teleport it does not go on.
    ///
    /// This calls [`Interpolate::interpolate`] backwards, with a negative alpha.
    pub fn sample_extrapolated(&self, at: PresentationInstant, most: Ticks) -> Option<T>
    where
        T: Interpolate + Clone,
    {
        let (tick, fraction) = at.state_position(self.rate?);
        let mut newest_first = self.entries.iter().rev();
        match (newest_first.next(), newest_first.next()) {
            (Some(last), Some(before)) if tick >= last.tick && !last.teleport => {
                let beyond = (last.tick.until(tick).get() as f64 + fraction).min(most.get() as f64);
                let span = before.tick.until(last.tick).get() as f64;
                Some(last.value.interpolate(&before.value, -beyond / span))
            }
            _ => self.between(tick, fraction),
        }
    }

    /// The value at `moment`, in the history's own ticks. This is for game state: where a target
    /// was when the shooter saw it.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let at = |tick| SimTime::new(Tick::new(tick), TickRate::HZ_60);
    /// let mut x = History::new(8);
    /// x.insert(at(10), 0.0);
    /// x.insert(at(12), 8.0);
    /// assert_eq!(x.value_at(tickwarp::sync::Moment::new(Tick::new(11), 0.5)), Some(6.0));
    /// ```
    pub fn value_at(&self, moment: Moment) -> Option<T>
    where
        T: Interpolate + Clone,
    {
        self.between(moment.tick(), moment.fraction())
    }

    /// The states with their times, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (SimTime, &T)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((SimTime::new(entry.tick, self.rate?), &entry.value)))
    }

    /// How many states it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds no state.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    fn between(&self, tick: Tick, fraction: f64) -> Option<T>
    where
        T: Interpolate + Clone,
    {
        let reached = self.count_until(tick);
        let from = self.entries.get(reached.saturating_sub(1))?;
        Some(match self.entries.get(reached) {
            Some(to) if reached > 0 && !to.teleport => {
                let passed = from.tick.until(tick).get() as f64 + fraction;
                from.value.interpolate(&to.value, passed / from.tick.until(to.tick).get() as f64)
            }
            _ => from.value.clone(),
        })
    }

    /// How many entries are at or before `tick`.
    #[inline]
    fn count_until(&self, tick: Tick) -> usize {
        // Most reads are near the end. So stride back from there, and then halve.
        let is_later = |index: usize| self.entries[index].tick > tick;
        let (mut low, mut high, mut stride) = (0, self.entries.len(), 1);
        while low < high {
            let probe = high - stride.min((high - low).div_ceil(2));
            if is_later(probe) {
                high = probe
            } else {
                low = probe + 1
            }
            stride = stride.saturating_mul(2);
        }
        low
    }
}

/// Unlike other times, these are rounded down, so that a sample never goes back to an earlier state.
/// Of states that come to share a tick, the latest stays.
impl<T> ChangeRate for History<T> {
    fn change_rate(&mut self, change: RateChange) {
        let Some(old) = self.rate else { return };
        let mut states = VecDeque::<Entry<T>>::with_capacity(self.entries.capacity());
        // Newest first, so that the first state to claim a tick keeps it.
        for mut entry in mem::take(&mut self.entries).into_iter().rev() {
            if entry.tick < Tick::MAX {
                entry.tick = SimTime::new(entry.tick, old).last_tick_at(change.new_rate());
            }
            match states.front_mut() {
                // The state that a teleport left is drawn up to it, so it needs a tick of its own.
                Some(later) if later.teleport && later.tick > Tick::ZERO => {
                    entry.tick = entry.tick.min(later.tick - Ticks::ONE);
                }
                Some(later) if later.tick <= entry.tick => {
                    later.teleport |= entry.teleport;
                    continue;
                }
                _ => {}
            }
            states.push_front(entry);
        }
        (self.entries, self.rate) = (states, Some(change.new_rate()));
    }
}

#[cfg(feature = "serde")]
mod saved {
    use alloc::collections::VecDeque;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Entry, History, TickRate};
    use crate::Error;
    use crate::sim::format::{Version, require};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "History")]
    struct Saved<L> {
        version: Version<1>,
        capacity: u32,
        rate: Option<TickRate>,
        entries: L,
    }

    impl<T: Serialize> Serialize for History<T> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Self { capacity, rate, entries } = self;
            Saved { version: Version, capacity: *capacity, rate: *rate, entries }
                .serialize(serializer)
        }
    }

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for History<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            validate(Saved::deserialize(deserializer)?).map_err(de::Error::custom)
        }
    }

    fn validate<T>(saved: Saved<VecDeque<Entry<T>>>) -> Result<History<T>, Error> {
        let Saved { capacity, rate, entries, .. } = saved;
        require(entries.len() <= capacity as usize, "a history holds more than its capacity")?;
        require(
            rate.is_none() == entries.is_empty(),
            "a history has a rate only if it has entries",
        )?;
        require(
            entries.iter().is_sorted_by(|a, b| a.tick < b.tick),
            "a history's ticks are out of order",
        )?;
        Ok(History { capacity, rate, entries })
    }
}
