//! The one path through a frame: `open_frame`, then the ticks, then `account`.

use core::time::Duration;

use super::ledger::{Outcome, Request};
use super::open_frame::{Driver, OpenFrame};
use super::slow_start::SlowStart;
use super::{FramePlan, FrameReport, SimulationClock};
use crate::pacing::WorkWatch;
use crate::sim::{FixedStepper, GameClock, Marks, Run};
use crate::source::TimeSource;
use crate::time::{Tick, Ticks, TimeScale};

/// What the clock knows of a frame that it measured itself.
#[derive(Clone, Copy)]
struct Measured {
    end: Duration,
    slow_start: Option<SlowStart>,
}

/// The ticks of a frame, ready to run.
pub(crate) struct DueTicks<'a, S> {
    pub source: &'a S,
    game: &'a mut GameClock,
    plan: FramePlan,
    watch: Option<WorkWatch<'a, S>>,
}

impl<S: TimeSource> DueTicks<'_, S> {
    #[inline(always)]
    pub fn run<W: FixedStepper + ?Sized>(mut self, world: &mut W) -> Run {
        let has_time = || self.watch.as_mut().is_none_or(WorkWatch::allows_a_step);
        self.game.run(world, self.plan.wanted, self.plan.budget, has_time)
    }
}

/// # One frame, driven for you
impl<S: TimeSource> SimulationClock<S> {
    /// Reads the source, and runs the ticks that have come due since the last frame.
    ///
    /// While budget is left and the world is ready, it offers a coast of all but one of the
    /// remaining ticks and then steps one. So the last two states are one tick apart.
    ///
    /// Only a coast that ends at a tick for which the world is not ready has no step after it. The
    /// clock then waits there, and [shows](Self::show_latest) that tick.
    ///
    /// # Panics
    /// If a coast claims more than its limit, which is a bug in the world.
    #[inline]
    pub fn advance<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> FrameReport {
        self.advance_with(|ticks| ticks.run(world))
    }

    /// [`Self::advance`] for a world that reads the clock's source.
    #[inline(always)]
    pub(crate) fn advance_with(&mut self, run: impl FnOnce(DueTicks<'_, S>) -> Run) -> FrameReport {
        let real_delta = self.measure_frame();
        let measured = Measured { end: self.wall.reading(), slow_start: self.wall.slow_start };
        self.run_frame(real_delta, Some(measured), run)
    }

    /// The wall time that a frame may spend on steps, at the most.
    pub(crate) fn work_budget(&self) -> Duration {
        self.limits.chosen.work_budget.unwrap_or(self.limits.chosen.max_warp_frame)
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
        self.run_frame(real_delta, None, |ticks| ticks.run(world))
    }

    #[inline(always)]
    fn run_frame(
        &mut self,
        real_delta: Duration,
        measured: Option<Measured>,
        run_ticks: impl FnOnce(DueTicks<'_, S>) -> Run,
    ) -> FrameReport {
        let (frame, plan) = self.open_frame(real_delta, measured, Driver::Clock);
        let mut run = Run::default();
        if plan.wanted > Ticks::ZERO {
            // Only a step that panics leaves it open.
            self.open = Some(frame);
            // One step runs whatever it costs, so there is nothing to time.
            let budget =
                self.limits.work_budget(frame.request.scale).filter(|_| plan.wanted > Ticks::ONE);
            let watch = budget.map(|budget| {
                let now = measured.map_or_else(|| self.source.now(), |measured| measured.end);
                WorkWatch::start(&self.source, now, budget)
            });
            run = run_ticks(DueTicks { source: &self.source, game: &mut self.game, plan, watch });
            self.open = None;
            self.note_the_end_of(run);
        }
        let report = self.account(frame, run);
        FrameReport { arrived: self.pause_on_arrival(), ..report }
    }

    #[inline(always)]
    fn note_the_end_of(&mut self, run: Run) {
        let now = self.tick();
        if run.stepped > Ticks::ZERO {
            self.viewpoint.end_run(now, run.halted);
            self.ledger.finished_at = run.finished.then_some(now);
        }
        if run.ended_in_a_coast {
            self.show_latest();
        }
    }

    /// Runs `ticks` now: with no wall clock and no cap, and also while paused.
    ///
    /// It coasts where it can. It stops early at a halt, at the target of
    /// [`pause_at`](Self::pause_at), or, dropping the rest, when the world is not ready.
    /// On a paused clock it ends with [`show_latest`](Self::show_latest), so a single step is seen.
    /// These ticks are extra: they pay nothing that is [owed](Self::owe).
    ///
    /// Between [`plan`](Self::plan) and [`settle`](Self::settle) it runs that plan's ticks, and
    /// leaves it to `settle` to count what is dropped.
    ///
    /// # Panics
    /// As [`advance`](Self::advance) does.
    #[doc(alias = "single_step")]
    pub fn run_ticks<W: FixedStepper + ?Sized>(
        &mut self,
        ticks: Ticks,
        world: &mut W,
    ) -> FrameReport {
        let report = self.run_extra(ticks, world);
        if self.is_paused() {
            self.show_latest();
        }
        report
    }

    /// [`run_ticks`](Self::run_ticks) for a length of simulation time. The picture moves on by just
    /// that much, also while paused, and what is less than a tick is kept.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
    /// clock.set_paused(true);
    /// clock.run_for(Duration::from_millis(250), &mut step_fn(|_| {}));
    /// assert_eq!((clock.tick().get(), clock.alpha()), (2, 0.5));
    /// ```
    ///
    /// # Panics
    /// As [`advance`](Self::advance) does.
    pub fn run_for<W: FixedStepper + ?Sized>(
        &mut self,
        time: Duration,
        world: &mut W,
    ) -> FrameReport {
        self.viewpoint.begin_capture();
        let ticks = self.accumulator.add(time.as_nanos(), TimeScale::REAL_TIME);
        if ticks > Ticks::ZERO {
            self.viewpoint.wait_for_a_tick(self.tick());
        }
        self.run_extra(ticks, world)
    }

    fn run_extra<W: FixedStepper + ?Sized>(&mut self, ticks: Ticks, world: &mut W) -> FrameReport {
        if self.open.is_some_and(|frame| frame.driver == Driver::Clock) {
            self.settle_abandoned_frame();
        }
        let wanted = ticks.min(self.ticks_to_a_stop());
        let run = self.game.run(world, wanted, wanted, || true);
        self.note_the_end_of(run);
        let has_finished = self.ledger.finished_at == Some(self.tick());
        let missed = (ticks - run.ticks()).min(self.room_after(run.halted || has_finished));
        let mut report = FrameReport { arrived: self.pause_on_arrival(), ..FrameReport::of(run) };
        match &mut self.open {
            Some(frame) => {
                frame.halted |= report.halted;
                frame.arrived |= report.arrived;
            }
            None => report.dropped = self.ledger.count_dropped(missed),
        }
        report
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
    #[must_use = "this takes the wall time; give it to `plan`"]
    pub fn measure_frame(&mut self) -> Duration {
        self.wall.measure(self.source.now())
    }

    /// Opens a frame: adds `real_delta` to the accumulator, and says what the frame may run.
    ///
    /// A plan that is still open, as after a panic in a step, is first settled with the ticks
    /// that were committed.
    pub fn plan(&mut self, real_delta: Duration) -> FramePlan {
        let (frame, plan) = self.open_frame(real_delta, None, Driver::User);
        self.open = Some(frame);
        plan
    }

    /// Runs one tick of `world` and commits it, leaving the plan open. Returns whether the frame
    /// should end here.
    ///
    /// That is so if the world [halted](crate::Step::halt), and the rest of the frame then does not
    /// count as dropped. It is also so if the world is not [ready](FixedStepper::is_ready), or the
    /// clock is at [`Tick::MAX`], and then no tick has run.
    pub fn commit_step<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> bool {
        if !self.game.can_step(world) {
            return true;
        }
        let Marks { halted, finished, .. } = self.game.run_one(world);
        self.note_the_end_of(Run { stepped: Ticks::ONE, halted, finished, ..Run::default() });
        if let Some(frame) = &mut self.open {
            frame.halted |= halted;
        }
        halted
    }

    /// Records that you ran one tick, and returns the tick reached.
    pub fn commit_tick(&mut self) -> Tick {
        self.commit_ticks(Ticks::ONE)
    }

    /// Records that you ran or coasted `ticks`, and returns the tick reached.
    pub fn commit_ticks(&mut self, ticks: Ticks) -> Tick {
        self.game.skip(ticks);
        self.tick()
    }

    /// Closes the frame: what it asked for beyond `ran` is dropped and counted, or with
    /// [`catch_up`](crate::ClockBuilder::catch_up) is owed.
    ///
    /// After a [`rewind`](Self::rewind), `ran` is the net number of ticks.
    ///
    /// It returns the report that [`advance`](Self::advance) would give. The
    /// clock cannot tell your coasts from your steps, so all of `ran` counts as stepped.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.pause_at(Tick::new(2))?;
    /// let plan = clock.plan(Duration::from_millis(50));
    /// clock.commit_ticks(plan.wanted);
    /// assert!(clock.settle(plan.wanted).arrived);
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn settle(&mut self, ran: Ticks) -> FrameReport {
        let run = Run { stepped: ran, ..Run::default() };
        let report =
            self.open.take().map_or(FrameReport::of(run), |frame| self.account(frame, run));
        FrameReport { arrived: self.pause_on_arrival() || report.arrived, ..report }
    }
}

impl<S: TimeSource> SimulationClock<S> {
    /// Condition, accumulate, limit.
    #[inline(always)]
    fn open_frame(
        &mut self,
        real_delta: Duration,
        measured: Option<Measured>,
        driver: Driver,
    ) -> (OpenFrame, FramePlan) {
        if self.open.is_some() {
            self.settle_abandoned_frame();
        }
        let (start, scale, paused) = (self.tick(), self.time_scale(), self.is_paused());
        self.wall.pass(real_delta, &self.source);
        (self.wall.slow_start, self.wall.is_given_deltas) = (None, measured.is_none());

        let delta = self.conditioner.condition(real_delta, &self.settings);
        let (nanos, cut) = self.limits.cut(delta.nanos, scale);
        let nanos = match delta.pace {
            Some(pace) => self.rhythm.even_out(nanos, pace, &self.accumulator, &self.settings),
            None => nanos,
        };
        let due = match measured.and_then(|measured| measured.slow_start) {
            Some(slow) => slow.add(&mut self.accumulator, nanos, scale),
            None => self.accumulator.add(nanos, scale),
        };
        let least = self.limits.least_to_cover(nanos, scale);
        let mut plan = self.limits.plan(due, nanos, scale, self.rate());
        if paused {
            plan = FramePlan::default();
        } else if self.ledger.owed() > Ticks::ZERO && scale > TimeScale::ZERO {
            plan.wanted += self.ledger.owed();
        }

        self.viewpoint.begin_frame(start, delta.smoothed);
        let has_wrapped = due > Ticks::ZERO;
        if has_wrapped {
            self.viewpoint.wait_for_a_tick(start);
        }
        let frame = OpenFrame {
            driver,
            start,
            request: Request { asked: due + cut, least, scale, paused, real_delta },
            has_wrapped,
            smoothed_delta: delta.smoothed,
            halted: false,
            arrived: false,
        };
        (frame, FramePlan { wanted: plan.wanted.min(self.ticks_to_a_stop()), ..plan })
    }

    /// If that frame reached the target of `pause_at`, the next one is the one to report it.
    #[cold]
    pub(super) fn settle_abandoned_frame(&mut self) {
        if let Some(frame) = self.open.take() {
            self.account(frame, Run { stepped: frame.start.until(self.tick()), ..Run::default() });
        }
    }

    #[inline(always)]
    fn account(&mut self, frame: OpenFrame, run: Run) -> FrameReport {
        let (ran, end, halted) = (run.ticks(), self.tick(), run.halted || frame.halted);
        if frame.has_wrapped && ran == Ticks::ZERO {
            self.viewpoint.wait_for_a_tick(end);
        }
        let outcome = Outcome { ran, end, room: self.room_after(halted || frame.arrived) };
        FrameReport {
            dropped: self.ledger.settle(frame.request, outcome, self.limits.max_owed),
            halted,
            arrived: frame.arrived,
            real_delta: frame.request.real_delta,
            smoothed_delta: frame.smoothed_delta,
            ..FrameReport::of(run)
        }
    }

    /// Pauses if the clock has reached the target of `pause_at`, and tells whether it has.
    fn pause_on_arrival(&mut self) -> bool {
        let arrived = self.settings.pause_at.is_some_and(|target| target <= self.tick());
        if arrived {
            self.settings.pause_at = None;
            self.settings.paused = true;
            self.show_latest();
        }
        arrived
    }

    /// The ticks that may run before the target of `pause_at`, or the end of time.
    fn ticks_to_a_stop(&self) -> Ticks {
        self.tick().until(self.settings.pause_at.unwrap_or(Tick::MAX))
    }

    /// How many of the ticks that a frame did not run can count as missed.
    fn room_after(&self, ended_on_purpose: bool) -> Ticks {
        if ended_on_purpose { Ticks::ZERO } else { self.settings.ticks_to_target(self.tick()) }
    }

    /// The ticks that wall time has asked for, and that may still run.
    pub(super) fn outstanding_ticks(&self) -> Ticks {
        match self.open {
            Some(OpenFrame { driver: Driver::User, start, request, .. }) => {
                self.tick().until(start + request.asked + self.ledger.owed())
            }
            _ => self.ledger.owed(),
        }
    }
}
