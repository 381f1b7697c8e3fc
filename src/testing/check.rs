use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::Divergence;
use super::divergence::Fault;
use super::probe::{Mismatch, Probe};
use super::scenario::Scenario;
use crate::clock::SimulationClock;
use crate::sim::{FixedStepper, GameClock};
use crate::source::ManualSource;
use crate::time::{SimTime, Tick, TickRate, Ticks};

/// The states kept from one stepped run, which bounds both memory and calls to the digest.
const SAMPLES: u64 = 1024;
/// Several, because a field that a save leaves out may hold its default at any one moment.
const ROUND_TRIPS: u64 = 64;
/// How often a world may refuse one tick before it counts as stuck.
const PATIENCE: u32 = 10_000;

/// Checks that a world's state depends on its ticks alone, however time is delivered.
///
/// It steps a new world tick by tick, twice, and then runs one under slow and fast frames, jitter,
/// stalls, pauses, warp, and coasts from one tick to the whole run. `digest` returns anything
/// comparable that covers the state, such as a hash or a clone.
///
/// A pass costs at most 14 runs and keeps about 1,000 digests. In a run of more ticks than that,
/// a difference that heals before the next digest can go unseen.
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

type Digest<'a, W, D> = Box<dyn FnMut(&W, SimTime) -> D + 'a>;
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
    rate: TickRate,
    end: Tick,
    new_world: Box<dyn FnMut() -> W + 'a>,
    digest: Digest<'a, W, D>,
    frame_times: Vec<Duration>,
    round_trip: Option<RoundTrip<'a, W>>,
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
            round_trip: None,
        }
    }

    /// Sets the frame times of one more run. It takes the first 100,000, so they may be endless.
    pub fn frame_times(self, deltas: impl IntoIterator<Item = Duration>) -> Self {
        Self { frame_times: deltas.into_iter().take(100_000).collect(), ..self }
    }

    /// Sets how to save and load, for one more run that does so at up to 64 ticks along the way.
    ///
    /// `save_and_load` should serialize the world, and build a new one from those bytes alone.
    pub fn round_trip(self, save_and_load: impl FnMut(&W) -> W + 'a) -> Self {
        Self { round_trip: Some(Box::new(save_and_load)), ..self }
    }

    /// Runs the check.
    ///
    /// # Errors
    /// As [`check_determinism`].
    pub fn run(mut self) -> Result<(), Divergence> {
        // Every tick of the opening, where most faults show, and then an even spread.
        let opening = self.end.min(Tick::new(SAMPLES / 4));
        let mut landings = spread(opening, self.end, SAMPLES - opening.get());
        landings.splice(0..1, spread(Tick::ZERO, opening, SAMPLES));
        let reference = self.reference(&landings);
        // Where every tick is compared, no coast needs cutting short.
        landings.retain(|tick| *tick > opening && self.end.get() > SAMPLES);

        for scenario in Scenario::ALL {
            let is_configured = match scenario {
                Scenario::OwnFrames => !self.frame_times.is_empty(),
                Scenario::RoundTrips => self.round_trip.is_some(),
                _ => true,
            };
            let run = Run { scenario, landings: &landings };
            if !is_configured {
                continue;
            }
            if let Some(mismatch) = self.play(run, &reference, self.end)? {
                return Err(Divergence {
                    scenario,
                    tick: self.narrow(run, mismatch)?,
                    fault: Fault::Differs,
                });
            }
        }
        Ok(())
    }

    /// The digests of a world stepped tick by tick, at `ticks`.
    fn reference(&mut self, ticks: &[Tick]) -> Vec<(Tick, D)> {
        let mut world = (self.new_world)();
        let mut clock = GameClock::new(self.rate);
        let sample = |&tick: &Tick| {
            while clock.now().tick() < tick
                && (0..PATIENCE).any(|_| world.is_ready(clock.now().tick()))
            {
                clock.step(&mut world);
            }
            (clock.now().tick() == tick).then(|| (tick, (self.digest)(&world, clock.now())))
        };
        ticks.iter().map_while(sample).collect()
    }

    /// Runs a scenario up to `end`, or up to its first difference from `expected`.
    fn play(
        &mut self,
        run: Run<'_>,
        expected: &[(Tick, D)],
        end: Tick,
    ) -> Result<Option<Mismatch>, Divergence> {
        let scenario = run.scenario;
        let landings: Vec<_> =
            run.landings.iter().copied().filter(|tick| *tick < end).chain([end]).collect();
        let limits = scenario.coast_limits(Tick::ZERO.until(self.end));
        let mut probe =
            Probe::new((self.new_world)(), &mut self.digest, expected, &landings, limits);
        let mut clock = SimulationClock::new(ManualSource::new(), self.rate);
        probe.observe(clock.time());
        if scenario == Scenario::SteppedAgain {
            let_wall_time_pass();
        }

        let mut round_trip = self.round_trip.as_mut().filter(|_| scenario == Scenario::RoundTrips);
        let saves =
            spread(Tick::ZERO, self.end, if round_trip.is_some() { ROUND_TRIPS } else { 1 });
        let mut frames = scenario.frames(&self.frame_times);
        for stop in saves.iter().copied().skip(1).filter(|save| *save < end).chain([end]) {
            let mut refusals = 0;
            clock.pause_at(stop).expect("the stops are in order");
            while clock.tick() < stop && probe.mismatch.is_none() {
                if let Some(frame) = frames.next() {
                    clock.set_time_scale(frame.scale);
                    clock.set_paused(frame.paused);
                    clock.advance_by(frame.delta, &mut probe);
                } else if clock.run_ticks(clock.tick().until(stop), &mut probe).ran() > Ticks::ZERO
                {
                    refusals = 0;
                } else if refusals < PATIENCE {
                    refusals += 1;
                } else {
                    return Err(Divergence {
                        scenario,
                        tick: clock.tick(),
                        fault: Fault::NeverReady,
                    });
                }
            }
            if probe.mismatch.is_some() {
                break;
            }
            if let Some(save_and_load) = round_trip.as_mut().filter(|_| saves.contains(&stop)) {
                probe.world = save_and_load(&probe.world);
                probe.observe(clock.time());
            }
        }
        match probe.broken_promise {
            Some((tick, fault)) => Err(Divergence { scenario, tick, fault }),
            None => Ok(probe.mismatch),
        }
    }

    /// Closes in on the first tick that differs, with a finer reference between the two known.
    fn narrow(&mut self, run: Run<'_>, mut found: Mismatch) -> Result<Tick, Divergence> {
        loop {
            let gap = found.same.until(found.different);
            if gap <= Ticks::ONE {
                break;
            }
            // Starting a little early shows whether the ends of coasts can be trusted.
            let ticks = spread(found.same - Ticks::new(16), found.different, 2 * SAMPLES);
            let reference = self.reference(&ticks);
            found.keep_closer(self.play(run, &reference, found.different)?);

            // What is left lies within one coast. Ending the run sooner shortens that coast.
            let mut ends: &[Tick] = &ticks;
            loop {
                ends = &ends[ends.partition_point(|tick| *tick <= found.same)..];
                ends = &ends[..ends.partition_point(|tick| *tick < found.different)];
                let Some(&end) = ends.get(ends.len() / 2) else { break };
                match self.play(run, &reference, end)? {
                    None => found.same = end,
                    mismatch => found.keep_closer(mismatch),
                }
            }
            if found.same.until(found.different) >= gap {
                break;
            }
        }
        Ok(found.different - Ticks::new(u64::from(found.in_coast)))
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

/// All that decides how a scenario unfolds, so that narrowing can repeat it.
#[derive(Clone, Copy)]
struct Run<'a> {
    scenario: Scenario,
    landings: &'a [Tick],
}

/// `from`, `to` and ticks between them, in at most `steps` even steps.
fn spread(from: Tick, to: Tick, steps: u64) -> Vec<Tick> {
    let span = from.until(to).get();
    let steps = steps.min(span);
    let offset =
        |step: u64| (u128::from(span) * u128::from(step) / u128::from(steps.max(1))) as u64;
    (0..=steps).map(|step| from + Ticks::new(offset(step))).collect()
}

/// A short run can end within one millisecond, and so hide a coarse read of the wall clock.
fn let_wall_time_pass() {
    #[cfg(all(feature = "std", not(target_family = "wasm")))]
    std::thread::sleep(Duration::from_millis(3));
}
