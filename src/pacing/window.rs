//! The latest few values, kept in order of size.

use core::array;

/// Enough frames to outvote a hitch, and under half a second at 30 Hz.
const LENGTH: usize = 12;
/// Fills the places that no value has taken yet, and sorts after them all.
const EMPTY: i32 = i32::MAX;

/// The values must be from 0 to a sixth of `i32::MAX`.
#[derive(Clone, Debug)]
pub(super) struct Window {
    /// A ring, in which the next value replaces the one at `oldest`.
    by_age: [i32; LENGTH],
    oldest: usize,
    sorted: [i32; LENGTH],
}

impl Default for Window {
    fn default() -> Self {
        Self { by_age: [EMPTY; LENGTH], oldest: 0, sorted: [EMPTY; LENGTH] }
    }
}

impl Window {
    #[inline]
    pub fn push(&mut self, new: i32) {
        let old = core::mem::replace(&mut self.by_age[self.oldest], new);
        self.oldest = (self.oldest + 1) % LENGTH;

        // Noisy values defeat branch prediction, so each place is chosen without a search.
        let sorted = &self.sorted;
        let after = |index: usize| sorted.get(index + 1).copied().unwrap_or(EMPTY);
        let rest: [i32; LENGTH] =
            array::from_fn(|index| if sorted[index] < old { sorted[index] } else { after(index) });
        let before = |index: usize| index.checked_sub(1).map_or(0, |index| rest[index]);
        self.sorted = array::from_fn(|index| new.min(rest[index]).max(before(index)));
    }

    /// The mean of the middle half, which a hitch does not move. There must be a value.
    pub fn middle_mean(&self) -> i32 {
        let mean_of = |held: usize| {
            let trim = held.div_ceil(4).min((held - 1) / 2);
            let middle = &self.sorted[trim..held - trim];
            middle.iter().sum::<i32>() / middle.len() as i32
        };
        if self.sorted[LENGTH - 1] == EMPTY { mean_of(self.oldest) } else { mean_of(LENGTH) }
    }
}
