//! What an instant knows of its frame, besides the time that it shows.

use core::time::Duration;

use crate::source::Counter;
use crate::time::Tick;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub delta: Duration,
    /// Where the simulation stood as the frame began, in ticks of the instant's rate.
    pub first_tick: Tick,
    /// Cues that were raised before this, as the past was played again, are not to be given.
    pub hush: Serial,
    pub is_cut: bool,
    /// No more steps may come, so what a slower system has raised cannot wait for its tick's end.
    pub has_halted: bool,
}

impl Frame {
    /// The state at a start or a jump, before any frame.
    pub const fn cut(first_tick: Tick, delta: Duration) -> Self {
        Self { delta, first_tick, hush: Serial::NONE, is_cut: true, has_halted: false }
    }
}

/// The order in which cues were raised, over all worlds. No state can depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(u32);

impl Serial {
    pub const NONE: Self = Self(u32::MAX);

    pub fn next() -> Self {
        static COUNT: Counter = Counter::new();
        Self(COUNT.next() % Self::NONE.0)
    }

    /// For two that were taken within 2³¹ of each other, since they wrap.
    pub fn is_before(self, other: Self) -> bool {
        other.0.wrapping_sub(self.0) as i32 > 0
    }
}
