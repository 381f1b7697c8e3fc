//! The one path through a frame: `open_frame`, then the ticks, then `account`.

use core::time::Duration;

use super::ledger::{Outcome, Request};
use super::open_frame::{Driver, OpenFrame};
use super::{FramePlan, FrameReport, SimulationClock};
use crate::pacing::WorkWatch;
use crate::sim::{FixedStepper, Run};
use crate::source::TimeSource;
use crate::time::{Tick, Ticks, TimeScale};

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
        let (frame, plan) = self.open_frame(real_delta, Driver::Clock);
        let mut watch = match &self.limits.chosen.work_budget {
            // One step runs whatever it costs, so there is nothing to time.
            Some(budget) if plan.wanted > Ticks::ONE => {
                Some(WorkWatch::start(&self.source, *budget))
            }
            _ => None,
        };
        let has_time = || watch.as_mut().is_none_or(WorkWatch::allows_a_step);
        let run = self.game.run(world, plan.wanted, plan.budget, has_time);
        if run.ended_in_a_coast {
            self.show_latest();
        }
        let report = self.account(frame, run);
        FrameReport { arrived: self.pause_on_arrival(), ..report }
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
        let missed = (ticks - run.ticks()).min(self.room_after(run.halted));
        let mut report = FrameReport { arrived: self.pause_on_arrival(), ..FrameReport::of(run) };
        if run.ended_in_a_coast {
            self.show_latest();
        }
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
        self.open_frame(real_delta, Driver::User).1
    }

    /// Runs one tick of `world` and commits it, leaving the plan open. Returns whether the world
    /// asked to [`halt`](crate::Step::halt); if so, the rest of the frame will not count as dropped.
    ///
    /// It does not ask whether the world is ready. At [`Tick::MAX`] it does nothing.
    pub fn commit_step<W: FixedStepper + ?Sized>(&mut self, world: &mut W) -> bool {
        let halted = self.tick() < Tick::MAX && self.game.step_until_halt(world);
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
    pub fn settle(&mut self, ran: Ticks) {
        self.settle_with_report(ran);
    }

    /// [`settle`](Self::settle), with the report that [`advance`](Self::advance) would give. The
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
    /// assert!(clock.settle_with_report(plan.wanted).arrived);
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn settle_with_report(&mut self, ran: Ticks) -> FrameReport {
        let run = Run { stepped: ran, ..Run::default() };
        let report = self.open.map_or(FrameReport::of(run), |frame| self.account(frame, run));
        FrameReport { arrived: self.pause_on_arrival() || report.arrived, ..report }
    }
}

impl<S: TimeSource> SimulationClock<S> {
    /// Condition, accumulate, limit.
    #[inline(always)]
    fn open_frame(&mut self, real_delta: Duration, driver: Driver) -> (OpenFrame, FramePlan) {
        if self.open.is_some() {
            self.settle_abandoned_frame();
        }
        let (start, scale, paused) = (self.tick(), self.time_scale(), self.is_paused());
        self.wall.pass(real_delta, &self.source);

        let delta = self.conditioner.condition(real_delta, &self.settings);
        let (nanos, cut) = self.limits.cut(delta.nanos, scale);
        let nanos = match delta.pace {
            Some(pace) => self.rhythm.even_out(nanos, pace, &self.accumulator, scale),
            None => nanos,
        };
        let due = self.accumulator.add(nanos, scale);
        let mut plan = self.limits.plan(due, nanos, scale, self.rate());
        if paused {
            plan = FramePlan::default();
        } else if self.ledger.owed() > Ticks::ZERO && scale > TimeScale::ZERO {
            plan.wanted += self.ledger.owed();
        }

        let has_wrapped = due > Ticks::ZERO;
        if has_wrapped {
            self.viewpoint.wait_for_a_tick(start);
        }
        let frame = OpenFrame {
            driver,
            start,
            request: Request { asked: due + cut, scale, paused, real_delta },
            has_wrapped,
            smoothed_delta: delta.smoothed,
            halted: false,
            arrived: false,
        };
        self.open = Some(frame);
        (frame, FramePlan { wanted: plan.wanted.min(self.ticks_to_a_stop()), ..plan })
    }

    /// If that frame reached the target of `pause_at`, the next one is the one to report it.
    #[cold]
    pub(super) fn settle_abandoned_frame(&mut self) {
        if let Some(frame) = self.open {
            self.account(frame, Run { stepped: frame.start.until(self.tick()), ..Run::default() });
        }
    }

    #[inline(always)]
    fn account(&mut self, frame: OpenFrame, run: Run) -> FrameReport {
        self.open = None;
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
