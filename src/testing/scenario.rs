//! The ways in which the check delivers time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::iter;
use core::time::Duration;

use fastrand::Rng;

use super::frames;
use crate::time::{Tick, Ticks, TimeScale};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scenario {
    SteppedAgain,
    CoastsOfOne,
    CoastsOfOneOffset,
    SlowFrames,
    FastFrames,
    Jitter,
    Stalls,
    Pauses,
    Warp,
    GrowingCoasts,
    DoublingCoasts,
    RandomCoasts,
    LongestCoasts,
    OwnFrames,
    /// With the check's harmless action of that index.
    Harmless {
        index: usize,
        name: &'static str,
        is_in_every_tick: bool,
    },
    RoundTrips,
    UnevenRoundTrips,
}

/// One frame as the check delivers it.
pub(super) struct Frame {
    pub delta: Duration,
    pub scale: TimeScale,
    pub paused: bool,
}

impl Scenario {
    /// Plainest first, so that a fault is met where its cause and tick are easiest to tell.
    pub const ALWAYS: [Self; 13] = [
        Self::SteppedAgain,
        Self::CoastsOfOne,
        Self::CoastsOfOneOffset,
        Self::GrowingCoasts,
        Self::DoublingCoasts,
        Self::RandomCoasts,
        Self::LongestCoasts,
        Self::SlowFrames,
        Self::FastFrames,
        Self::Jitter,
        Self::Stalls,
        Self::Pauses,
        Self::Warp,
    ];

    /// A world cannot see frames, only the coasts that they offer, so more would show nothing new.
    const FRAMES: usize = 5_000;

    pub fn name(self) -> &'static str {
        match self {
            Self::SteppedAgain => "stepped a second time",
            Self::CoastsOfOne | Self::CoastsOfOneOffset => "coasts of one tick",
            Self::SlowFrames => "slow frames",
            Self::FastFrames => "fast frames",
            Self::Jitter => "jittered frames",
            Self::Stalls => "hitches and stalls",
            Self::Pauses => "pauses",
            Self::Warp => "warp",
            Self::GrowingCoasts => "coasts that grow by one tick",
            Self::DoublingCoasts => "coasts that double",
            Self::RandomCoasts => "coasts of random lengths",
            Self::LongestCoasts => "coasts as long as the run",
            Self::OwnFrames => "your frame times",
            Self::Harmless { name, .. } => name,
            Self::RoundTrips | Self::UnevenRoundTrips => "save and load",
        }
    }

    /// Whether its harmless action comes before the step of `tick`.
    pub fn acts_before(self, tick: Tick) -> bool {
        matches!(self, Self::Harmless { is_in_every_tick: true, .. })
            || Rng::with_seed(tick.get()).u8(..8) == 0
    }

    /// The frames that the scenario opens with. The rest of the run is then given at once.
    pub fn frames(self, own: &[Duration]) -> Box<dyn Iterator<Item = Frame> + '_> {
        let deltas: Box<dyn Iterator<Item = Duration>> = match self {
            Self::SlowFrames => Box::new(frames::steady(9)),
            Self::FastFrames => Box::new(frames::steady(500)),
            Self::Jitter => Box::new(frames::jittered(30, 1)),
            Self::Stalls => Box::new(
                frames::backgrounded(60, 2).zip(frames::hitching(60, 3)).map(|(a, b)| a.max(b)),
            ),
            Self::Pauses | Self::Warp => Box::new(frames::jittered(24, 4)),
            Self::OwnFrames => Box::new(own.iter().copied().cycle()),
            _ => Box::new(iter::empty()),
        };
        let count =
            if self == Self::OwnFrames { Self::FRAMES.max(own.len()) } else { Self::FRAMES };
        let scales = [0.5, 5.0, 1.0, 25.0, 0.0, 100.0, 1e3, 1e5].map(TimeScale::of);
        Box::new(deltas.take(count).enumerate().map(move |(index, delta)| Frame {
            delta,
            scale: if self == Self::Warp {
                scales[index % scales.len()]
            } else {
                TimeScale::REAL_TIME
            },
            paused: self == Self::Pauses && index % 7 >= 4,
        }))
    }

    /// The ticks at which it saves and loads, in order, in a run that ends at `end`.
    pub fn saves(self, end: Tick) -> Vec<Tick> {
        // Several, because a field that a save leaves out may hold its default at any one moment.
        const COUNT: u64 = 64;
        let mut saves = match self {
            Self::RoundTrips => spread(Tick::ZERO, end, COUNT).split_off(1),
            // No cycle can be at its start in two ticks running.
            Self::UnevenRoundTrips => {
                let mut rng = Rng::with_seed(6);
                let firsts = (0..COUNT / 2).map(|_| Tick::new(rng.u64(..=end.get())));
                firsts.flat_map(|tick| [tick, end.min(tick + Ticks::ONE)]).collect()
            }
            _ => Vec::new(),
        };
        saves.sort_unstable();
        saves.dedup();
        saves
    }

    /// The most that each coast in turn is offered, in a run of `ticks`.
    pub fn coast_limits(self, ticks: Ticks) -> Box<dyn Iterator<Item = u64>> {
        let bits = u64::BITS - ticks.get().leading_zeros();
        let mut rng = Rng::with_seed(5);
        match self {
            Self::SteppedAgain | Self::Harmless { .. } => Box::new(iter::repeat(0)),
            // A save can lose a field that only steps read, or one that only coasts read.
            Self::RoundTrips | Self::UnevenRoundTrips => Box::new([0, 1, 0, 8].into_iter().cycle()),
            Self::CoastsOfOne => Box::new(iter::repeat(1)),
            // Between them, the two coast over every tick.
            Self::CoastsOfOneOffset => Box::new(iter::once(0).chain(iter::repeat(1))),
            Self::GrowingCoasts => Box::new(2..),
            Self::DoublingCoasts => Box::new((1..u64::BITS).map(|power| 1 << power).cycle()),
            Self::RandomCoasts => Box::new(iter::repeat_with(move || {
                let power = rng.u32(0..bits.saturating_sub(2).max(1));
                rng.u64(1 << power..2 << power)
            })),
            _ => Box::new(iter::repeat(u64::MAX)),
        }
    }
}

/// `from`, `to` and ticks between them, in at most `steps` even steps.
pub(super) fn spread(from: Tick, to: Tick, steps: u64) -> Vec<Tick> {
    let span = from.until(to).get();
    let steps = steps.min(span);
    let offset =
        |step: u64| (u128::from(span) * u128::from(step) / u128::from(steps.max(1))) as u64;
    (0..=steps).map(|step| from + Ticks::new(offset(step))).collect()
}
