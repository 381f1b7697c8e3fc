//! Copies of a world, kept within a memory budget.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use crate::Error;
use crate::sim::GameClock;
use crate::time::{SimTime, Tick, Ticks};

/// A copy of a world's state, from which a [`Timeline`](super::Timeline) can play on.
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::replay::{Keyframe, Timeline};
///
/// let (clock, birds) = (SimulationClock::new(ManualSource::new(), TickRate::HZ_60), vec![[0.0_f32; 2]; 1000]);
/// let used = |keyframe| Timeline::<_, ()>::new(birds.clone(), &clock, 1 << 20, keyframe).unwrap().used_bytes();
///
/// assert!(used(|birds| Keyframe::cloned(birds, size_of_val(&birds[..]))) >= 8000);
/// assert!(used(|birds| {
///     let bytes = postcard::to_stdvec(birds).unwrap();
///     Keyframe::saved(bytes, |birds, bytes| *birds = postcard::from_bytes(bytes).unwrap())
/// }) >= 8000);
/// ```
pub struct Keyframe<W>(Form<W>);

enum Form<W> {
    Cloned { world: Box<W>, heap_bytes: usize, load: fn(&mut W, &W) },
    Saved { bytes: Box<[u8]>, load: fn(&mut W, &[u8]) },
}

impl<W> Keyframe<W> {
    /// A clone of `world`, which holds `heap_bytes` in its vectors, maps and boxes. The budget is
    /// only as true as that figure.
    pub fn cloned(world: &W, heap_bytes: usize) -> Self
    where
        W: Clone,
    {
        Self(Form::Cloned { world: Box::new(world.clone()), heap_bytes, load: W::clone_from })
    }

    /// A serialized state, and the function that puts it into a world. The world need not be
    /// `Clone`, and its size is known exactly.
    pub fn saved(bytes: Vec<u8>, load: fn(&mut W, &[u8])) -> Self {
        Self(Form::Saved { bytes: bytes.into(), load })
    }

    fn size(&self) -> usize {
        let contents = match &self.0 {
            Form::Cloned { heap_bytes, .. } => heap_bytes.saturating_add(size_of::<W>()),
            Form::Saved { bytes, .. } => bytes.len(),
        };
        // The list of entries may be half empty.
        contents.saturating_add(2 * size_of::<Entry<W>>())
    }
}

impl<W> fmt::Debug for Keyframe<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyframe").field("size", &self.size()).finish_non_exhaustive()
    }
}

pub(super) struct Entry<W> {
    pub clock: GameClock,
    /// Counts the keyframes that were taken, so that thinning leaves even gaps.
    serial: u64,
    keyframe: Keyframe<W>,
}

impl<W> Entry<W> {
    pub fn tick(&self) -> Tick {
        self.clock.now().tick()
    }

    /// Returns the clock that goes with the state.
    pub fn load_into(&self, world: &mut W) -> GameClock {
        match &self.keyframe.0 {
            Form::Cloned { world: copy, load, .. } => load(world, copy),
            Form::Saved { bytes, load } => load(world, bytes),
        }
        self.clock.clone()
    }
}

pub(super) struct Keyframes<W> {
    /// In order of time. The first is always kept.
    entries: Vec<Entry<W>>,
    last_serial: u64,
    pub spacing: Ticks,
    /// The last keyframe that the world has passed, and the steps since.
    since: (Tick, Ticks),
    budget: usize,
    used: usize,
}

impl<W> Keyframes<W> {
    pub fn new(clock: GameClock, keyframe: Keyframe<W>, budget: usize) -> Result<Self, Error> {
        let used = keyframe.size();
        if used > budget {
            return Err(Error::BudgetTooSmall { budget, needed: used });
        }
        Ok(Self {
            spacing: Ticks::new(900),
            since: (clock.now().tick(), Ticks::ZERO),
            entries: vec![Entry { clock, serial: 0, keyframe }],
            last_serial: 0,
            budget,
            used,
        })
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn first(&self) -> &Entry<W> {
        &self.entries[0]
    }

    fn last(&self) -> &Entry<W> {
        &self.entries[self.entries.len() - 1]
    }

    pub fn at_or_before(&self, tick: Tick) -> &Entry<W> {
        &self.entries[self.count_up_to(tick) - 1]
    }

    /// Puts the last state at or before `tick` into `world`, and returns its clock.
    pub fn go_to(&mut self, tick: Tick, world: &mut W) -> GameClock {
        let clock = self.at_or_before(tick).load_into(world);
        self.since = (clock.now().tick(), Ticks::ZERO);
        clock
    }

    /// Counts a step that led to `now`, and takes a keyframe if one is due. Steps in the past count
    /// too, since a branch can make them the newest.
    pub fn count_step(&mut self, now: SimTime, take: impl FnOnce() -> Keyframe<W>) {
        let is_past_all = now.tick() > self.last().tick();
        let passed = if is_past_all { self.last() } else { self.at_or_before(now.tick()) }.tick();
        let (counted, steps) = self.since;
        let steps = if counted == passed { steps } else { Ticks::ZERO };
        self.since = (passed, steps + passed.until(now.tick()).min(Ticks::ONE));
        if is_past_all && self.since.1 >= self.spacing {
            self.since.1 = Ticks::ZERO;
            self.push(GameClock::starting_at(now), take());
        }
    }

    /// Adds one that is later than the others, unless it does not fit beside the first.
    fn push(&mut self, clock: GameClock, keyframe: Keyframe<W>) {
        if keyframe.size() <= self.budget - self.first().keyframe.size() {
            self.used = self.used.saturating_add(keyframe.size());
            self.last_serial += 1;
            self.entries.push(Entry { clock, serial: self.last_serial, keyframe });
        }
        if self.used > self.budget {
            self.thin();
        }
    }

    pub fn forget_after(&mut self, tick: Tick) {
        let later = self.entries.drain(self.count_up_to(tick)..);
        self.used -= later.map(|entry| entry.keyframe.size()).sum::<usize>();
        self.last_serial = self.last().serial;
        self.entries.shrink_to(2 * self.entries.len());
    }

    fn count_up_to(&self, tick: Tick) -> usize {
        self.entries.partition_point(|entry| entry.tick() <= tick)
    }

    /// Keeps the newest quarter, where short seeks go, and ever fewer of the rest, evenly. It frees
    /// an eighth of the budget, so that it runs seldom.
    fn thin(&mut self) {
        let mut stride = 1_u64;
        while self.used > self.budget - if self.entries.len() > 8 { self.budget / 8 } else { 0 } {
            stride = stride.saturating_mul(2);
            let last_old = self.entries[self.entries.len() - 1 - self.entries.len() / 4].serial;
            self.entries.retain(|entry| entry.serial > last_old || entry.serial % stride == 0);
            self.used = self
                .entries
                .iter()
                .map(|entry| entry.keyframe.size())
                .fold(0, usize::saturating_add);
        }
        self.entries.shrink_to(2 * self.entries.len());
    }
}
