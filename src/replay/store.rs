//! The one store of past states: keyframes within an allowance, and closer ones for going back.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::ops::Bound::{Excluded, Unbounded};

use super::tape::Position;
use crate::sim::GameClock;
use crate::time::Tick;

/// A state, and what the clock and the tape need in order to play on from it.
#[derive(Clone, Debug)]
pub(crate) struct Stored<K> {
    pub state: K,
    pub bytes: usize,
    pub clock: GameClock,
    pub inputs: u64,
    pub is_open: bool,
    /// The steps from the keyframe before it.
    pub steps: u64,
}

impl<K> Stored<K> {
    pub fn position(&self) -> Position {
        Position { tick: self.clock.now().tick(), inputs: self.inputs }
    }

    /// With its share of the store's own memory, which may be half empty.
    pub fn size(&self) -> usize {
        self.bytes.saturating_add(2 * size_of::<(Position, Self, Candidate)>())
    }
}

/// A keyframe that may be thinned out, by the gap that it would leave.
type Candidate = (u64, Position);

/// The most room that is kept free for rungs, in keyframes. With so many, going back through
/// 100,000 ticks takes about six steps for each.
const MOST_RUNGS: usize = 32;

#[derive(Debug)]
pub(super) struct Store<K> {
    /// The first is always kept.
    keyframes: BTreeMap<Position, Stored<K>>,
    /// Keyframes that are ever closer to where the world went back to, in order.
    rungs: Vec<Stored<K>>,
    keyframe_bytes: usize,
    rung_bytes: usize,
    candidates: BTreeSet<Candidate>,
    /// Later keyframes are not candidates yet, and there are so many of them.
    listed_until: Position,
    unlisted: usize,
    /// The gap that the last thinning left, in steps.
    pub coarseness: u64,
    pub most_keyframes: usize,
}

impl<K> Store<K> {
    pub fn new(first: Stored<K>) -> Self {
        Self {
            keyframe_bytes: first.size(),
            rung_bytes: 0,
            listed_until: first.position(),
            keyframes: BTreeMap::from([(first.position(), first)]),
            rungs: Vec::new(),
            candidates: BTreeSet::new(),
            unlisted: 0,
            coarseness: 0,
            most_keyframes: usize::MAX,
        }
    }

    pub fn bytes(&self) -> usize {
        self.keyframe_bytes.saturating_add(self.rung_bytes)
    }

    pub fn first(&self) -> &Stored<K> {
        self.keyframes.values().next().expect("the first is always kept")
    }

    /// The last keyframe at or before `position`, or else the first.
    pub fn keyframe_for(&self, position: Position) -> &Stored<K> {
        self.keyframes.range(..=position).next_back().map_or(self.first(), |(_, stored)| stored)
    }

    pub fn keyframe_after(&self, position: Position) -> Option<&Stored<K>> {
        self.keyframes.range((Excluded(position), Unbounded)).next().map(|(_, stored)| stored)
    }

    /// The best state to play to `position` from, and its steps since a keyframe.
    pub fn nearest(&self, position: Position) -> (&Stored<K>, u64) {
        let keyframe = self.keyframe_for(position);
        let rung = self.rungs.iter().filter(|rung| rung.position() <= position);
        let rung = rung.max_by_key(|rung| rung.position());
        match rung.filter(|rung| rung.position() > keyframe.position()) {
            Some(rung) => (rung, rung.steps),
            None => (keyframe, 0),
        }
    }

    /// Adds a keyframe, in place of any at its position.
    pub fn insert(&mut self, mut stored: Stored<K>) {
        let position = stored.position();
        self.keyframe_bytes = self.keyframe_bytes.saturating_add(stored.size());
        if let Some(old) = self.keyframes.get_mut(&position) {
            (self.keyframe_bytes, stored.steps) = (self.keyframe_bytes - old.size(), old.steps);
            return *old = stored;
        }
        self.unlisted += usize::from(position > self.listed_until);
        self.change_around(position, |keyframes| {
            if let Some((_, next)) = keyframes.range_mut(position..).next() {
                let ticks = position.tick.until(next.position().tick).get();
                next.steps = next.steps.saturating_sub(stored.steps).min(ticks);
            }
            keyframes.insert(position, stored);
        });
    }

    /// How many more rungs of `size` fit in `allowance`.
    pub fn room_for_rungs(&self, size: usize, allowance: usize) -> usize {
        (allowance.saturating_sub(self.bytes()) / size)
            .min(64_usize.saturating_sub(self.rungs.len()))
    }

    pub fn add_rung(&mut self, rung: Stored<K>, allowance: usize) {
        if self.room_for_rungs(rung.size(), allowance) > 0 {
            self.rung_bytes += rung.size();
            self.rungs.push(rung);
        }
    }

    /// Drops the rungs that do not lead from a keyframe to `target`. The last before `shown` stays too,
    /// since a rewind that ends on the way lands there.
    pub fn keep_rungs_to(&mut self, target: Position, shown: Tick) {
        let landing =
            self.rungs.iter().map(Stored::position).filter(|rung| rung.tick < shown).max();
        let start = self.keyframe_for(target).position();
        self.retain_rungs(|position| {
            start < position && position <= target || Some(position) == landing
        });
    }

    /// Thins the keyframes, so that they and some rungs fit in `allowance`. The newest quarter, where
    /// short seeks go, stays. Of the rest, the one that leaves the least gap goes first.
    pub fn fit(&mut self, allowance: usize) {
        let size = self.keyframe_bytes / self.keyframes.len();
        let for_keyframes = allowance - (allowance / size / 3).min(MOST_RUNGS) * size;
        while self.keyframes.len() > 1
            && (self.keyframe_bytes > for_keyframes || self.keyframes.len() > self.most_keyframes)
        {
            self.thin_one();
        }
        if self.bytes() > allowance {
            self.retain_rungs(|_| false);
        }
    }

    pub fn forget_after(&mut self, position: Position) {
        while let Some(last) = self.keyframes.keys().next_back().filter(|last| **last > position) {
            self.remove(*last);
        }
        self.listed_until = self.listed_until.min(position);
        self.retain_rungs(|rung| rung <= position);
    }

    /// Makes the last keyframe at or before `position` the first, and returns where that is.
    pub fn forget_before(&mut self, position: Position) -> Position {
        let start = self.keyframe_for(position).position();
        while self.first().position() < start {
            self.remove(self.first().position());
        }
        if self.listed_until < start {
            (self.listed_until, self.unlisted) = (start, self.unlisted - 1);
        }
        self.retain_rungs(|rung| rung > start);
        start
    }

    fn retain_rungs(&mut self, keep: impl Fn(Position) -> bool) {
        self.rungs.retain(|rung| keep(rung.position()));
        self.rung_bytes = self.rungs.iter().map(Stored::size).sum();
    }

    /// `None` for the first, and for one that is not listed.
    fn candidate(&self, position: Position) -> Option<Candidate> {
        let is_listed = position <= self.listed_until && position > self.first().position();
        let mut onwards = is_listed.then(|| self.keyframes.range(position..))?;
        let (_, own) = onwards.next().filter(|(found, _)| **found == position)?;
        Some((
            onwards.next().map_or(u64::MAX, |(_, next)| own.steps.saturating_add(next.steps)),
            position,
        ))
    }

    /// Adds or removes the keyframe at `position`, which changes the gaps of its neighbours.
    fn change_around(
        &mut self,
        position: Position,
        change: impl FnOnce(&mut BTreeMap<Position, Stored<K>>),
    ) {
        let before = self.keyframes.range(..position).next_back().map(|(before, _)| *before);
        let around = [before, Some(position), self.keyframe_after(position).map(Stored::position)];
        let candidates = |store: &Self| around.map(|position| store.candidate(position?));
        candidates(self).iter().flatten().for_each(|old| _ = self.candidates.remove(old));
        change(&mut self.keyframes);
        self.candidates.extend(candidates(self).into_iter().flatten());
    }

    fn list_the_next(&mut self) {
        let next = self.keyframe_after(self.listed_until).expect("one is unlisted").position();
        (self.listed_until, self.unlisted) = (next, self.unlisted - 1);
        self.candidates.extend(self.candidate(next));
    }

    fn thin_one(&mut self) {
        // A few at a time, so that no call has to list them all.
        let newest = (self.keyframes.len() / 4).max(1);
        (0..self.unlisted.saturating_sub(newest).min(4)).for_each(|_| self.list_the_next());
        if self.candidates.is_empty() {
            self.list_the_next();
        }
        let (gap, position) = *self.candidates.first().expect("there is more than the first");
        self.remove(position);
        self.coarseness = if gap < u64::MAX { gap } else { self.coarseness };
    }

    fn remove(&mut self, position: Position) {
        let removed = &self.keyframes[&position];
        let steps = removed.steps;
        self.keyframe_bytes = self.keyframe_bytes.saturating_sub(removed.size());
        self.unlisted -= usize::from(position > self.listed_until);
        self.change_around(position, |keyframes| {
            keyframes.remove(&position);
            keyframes
                .range_mut(position..)
                .take(1)
                .for_each(|(_, next)| next.steps = next.steps.saturating_add(steps));
        });
    }
}
