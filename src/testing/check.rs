use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::Divergence;
use super::reference::Digest;
use crate::sim::FixedStepper;
use crate::time::{SimTime, Tick, TickRate, Ticks};

/// Checks that a world's state depends on its ticks alone, however time is delivered.
///
/// It steps a new world tick by tick, twice, and then runs one under slow and fast frames, jitter,
/// stalls, pauses, warp, and coasts from one tick to the whole run. `digest` returns anything
/// comparable that covers the state, such as a hash or a clone. The ticks at which the world halts
/// are compared too.
///
/// It compares about 1,000 ticks. In a longer run, a difference that heals before the next of those
/// can go unseen. With a hash as the digest, a pass costs at most 14 runs. A digest that has a heap,
/// such as a clone, may be large. The check then holds under 16 states at once, and costs 28 runs.
///
/// To check a world with its inputs, have it be a [`Replay`](crate::replay::Replay), and run no longer
/// than the recording. A replay stops a coast at each digest, so record few of those to test long coasts.
///
/// It cannot find:
///
/// - What differs only between machines, such as `sin`, or between runs of the program, such as a seed
///   that is drawn at startup. Play a replay in the other place to find those.
/// - What the digest does not cover, or the run does not do. It draws nothing.
/// - A coast that does work of the step after it, or leaves its own work to that step. States are
///   compared after that step, so only an input in that very tick can show it.
///
/// ```
/// use tickwarp::testing::check_determinism;
/// use tickwarp::{FixedStepper, SimTime, Step, TickRate, Ticks};
///
/// struct Drift(f64);
///
/// impl FixedStepper for Drift {
///     fn step(&mut self, _: &mut Step) { self.0 += 0.1; }
///
///     fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
///         self.0 += 0.1 * limit.get() as f64; // rounds differently from as many steps
///         limit
///     }
/// }
///
/// let result = check_determinism(TickRate::HZ_60, Ticks::new(600), || Drift(0.0), |w, _| w.0);
/// assert!(result.unwrap_err().to_string().contains("accumulates floats"));
/// ```
///
/// # Errors
/// The scenario and the first tick that differs, narrowed by further runs.
pub fn check_determinism<W: FixedStepper, D: PartialEq>(
    rate: TickRate,
    ticks: Ticks,
    new_world: impl FnMut() -> W,
    digest: impl FnMut(&W, SimTime) -> D,
) -> Result<(), Divergence> {
    DeterminismCheck::new(rate, ticks, new_world, digest).run()
}

type Action<'a, W> = Box<dyn FnMut(&mut W) + 'a>;
type RoundTrip<'a, W> = Box<dyn FnMut(&W) -> W + 'a>;

/// [`check_determinism`] with your own frame times, and with saves and loads in mid-run.
///
/// ```
/// use tickwarp::testing::{DeterminismCheck, frames};
/// use tickwarp::{FixedStepper, Step, TickRate, Ticks};
///
/// #[derive(Clone, Default, PartialEq)]
/// struct Runner { distance: u64, speed: u64 }
///
/// impl FixedStepper for Runner {
///     fn step(&mut self, _: &mut Step) {
///         self.speed += 1;
///         self.distance += self.speed;
///     }
/// }
///
/// let result = DeterminismCheck::new(TickRate::HZ_60, Ticks::new(600), Runner::default, |w, _| w.clone())
///     .frame_times(frames::hitching(144, 7).take(500))
///     .round_trip(|saved| Runner { distance: saved.distance, speed: 0 })
///     .run();
/// assert_eq!(result.unwrap_err().scenario(), "save and load");
/// ```
#[must_use = "a check does nothing until `run`"]
pub struct DeterminismCheck<'a, W, D> {
    pub(super) rate: TickRate,
    pub(super) end: Tick,
    pub(super) new_world: Box<dyn FnMut() -> W + 'a>,
    pub(super) digest: Box<Digest<'a, W, D>>,
    pub(super) frame_times: Vec<Duration>,
    pub(super) harmless: Vec<(&'static str, Action<'a, W>)>,
    pub(super) round_trip: Option<RoundTrip<'a, W>>,
}

impl<'a, W: FixedStepper, D: PartialEq> DeterminismCheck<'a, W, D> {
    /// The check that [`check_determinism`] runs.
    pub fn new(
        rate: TickRate,
        ticks: Ticks,
        new_world: impl FnMut() -> W + 'a,
        digest: impl FnMut(&W, SimTime) -> D + 'a,
    ) -> Self {
        Self {
            rate,
            end: Tick::ZERO + ticks,
            new_world: Box::new(new_world),
            digest: Box::new(digest),
            frame_times: Vec::new(),
            harmless: Vec::new(),
            round_trip: None,
        }
    }

    /// Sets the frame times of one more run. It takes the first 100,000, so they may be endless.
    pub fn frame_times(self, deltas: impl IntoIterator<Item = Duration>) -> Self {
        Self { frame_times: deltas.into_iter().take(100_000).collect(), ..self }
    }

    /// Sets how to save and load, for two more runs that each do so at up to 64 ticks along the way.
    ///
    /// `save_and_load` should serialize the world, and build a new one from those bytes alone.
    pub fn round_trip(self, save_and_load: impl FnMut(&W) -> W + 'a) -> Self {
        Self { round_trip: Some(Box::new(save_and_load)), ..self }
    }

    /// Adds something that may be done before any step, and must change nothing: waking every
    /// [sleeper](crate::gameplay::Sleepers), or emptying a cache. Calls add up.
    ///
    /// Each adds a run that does it before every step, and one that does it before some. A
    /// difference has `name` as its scenario.
    ///
    /// ```
    /// use tickwarp::gameplay::Sleepers;
    /// use tickwarp::prelude::*;
    /// use tickwarp::testing::DeterminismCheck;
    ///
    /// #[derive(Default)]
    /// struct Oven { sleepers: Sleepers, loaves: u64 }
    ///
    /// impl FixedStepper for Oven {
    ///     fn step(&mut self, step: &mut Step) {
    ///         while self.sleepers.next_awake(step.tick(), 1).is_some() {
    ///             self.loaves = step.tick().get() / 50; // and it does not ask to be woken
    ///         }
    ///     }
    /// }
    ///
    /// let check = DeterminismCheck::new(TickRate::HZ_60, Ticks::new(600), Oven::default, |oven, _| oven.loaves);
    /// let found = check.harmless("waking everything", |oven| oven.sleepers.wake_all()).run().unwrap_err();
    /// assert_eq!((found.scenario(), found.tick().get()), ("waking everything", 51));
    /// ```
    pub fn harmless(mut self, name: &'static str, action: impl FnMut(&mut W) + 'a) -> Self {
        self.harmless.push((name, Box::new(action)));
        self
    }

    /// Runs the check.
    ///
    /// # Errors
    /// As [`check_determinism`].
    pub fn run(mut self) -> Result<(), Divergence> {
        self.find(|expected, found| (expected != found).then_some(()))
            .map_err(|(divergence, _)| divergence)
    }

    /// [`run`](Self::run), with a message that also names the first few fields that differ. The
    /// digest must be the state itself, such as a clone or a save. It needs the `serde` feature.
    ///
    /// Unlike `run`, it takes a NaN as equal to the same NaN.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    /// use tickwarp::testing::DeterminismCheck;
    ///
    /// #[derive(Clone, Default, PartialEq, serde::Serialize)]
    /// struct Ship { fuel: u64, x: u64 }
    ///
    /// impl FixedStepper for Ship {
    ///     fn step(&mut self, _: &mut Step) { (self.fuel, self.x) = (self.fuel + 1, self.x + 2); }
    ///
    ///     fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
    ///         self.x += 2 * limit.get(); // forgets the fuel
    ///         limit
    ///     }
    /// }
    ///
    /// let check = DeterminismCheck::new(TickRate::HZ_60, Ticks::new(600), Ship::default, |ship, _| ship.clone());
    /// assert!(check.run_and_diff().unwrap_err().to_string().contains("fuel: 2 and 1"));
    /// ```
    ///
    /// # Errors
    /// As [`check_determinism`].
    #[cfg(feature = "serde")]
    pub fn run_and_diff(mut self) -> Result<(), Divergence>
    where
        D: serde::Serialize,
    {
        self.find(super::diff::compare)
            .map_err(|(divergence, diff)| Divergence { diff, ..divergence })
    }
}

impl<W, D> fmt::Debug for DeterminismCheck<'_, W, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeterminismCheck")
            .field("rate", &self.rate)
            .field("end", &self.end)
            .finish_non_exhaustive()
    }
}
