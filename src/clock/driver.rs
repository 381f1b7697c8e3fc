//! Running a frame, for the user or by the user.

use core::mem;
use core::time::Duration;

use super::ledger::OpenFrame;
use super::{FramePlan, FrameReport, SimulationClock};
use crate::pacing::WorkWatch;
use crate::sim::{FixedStepper, GameClock, offer_coast};
use crate::source::TimeSource;
use crate::time::{Tick, Ticks, TimeScale};

/// # One frame, driven for you
impl<S: TimeSource> SimulationClock<S> {
    /// Reads the source, and runs the ticks that the time since the last frame buys.
    ///
    /// While budget is left and the world is ready, it offers a coast of all but one of the
    /// remaining ticks and then steps one. So the last two states are always one tick apart.
    ///
    /// # Panics
    /// If a coast claims more than its limit, which is a bug in the world.
    #[inline]
    pub fn advance<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> FrameReport {
        let real_delta = self.measure_frame();
        self.advance_by(real_delta, world)
    }

    /// [`advance`](Self::advance) for an engine that measures its own delta. Use one or the other.
    ///
    /// # Panics
    /// As `advance` does.
    #[inline(always)]
    pub fn advance_by<W: FixedStepper + ?Sized>(
        &mut self,
        real_delta: Duration,
        world: &mut W,
    ) -> FrameReport {
        debug_assert!(!self.routine || self.is_routine());
        let asked = if self.routine { self.planner.ask_if_short(real_delta) } else { None };
        // The first two arms are the last one, with all that is known about them filled in.
        let report = match asked {
            Some(Ticks::ZERO) => FrameReport::default(),
            Some(_) => self.run_routine_tick(world),
            None => self.run_any_frame(real_delta, world),
        };
        FrameReport { real_delta, ..report }
    }

    #[inline]
    fn is_routine(&self) -> bool {
        self.planner.is_plain() && self.ledger.is_level_at_real_time() && self.pause_at.is_none()
    }

    #[inline(always)]
    fn run_routine_tick<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> FrameReport {
        self.open(Ticks::ONE, Some(TimeScale::REAL_TIME));
        let wanted = Ticks::ONE.min(self.tick().until(Tick::MAX));
        let report = drive(&mut self.game, FramePlan { wanted, budget: wanted }, world);
        let dropped = self.ledger.settle(report.ran(), self.tick());
        self.ledger.count_dropped(dropped);
        self.routine = dropped == Ticks::ZERO;
        FrameReport { dropped, ..report }
    }

    #[inline(never)]
    fn run_any_frame<W: FixedStepper + ?Sized>(
        &mut self,
        real_delta: Duration,
        world: &mut W,
    ) -> FrameReport {
        let plan = self.plan(real_delta);
        let report = match self.work_budget {
            // One step runs whatever it costs, so there is nothing to time.
            Some(budget) if plan.wanted > Ticks::ONE => self.drive_within(budget, plan, world),
            _ => drive(&mut self.game, plan, world),
        };
        let report = self.close(report.ran(), report);
        self.routine = self.is_routine();
        report
    }

    /// Runs `ticks` now: with no wall clock and no cap, and also while paused.
    ///
    /// It coasts where it can. It stops early at a halt, at the target of
    /// [`pause_at`](Self::pause_at), or, dropping the rest, when the world is not ready.
    ///
    /// # Panics
    /// As [`advance`](Self::advance) does.
    #[doc(alias = "single_step")]
    pub fn run_ticks<W: FixedStepper + ?Sized>(
        &mut self,
        ticks: Ticks,
        world: &mut W,
    ) -> FrameReport {
        self.settle_abandoned_plan();
        let wanted = ticks.min(self.room());
        let report = drive(&mut self.game, FramePlan { wanted, budget: wanted }, world);
        self.finish(ticks - report.ran(), report)
    }

    #[inline(never)]
    fn drive_within<W: FixedStepper + ?Sized>(
        &mut self,
        budget: Duration,
        plan: FramePlan,
        world: &mut W,
    ) -> FrameReport {
        let mut watch = WorkWatch::start(&self.source, budget);
        let mut report = FrameReport::default();
        loop {
            let stride = FramePlan {
                wanted: plan.wanted - report.ran(),
                budget: (plan.budget - report.stepped).min(watch.stride()),
            };
            let part = drive(&mut self.game, stride, world);
            report.stepped += part.stepped;
            report.coasted += part.coasted;
            report.halted = part.halted;
            if part.halted || part.stepped < watch.stride() || !watch.has_time_left(&self.source) {
                return report;
            }
        }
    }
}

/// # One frame, driven by you
///
/// The order is `plan`, then any number of commits, then `settle`.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{ManualSource, SimulationClock, TickRate};
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let plan = clock.plan(Duration::from_millis(50));
/// let ticks = plan.wanted.min(plan.budget);
/// for _ in 0..ticks.get() {
///     // Run the tick that leaves `clock.time()`.
///     clock.commit_tick();
/// }
/// clock.settle(ticks);
/// assert_eq!(clock.tick().get(), 3);
/// ```
impl<S: TimeSource> SimulationClock<S> {
    /// Reads the source, and returns the wall time since the last frame, to give to
    /// [`plan`](Self::plan).
    ///
    /// A source that went back gives zero, and counting goes on from its new reading.
    #[inline]
    #[must_use = "this takes the wall time; give it to `plan`"]
    pub fn measure_frame(&mut self) -> Duration {
        let now = self.source.now();
        let began = mem::replace(&mut self.reading, now).min(now);
        self.planner.begin_frame_at(began);
        now - began
    }

    /// Opens a frame: adds `real_delta` to the accumulator, and says what the frame may run.
    ///
    /// A plan that is still open, as after a panic in a step, is first settled with the ticks
    /// that were committed.
    #[inline(always)]
    pub fn plan(&mut self, real_delta: Duration) -> FramePlan {
        self.settle_abandoned_plan();
        let (asked, plan) = self.planner.plan(real_delta);
        let timed = !self.is_paused() && !real_delta.is_zero();
        self.open(asked, timed.then(|| self.time_scale()));
        FramePlan { wanted: plan.wanted.min(self.room()), ..plan }
    }

    /// Runs one tick of `world` and commits it, leaving the plan open. Returns whether the world
    /// asked to [`halt`](crate::Step::halt); if so, the rest of the frame will not count as dropped.
    ///
    /// It does not ask whether the world is ready. At [`Tick::MAX`] it does nothing.
    #[inline]
    pub fn commit_step<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> bool {
        let halted = self.tick() < Tick::MAX && self.game.step_until_halt(world);
        if halted {
            self.ledger.note_halt();
        }
        halted
    }

    /// Records that you ran one tick, and returns the tick reached.
    #[inline]
    pub fn commit_tick(&mut self) -> Tick {
        self.commit_ticks(Ticks::ONE)
    }

    /// Records that you ran or coasted `ticks`, and returns the tick reached.
    #[inline]
    pub fn commit_ticks(&mut self, ticks: Ticks) -> Tick {
        self.game.skip(ticks);
        self.tick()
    }

    /// Closes the frame: what it asked for beyond `ran` is dropped, and counted.
    ///
    /// After a [`rewind`](Self::rewind), `ran` is the net number of ticks.
    #[inline]
    pub fn settle(&mut self, ran: Ticks) {
        self.close(ran, FrameReport::default());
    }

    #[inline]
    fn open(&mut self, asked: Ticks, scale: Option<TimeScale>) {
        self.routine = false;
        self.ledger.open(OpenFrame { start: self.tick(), asked, scale, halted: false });
    }

    #[inline(always)]
    fn close(&mut self, ran: Ticks, report: FrameReport) -> FrameReport {
        let short = self.ledger.settle(ran, self.tick());
        self.finish(short, report)
    }

    #[inline]
    fn settle_abandoned_plan(&mut self) {
        if let Some(ran) = self.ledger.committed(self.tick()) {
            self.settle(ran);
        }
    }

    /// The ticks left before the clock has to stop.
    #[inline]
    fn room(&self) -> Ticks {
        self.tick().until(self.pause_at.unwrap_or(Tick::MAX))
    }

    /// Pauses on arrival, and drops what the frame was `short` of, unless it ended on purpose.
    #[inline]
    fn finish(&mut self, short: Ticks, mut report: FrameReport) -> FrameReport {
        if self.pause_at.is_some_and(|target| target <= self.tick()) {
            self.pause_at = None;
            self.planner.set_paused(true);
            report.arrived = true;
        } else if !report.halted {
            self.ledger.count_dropped(short);
            report.dropped = short;
        }
        report
    }
}

/// `plan.wanted` must not lead past `Tick::MAX`.
#[inline(always)]
fn drive<W: FixedStepper + ?Sized>(
    game: &mut GameClock,
    plan: FramePlan,
    world: &mut W,
) -> FrameReport {
    // Bare counts, because nothing here can saturate and this loop runs for every tick.
    let (mut left, mut stepped, mut halted) = (plan.wanted.get(), 0, false);
    while left > 0 && stepped < plan.budget.get() && !halted && world.is_ready(game.now().tick()) {
        let coasted = offer_coast(world, game.now(), Ticks::new(left - 1));
        game.skip(coasted);
        halted = game.step_until_halt(world);
        left -= coasted.get() + 1;
        stepped += 1;
    }
    let coasted = Ticks::new(plan.wanted.get() - left - stepped);
    FrameReport { stepped: Ticks::new(stepped), coasted, halted, ..FrameReport::default() }
}
