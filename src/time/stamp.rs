use core::cmp::Ordering;
use core::fmt;
use core::num::NonZeroU64;

use super::SimTime;

/// An id that never repeats within one run of a game, and sorts in the order it was made.
///
/// It is a tick and a sequence number within that tick, so a replay makes the same ids. In JSON
/// and TOML it is text, so it can be a map's key.
///
/// ```
/// use tickwarp::{GameClock, TickRate};
///
/// let mut clock = GameClock::new(TickRate::HZ_60);
/// let (first, second) = (clock.unique_now(), clock.unique_now());
/// assert!(first < second);
/// assert_eq!(second.to_string(), "0#2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UniqueStamp {
    pub(super) time: SimTime,
    pub(super) sequence: NonZeroU64,
}

impl UniqueStamp {
    /// The stamp that follows `taken` others at `time`, and counts it.
    pub(crate) fn next(taken: &mut u64, time: SimTime) -> Self {
        let sequence = NonZeroU64::MIN.saturating_add(*taken);
        *taken = sequence.get();
        Self { time, sequence }
    }

    /// When it was made.
    pub const fn time(self) -> SimTime {
        self.time
    }

    /// Its place among the stamps of its tick, from 1.
    pub const fn sequence(self) -> u64 {
        self.sequence.get()
    }
}

/// By seconds and then by sequence, which goes on across a change of rate.
impl Ord for UniqueStamp {
    fn cmp(&self, other: &Self) -> Ordering {
        let rest = |stamp: &Self| (stamp.sequence, stamp.time.rate());
        self.time.cmp_secs(other.time).then_with(|| rest(self).cmp(&rest(other)))
    }
}

impl PartialOrd for UniqueStamp {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for UniqueStamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::pad(f, format_args!("{}#{}", self.time.tick(), self.sequence))
    }
}
