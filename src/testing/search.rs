//! How a determinism check runs its scenarios, and closes in on a difference.

use alloc::vec::Vec;

use super::divergence::Fault;
use super::probe::{Compare, Mismatch, Probe};
use super::reference::{Expected, PATIENCE, Reference, SteppedWorld};
use super::scenario::{Scenario, spread};
use super::{DeterminismCheck, Divergence};
use crate::clock::SimulationClock;
use crate::sim::FixedStepper;
use crate::source::ManualSource;
use crate::time::{Tick, Ticks};

/// The ticks that are compared, which bounds the calls to the digest.
const SAMPLES: u64 = 1024;
/// The steps between the digests that are kept, if those may be large.
const FEW: u64 = 6;

/// A divergence, and how the states differed there.
type Finding<R> = (Divergence, Option<R>);

/// All that decides how a scenario unfolds, so that narrowing can repeat it.
struct Trial<'a, D, R> {
    scenario: Scenario,
    landings: &'a [Tick],
    compare: Compare<D, R>,
}

impl<W: FixedStepper, D> DeterminismCheck<'_, W, D> {
    const MAY_BE_LARGE: bool = core::mem::needs_drop::<D>() || size_of::<D>() > 4096;

    pub(super) fn find<R>(&mut self, compare: Compare<D, R>) -> Result<(), Finding<R>> {
        // Every tick of the opening, where most faults show, and then an even spread.
        let opening = self.end.min(Tick::new(SAMPLES / 4));
        let mut landings = spread(opening, self.end, SAMPLES - opening.get());
        landings.splice(0..1, spread(Tick::ZERO, opening, SAMPLES));
        let mut compared = landings.clone();
        if self.round_trip.is_some() {
            // What a load loses may soon heal.
            compared.extend(Scenario::UnevenRoundTrips.saves(self.end));
            compared.sort_unstable();
            compared.dedup();
        }
        // Where every tick is compared, no coast needs cutting short.
        landings.retain(|tick| *tick > opening && self.end.get() > SAMPLES);

        let trial = |scenario| Trial { scenario, landings: &landings, compare };
        if Self::MAY_BE_LARGE {
            // A twin reads the wall clock in nearly the same instant, so one run must come later.
            let reference = self.kept(spread(Tick::ZERO, self.end, FEW));
            let mismatch = self.play(&trial(Scenario::SteppedAgain), &reference, self.end)?;
            drop(reference);
            self.report(&trial(Scenario::SteppedAgain), mismatch)?;
        }
        let reference = self.reference(compared);
        for scenario in self.scenarios() {
            let mismatch = self.play(&trial(scenario), &reference, self.end)?;
            self.report(&trial(scenario), mismatch)?;
        }
        Ok(())
    }

    fn report<R>(
        &mut self,
        trial: &Trial<'_, D, R>,
        mismatch: Option<Mismatch<R>>,
    ) -> Result<(), Finding<R>> {
        let Some(mismatch) = mismatch else { return Ok(()) };
        let Mismatch { different, in_coast, report, fault, .. } = self.narrow(trial, mismatch)?;
        let tick = different - Ticks::new(u64::from(in_coast));
        Err((Divergence::new(trial.scenario, tick, fault), report))
    }

    fn scenarios(&self) -> Vec<Scenario> {
        let mut all = Vec::from(Scenario::ALWAYS);
        all.extend((!self.frame_times.is_empty()).then_some(Scenario::OwnFrames));
        for (index, &(name, _)) in self.harmless.iter().enumerate() {
            let run = |is_in_every_tick| Scenario::Harmless { index, name, is_in_every_tick };
            all.extend([true, false].map(run));
        }
        // A load wakes everything too, and would take the blame for a missed wake.
        if self.round_trip.is_some() {
            all.extend([Scenario::RoundTrips, Scenario::UnevenRoundTrips]);
        }
        all
    }

    fn reference(&mut self, ticks: Vec<Tick>) -> Reference<D> {
        if Self::MAY_BE_LARGE { Reference::Twin(ticks) } else { self.kept(ticks) }
    }

    fn kept(&mut self, ticks: Vec<Tick>) -> Reference<D> {
        let mut world = SteppedWorld::new((self.new_world)(), self.rate);
        Reference::Kept(
            ticks.into_iter().map_while(|tick| world.sample(tick, &mut self.digest)).collect(),
        )
    }

    /// Runs a scenario up to `end`, or up to its first difference from `expected`.
    fn play<R>(
        &mut self,
        trial: &Trial<'_, D, R>,
        expected: &Reference<D>,
        end: Tick,
    ) -> Result<Option<Mismatch<R>>, Finding<R>> {
        let scenario = trial.scenario;
        let up_to_the_end = |ticks: &[Tick]| -> Vec<Tick> {
            ticks.iter().copied().filter(|tick| *tick < end).chain([end]).collect()
        };
        let landings = up_to_the_end(trial.landings);
        let limits = scenario.coast_limits(Tick::ZERO.until(self.end));
        let expected = match expected {
            Reference::Kept(samples) => Expected::Kept(samples),
            Reference::Twin(ticks) => {
                let twin = SteppedWorld::new((self.new_world)(), self.rate);
                Expected::Twin { twin, ticks, latest: None }
            }
        };
        let world = (self.new_world)();
        let mut before_a_step = |world: &mut W, tick| match scenario {
            Scenario::Harmless { index, .. } if scenario.acts_before(tick) => {
                (self.harmless[index].1)(world);
            }
            _ => {}
        };
        let mut probe =
            Probe::new(world, &mut self.digest, trial.compare, expected, &landings, limits);
        probe.before_a_step = Some(&mut before_a_step);
        let mut clock = SimulationClock::new(ManualSource::new(), self.rate);
        probe.observe(clock.time());
        if scenario == Scenario::SteppedAgain {
            let_wall_time_pass();
        }

        let saves = scenario.saves(self.end);
        let mut frames = scenario.frames(&self.frame_times);
        for stop in up_to_the_end(&saves) {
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
                } else if scenario == Scenario::SteppedAgain {
                    return Err((Divergence::new(scenario, clock.tick(), Fault::NeverReady), None));
                } else {
                    // Stepping got past this tick, so a different state is what holds the world up.
                    probe.fail(clock.tick(), Fault::Differs, None);
                }
            }
            if probe.mismatch.is_some() {
                break;
            }
            if let Some(save_and_load) = self.round_trip.as_mut().filter(|_| saves.contains(&stop))
            {
                probe.world = save_and_load(&probe.world);
                probe.observe(clock.time());
            }
        }
        match probe.broken_promise {
            Some((tick, fault)) => Err((Divergence::new(scenario, tick, fault), None)),
            None => Ok(probe.mismatch),
        }
    }

    /// Closes in on the first tick that differs, with a finer reference between the two known.
    fn narrow<R>(
        &mut self,
        trial: &Trial<'_, D, R>,
        mut found: Mismatch<R>,
    ) -> Result<Mismatch<R>, Finding<R>> {
        loop {
            let gap = found.same.until(found.different);
            if gap <= Ticks::ONE {
                return Ok(found);
            }
            let is_apart = Self::MAY_BE_LARGE && trial.scenario == Scenario::SteppedAgain;
            // Starting a little early shows whether the ends of coasts can be trusted.
            let (early, count) = if is_apart { (0, FEW) } else { (16, 2 * SAMPLES) };
            let ticks = spread(found.same - Ticks::new(early), found.different, count);
            let reference =
                if is_apart { self.kept(ticks.clone()) } else { self.reference(ticks.clone()) };
            found.keep_closer(self.play(trial, &reference, found.different)?);

            // What is left lies within one coast. Ending the run sooner shortens that coast.
            let mut ends: &[Tick] = &ticks;
            loop {
                ends = &ends[ends.partition_point(|tick| *tick <= found.same)..];
                ends = &ends[..ends.partition_point(|tick| *tick < found.different)];
                let Some(&end) = ends.get(ends.len() / 2) else { break };
                match self.play(trial, &reference, end)? {
                    None => found.same = end,
                    mismatch => found.keep_closer(mismatch),
                }
            }
            if found.same.until(found.different) >= gap {
                return Ok(found);
            }
        }
    }
}

/// A short run can end within one millisecond, and so hide a coarse read of the wall clock.
fn let_wall_time_pass() {
    #[cfg(all(feature = "std", not(target_family = "wasm")))]
    std::thread::sleep(core::time::Duration::from_millis(3));
}
