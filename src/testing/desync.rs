use core::fmt;

use serde::Serialize;

use super::{Diff, Difference, Divergence, diff};
use crate::time::Tick;

/// A [`Divergence`] with the fields that differ, from
/// [`run_and_diff`](super::DeterminismCheck::run_and_diff).
///
/// ```
/// use tickwarp::prelude::*;
/// use tickwarp::testing::DeterminismCheck;
///
/// struct Game(u32);
///
/// impl FixedStepper for Game {
///     fn step(&mut self, _: &mut Step) {}
/// }
///
/// let mut games = 0..; // as with a global counter, no two games are alike
/// let new_game = || Game(games.next().unwrap());
/// let check = DeterminismCheck::new(TickRate::HZ_60, Ticks::new(9), new_game, |game, _| game.0);
/// assert_eq!(check.run_and_diff().unwrap_err().differences()[0].right, "1");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Desync {
    pub(super) divergence: Divergence,
    pub(super) diff: Option<Diff>,
}

impl Desync {
    /// As [`Divergence::tick`].
    pub fn tick(&self) -> Tick {
        self.divergence.tick()
    }

    /// As [`Divergence::scenario`].
    pub fn scenario(&self) -> &'static str {
        self.divergence.scenario()
    }

    /// The first few fields that differ. The left values are those of the run that was stepped.
    pub fn differences(&self) -> &[Difference] {
        self.diff.as_ref().map_or(&[], Diff::differences)
    }
}

pub(super) fn compare<D: PartialEq + Serialize>(expected: &D, found: &D) -> Option<Diff> {
    if expected == found {
        return None;
    }
    #[expect(clippy::eq_op, reason = "a state with a NaN is not equal to itself")]
    let has_a_nan = expected != expected;
    diff(expected, found).err().or_else(|| (!has_a_nan).then(Diff::unseen))
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.divergence)?;
        self.diff
            .iter()
            .try_for_each(|diff| write!(f, "\nIn the stepped run and in this one, {diff}"))
    }
}

/// The same as `Display`, since `unwrap` in a test prints this one.
impl fmt::Debug for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Desync {}
