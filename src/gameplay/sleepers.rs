use core::fmt;
use core::hash::{Hash, Hasher};

use super::due_tree::{DueTree, NEVER};
use crate::time::{ChangeRate, RateChange, Tick, Ticks};

/// Lets the things of a large world sleep until they have work, so that a tick costs only what
/// happens in it. Things are numbered like a `Vec`.
///
/// A loop over the things that are awake leaves the very state of a loop over all of them, if
/// waking a thing for nothing is harmless and no wake is missed. So a thing keeps its own due tick,
/// and asks for it again each time that it is awake. Whatever changes a thing from outside wakes it.
/// [`DeterminismCheck::harmless`](crate::testing::DeterminismCheck::harmless) finds a missed wake.
///
/// It is not game state. All `Sleepers` are equal, hash alike and are saved as nothing. Every thing
/// is awake at first, and so after a load, and also after a change of rate or an earlier `now`.
/// It takes under 10 bytes a thing, and allocates only when their count changes.
///
/// ```
/// use tickwarp::gameplay::Sleepers;
/// use tickwarp::prelude::*;
///
/// let (mut ripe_at, mut sleepers, mut looks) = (vec![Tick::new(50); 1000], Sleepers::new(), 0);
/// GameClock::new(TickRate::HZ_60).run_until(Tick::new(100), &mut step_fn(|step| {
///     while let Some(id) = sleepers.next_awake(step.tick(), ripe_at.len() as u32) {
///         let ripe_at = &mut ripe_at[id as usize];
///         if *ripe_at <= step.tick() {
///             *ripe_at += Ticks::new(600);
///         }
///         sleepers.wake_at(id, *ripe_at);
///         looks += 1;
///     }
/// }));
/// assert_eq!((looks, sleepers.next_due()), (2000, Some(Tick::new(650))));
/// ```
pub struct Sleepers {
    dues: DueTree,
    /// That of the latest loop.
    now: Tick,
    /// The last number that it gave, unless it has ended.
    last_given: Option<usize>,
    /// Whether there may be things that no loop has been told of.
    has_newcomers: bool,
}

impl Sleepers {
    /// Sleepers for any number of things, all of them awake.
    pub const fn new() -> Self {
        Self { dues: DueTree::new(), now: Tick::ZERO, last_given: None, has_newcomers: true }
    }

    /// The next thing that is awake at `now`, among those numbered below `count`. Call it in a loop
    /// in each step. It gives things in order of number, each at most once, and forgets their wakes.
    ///
    /// Numbers that are new to it are awake. `None` or another `now` ends the loop, and what that
    /// did not reach stays awake.
    #[inline]
    pub fn next_awake(&mut self, now: Tick, count: u32) -> Option<u32> {
        if now != self.now {
            if now < self.now {
                self.wake_all();
            }
            (self.now, self.last_given) = (now, None);
        }
        if count as usize != self.dues.len() {
            self.dues.resize(count as usize, self.dues.len());
        }
        self.has_newcomers &= self.last_given.is_some();
        self.last_given = self.dues.take_next(self.last_given, now.min(NEVER - Ticks::ONE));
        self.last_given.map(|id| id as u32)
    }

    /// Wakes a thing no later than `tick`. Of two wakes, the earlier counts.
    #[inline]
    pub fn wake_at(&mut self, id: u32, tick: Tick) {
        if (id as usize) < self.dues.len() {
            self.dues.lower(id as usize, tick);
        } else {
            self.has_newcomers = true;
        }
    }

    /// Wakes a thing as soon as a loop over all things would come to it: in this step if its number
    /// is still to come, and else in the next. Do so also for a thing that you add, or renumber.
    #[inline]
    pub fn wake(&mut self, id: u32) {
        self.wake_at(id, Tick::ZERO);
    }

    /// Wakes every thing, as when a rule has changed for all of them.
    pub fn wake_all(&mut self) {
        if self.dues.len() > 0 {
            self.dues.resize(self.dues.len(), 0);
        }
        self.has_newcomers = true;
    }

    /// When a thing next wakes. A world coasts at most `from.tick().until(due)`. It is
    /// [`Tick::ZERO`] before the first loop, and while a thing has been woken with no tick.
    pub fn next_due(&self) -> Option<Tick> {
        Some(if self.has_newcomers { Tick::ZERO } else { self.dues.least() })
            .filter(|due| *due < NEVER)
    }
}

/// Every thing wakes, and asks again at the new rate.
impl ChangeRate for Sleepers {
    fn change_rate(&mut self, _: RateChange) {
        self.wake_all();
        self.last_given = None;
    }
}

impl Clone for Sleepers {
    fn clone(&self) -> Self {
        Self { dues: self.dues.clone(), ..*self }
    }

    /// Reuses the memory of `self`.
    fn clone_from(&mut self, source: &Self) {
        self.dues.clone_from(&source.dues);
        (self.now, self.last_given) = (source.now, source.last_given);
        self.has_newcomers = source.has_newcomers;
    }
}

impl Default for Sleepers {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Sleepers {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Sleepers {}

impl Hash for Sleepers {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Sleepers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sleepers").finish_non_exhaustive()
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Sleepers;

    /// Not a unit, which TOML cannot write.
    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Sleepers")]
    struct Nothing {}

    impl Serialize for Sleepers {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Nothing {}.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Sleepers {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Nothing::deserialize(deserializer).map(|_| Self::new())
        }
    }
}
