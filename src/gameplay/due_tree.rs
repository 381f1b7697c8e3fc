//! A due tick for each number, in a 16-way tree of the least of them.

use alloc::vec::Vec;

use crate::time::Tick;

const WAYS: usize = 16;
pub(super) const NEVER: Tick = Tick::MAX;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([Tick; WAYS]);

impl Block {
    #[inline]
    fn least(&self) -> Tick {
        // In four chains, which the processor runs side by side.
        let quarter = |start: usize| {
            self.0[start..start + 4].iter().map(|tick| tick.get()).fold(u64::MAX, u64::min)
        };
        Tick::new(quarter(0).min(quarter(4)).min(quarter(8).min(quarter(12))))
    }

    #[inline]
    fn first_due(&self, from: usize, now: Tick) -> Option<usize> {
        (from..WAYS).find(|way| self.0[*way] <= now)
    }
}

pub(super) struct DueTree {
    /// The numbers' own ticks first, and one block last. Each tick above is the least of a block
    /// below. It may be too early while a search has not yet left that block.
    levels: Vec<Vec<Block>>,
    len: usize,
}

impl DueTree {
    pub const fn new() -> Self {
        Self { levels: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn least(&self) -> Tick {
        self.levels.last().map_or(NEVER, |top| top[0].least())
    }

    /// `number` must be below the length.
    #[inline]
    pub fn lower(&mut self, mut number: usize, tick: Tick) {
        for level in &mut self.levels {
            let due = &mut level[number / WAYS].0[number % WAYS];
            if *due <= tick {
                break;
            }
            (*due, number) = (tick, number / WAYS);
        }
    }

    /// Finds the first number past `after` that is due, and makes it never due. `now` must be
    /// before `NEVER`.
    #[inline]
    pub fn take_next(&mut self, after: Option<usize>, now: Tick) -> Option<usize> {
        let (top, last) = (self.levels.len().checked_sub(1)?, self.len.checked_sub(1)?);
        let (mut level, mut block, mut from) = match after.map(|after| after.min(last)) {
            Some(after) => (0, after / WAYS, after % WAYS + 1),
            None => (top, 0, 0),
        };
        loop {
            let ticks = &mut self.levels[level][block];
            match ticks.first_due(from, now) {
                Some(way) if level == 0 => {
                    ticks.0[way] = NEVER;
                    return Some(block * WAYS + way);
                }
                Some(way) => (level, block, from) = (level - 1, block * WAYS + way, 0),
                None if level == top => return None,
                None => {
                    self.levels[level + 1][block / WAYS].0[block % WAYS] = ticks.least();
                    (level, block, from) = (level + 1, block / WAYS, block % WAYS + 1);
                }
            }
        }
    }

    /// Sets the length. The numbers from `first_new` on are due at once.
    #[cold]
    pub fn resize(&mut self, len: usize, first_new: usize) {
        let (mut changed, mut used) = (first_new.min(len)..self.len.max(len), len);
        self.len = len;
        for level in 0.. {
            if level == self.levels.len() {
                self.levels.push(Vec::new());
                changed.start = 0;
            }
            let blocks = used.div_ceil(WAYS).max(1);
            fit(&mut self.levels[level], blocks);
            for index in changed.start..changed.end.min(blocks * WAYS) {
                self.levels[level][index / WAYS].0[index % WAYS] = match level.checked_sub(1) {
                    _ if index >= used => NEVER,
                    Some(below) => self.levels[below][index].least(),
                    None => Tick::ZERO,
                };
            }
            if blocks == 1 {
                return self.levels.truncate(level + 1);
            }
            (changed, used) = (changed.start / WAYS..changed.end.div_ceil(WAYS), blocks);
        }
    }
}

/// It keeps little spare room, since doubling would double the bytes for each thing.
fn fit(level: &mut Vec<Block>, blocks: usize) {
    let room = blocks + blocks / 16;
    level.truncate(blocks);
    if level.capacity() < blocks {
        level.reserve_exact(room - level.len());
    } else if level.capacity() > room + blocks / 16 + 1 {
        level.shrink_to(room);
    }
    level.resize(blocks, Block([NEVER; WAYS]));
}

impl Clone for DueTree {
    fn clone(&self) -> Self {
        Self { levels: self.levels.clone(), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        self.levels.clone_from(&source.levels);
        self.len = source.len;
    }
}
