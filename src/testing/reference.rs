//! The states that a scenario must match: those of a world that is stepped tick by tick.

use alloc::vec::Vec;

use crate::sim::{FixedStepper, GameClock, Step, step_fn};
use crate::time::{SimTime, Tick, TickRate};

/// How often a world may refuse one tick before it counts as stuck.
pub(super) const PATIENCE: u32 = 10_000;

pub(super) type Digest<'a, W, D> = dyn FnMut(&W, SimTime) -> D + 'a;

/// What is compared at a tick.
pub(super) struct Sample<D> {
    pub tick: Tick,
    pub state: D,
    pub halts: Halts,
}

/// A hash of the ticks at which a world has halted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Halts(u64);

impl Halts {
    /// Runs a step, and notes whether it halts.
    pub fn step(&mut self, world: &mut impl FixedStepper, step: &mut Step) {
        world.step(step);
        if step.marks.halted {
            self.0 = fastrand::Rng::with_seed(self.0 ^ step.tick().get()).u64(..);
        }
    }
}

pub(super) struct SteppedWorld<W> {
    world: W,
    clock: GameClock,
    halts: Halts,
    refusals: u32,
}

impl<W: FixedStepper> SteppedWorld<W> {
    pub fn new(world: W, rate: TickRate) -> Self {
        Self { world, clock: GameClock::new(rate), halts: Halts::default(), refusals: 0 }
    }

    /// `None` if the world is stuck before `tick`.
    pub fn sample<D>(&mut self, tick: Tick, digest: &mut Digest<'_, W, D>) -> Option<Sample<D>> {
        let Self { world, clock, halts, refusals } = self;
        while clock.now().tick() < tick && *refusals < PATIENCE {
            if world.is_ready(clock.now().tick()) {
                clock.step(&mut step_fn(|step| halts.step(world, step)));
                *refusals = 0;
            } else {
                *refusals += 1;
            }
        }
        (clock.now().tick() == tick).then(|| Sample {
            tick,
            state: digest(world, clock.now()),
            halts: *halts,
        })
    }
}

pub(super) enum Reference<D> {
    /// From one run, for all scenarios.
    Kept(Vec<Sample<D>>),
    /// A twin is to be stepped beside each scenario, and compared at these ticks.
    Twin(Vec<Tick>),
}

/// A reference, as one run goes through it.
pub(super) enum Expected<'a, W, D> {
    Kept(&'a [Sample<D>]),
    Twin { twin: SteppedWorld<W>, ticks: &'a [Tick], latest: Option<Sample<D>> },
}

impl<W: FixedStepper, D> Expected<'_, W, D> {
    /// `now` must never go back.
    pub fn at(&mut self, now: Tick, digest: &mut Digest<'_, W, D>) -> Option<&Sample<D>> {
        let sample = match self {
            Self::Kept(samples) => {
                while samples.first()?.tick < now {
                    *samples = &samples[1..];
                }
                samples.first()
            }
            Self::Twin { twin, ticks, latest } => {
                while let Some(tick) = ticks.first().filter(|tick| **tick <= now) {
                    *latest = None;
                    *latest = (*tick == now).then(|| twin.sample(now, digest)).flatten();
                    *ticks = &ticks[1..];
                }
                latest.as_ref()
            }
        };
        sample.filter(|sample| sample.tick == now)
    }
}
