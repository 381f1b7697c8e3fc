use core::time::Duration;

use super::SimulationClock;
use super::accumulator::Accumulator;
use super::conditioner::Conditioner;
use super::ledger::Ledger;
use super::limits::{Choices, Limits, StallGuard};
use super::rhythm::Rhythm;
use super::settings::Settings;
use super::viewpoint::Viewpoint;
use super::wall::WallCursor;
use crate::Error;
use crate::sim::GameClock;
use crate::source::TimeSource;
use crate::time::{SimTime, Tick, TickRate, Ticks, TimeScale};

/// Makes a [`SimulationClock`] with other than the default limits.
///
/// A frame of `delta` is *asked* for the ticks that are due. It may cover `wanted` of them, and step
/// `budget` of those one by one. The others can only be coasted. Ticks that ran, are owed and were
/// dropped add up to those asked for, but for the part of a frame that a halt or a target cuts off.
///
/// | | At 1× and below | Above 1×, with `usable = min(delta, max_warp_frame)` |
/// |---|---|---|
/// | `budget` | `max_steps` | `min(ceil(max_steps × scale), max(max_steps, ceil(max_step_rate × usable)))` |
/// | `wanted` | `min(asked, budget)` | `min(asked, max(budget, ceil(scale × usable × rate)))` |
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let mut clock = ClockBuilder::new(TickRate::HZ_60).max_steps(Ticks::new(4)).build(ManualSource::new())?;
/// let report = clock.advance_by(Duration::from_secs(1), &mut step_fn(|_| {}));
/// assert_eq!((report.ran().get(), report.dropped.get()), (4, 56));
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
#[must_use = "a builder does nothing until `build`"]
pub struct ClockBuilder {
    rate: TickRate,
    start_tick: Tick,
    limits: Choices,
    /// `None` leaves a running clock as it is.
    smoothing: Option<bool>,
}

impl PartialEq for ClockBuilder {
    fn eq(&self, other: &Self) -> bool {
        let settings = |of: &Self| (of.rate, of.start_tick, of.limits, of.smoothing == Some(true));
        settings(self) == settings(other)
    }
}

impl ClockBuilder {
    /// The defaults for `rate`.
    pub fn new(rate: TickRate) -> Self {
        let limits = Choices {
            stall_guard: None,
            max_warp_frame: Duration::from_millis(100),
            max_step_rate: None,
            work_budget: None,
            catch_up: Duration::ZERO,
        };
        Self { rate, start_tick: Tick::ZERO, limits, smoothing: None }
    }

    /// The tick to start at. The default is 0.
    pub fn start_tick(self, start_tick: Tick) -> Self {
        Self { start_tick, ..self }
    }

    /// The stall guard: the most ticks that a frame runs at 1× and below. The rest is dropped
    /// or [owed](Self::catch_up), so that a slow frame cannot make the next one slower.
    ///
    /// The default is 8, or 125 ms of ticks where that is more, since a 1 kHz simulation would
    /// otherwise crawl at 60 fps.
    pub fn max_steps(mut self, max_steps: Ticks) -> Self {
        self.limits.stall_guard = Some(StallGuard::Steps(max_steps));
        self
    }

    /// The stall guard as a time, in place of [`max_steps`](Self::max_steps): the most simulation
    /// time that a frame takes from the wall at 1× and below. It need not be a whole number of
    /// ticks. The limits that count steps take the fewest that cover it.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let builder = ClockBuilder::new(TickRate::hz(10)).max_delta(Duration::from_millis(250));
    /// let mut clock = builder.build(ManualSource::new())?;
    /// let report = clock.advance_by(Duration::from_secs(5), &mut step_fn(|_| {}));
    /// assert_eq!((report.ran().get(), clock.alpha(), report.dropped.get()), (2, 0.5, 47));
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn max_delta(mut self, max_delta: Duration) -> Self {
        self.limits.stall_guard = Some(StallGuard::Time(max_delta));
        self
    }

    /// Above 1×, a longer frame covers only the ticks of this much wall time, or its budget of
    /// steps if that is more. The budget is at most `max_steps × scale`, so a short setting
    /// matters less at a low scale.
    ///
    /// The default is 100 ms, so that a stall under warp does not jump the world years ahead. It is
    /// also the default [work budget](Self::work_budget) above 1×.
    pub fn max_warp_frame(mut self, max_warp_frame: Duration) -> Self {
        self.limits.max_warp_frame = max_warp_frame;
        self
    }

    /// The step ceiling above 1×, in steps for each second of a frame's length. `u64::MAX` lifts
    /// it. A frame may always run [`max_steps`](Self::max_steps), so a ceiling below `max_steps`
    /// times the frame rate is not reached.
    ///
    /// The default is 122,880, which is 1,920× at 64 Hz, or twice the tick rate where that is
    /// more. It is a rate because a count per frame would turn frame-time noise into speed noise.
    pub fn max_step_rate(mut self, steps_per_second: u64) -> Self {
        self.limits.max_step_rate = Some(steps_per_second);
        self
    }

    /// Puts a [`FrameSmoother`](crate::FrameSmoother) in front of the accumulator. Off by default.
    ///
    /// Where a frame lasts a whole number of ticks, each frame then runs that number. Leave it off
    /// in a loop that sleeps [until the next tick](SimulationClock::time_until_next_tick).
    pub fn smoothing(self, smoothing: bool) -> Self {
        Self { smoothing: Some(smoothing), ..self }
    }

    /// The most wall time that [`advance`](SimulationClock::advance) or
    /// [`advance_by`](SimulationClock::advance_by) may spend stepping. By default there is none
    /// at 1× and below, and above 1× it is [`max_warp_frame`](Self::max_warp_frame).
    ///
    /// It is measured on the clock's source, so that must be real time, with `advance_by` too.
    /// At least one step runs, and what does not fit is dropped or owed. The source is read after
    /// about every 64 µs of work, so on a fine source a frame overruns by at most that or one step.
    /// If steps suddenly become expensive, it is noticed within 1,024 of them. On a coarse source,
    /// a frame can overrun by the source's resolution and 1,024 steps.
    pub fn work_budget(mut self, per_frame: Duration) -> Self {
        self.limits.work_budget = Some(per_frame);
        self
    }

    /// Keeps ticks that a frame could not run for later frames, up to `most` of simulation time
    /// in whole ticks. Only the excess is dropped. The default is zero, which drops them all.
    ///
    /// `Duration::MAX` suits a server or a rhythm game, which must never fall behind wall time.
    /// A frame above 1× owes only what it lacks of the ticks of 1×. See [`owe`](SimulationClock::owe) for how
    /// owed ticks are run.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let builder = ClockBuilder::new(TickRate::HZ_60).catch_up(Duration::from_millis(500));
    /// let mut clock = builder.build(ManualSource::new())?;
    /// let report = clock.advance_by(Duration::from_secs(1), &mut step_fn(|_| {}));
    /// assert_eq!((report.stepped.get(), report.dropped.get()), (8, 22));
    /// assert_eq!(clock.status().owed_ticks.get(), 30);
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn catch_up(mut self, most: Duration) -> Self {
        self.limits.catch_up = most;
        self
    }

    /// The clock. Its wall time starts at what `source` reads now.
    ///
    /// # Errors
    /// If a limit is zero.
    pub fn build<S: TimeSource>(self, source: S) -> Result<SimulationClock<S>, Error> {
        self.check_limits().map(|()| self.assemble(source))
    }

    fn check_limits(&self) -> Result<(), Error> {
        let zeros = [
            ("max_steps", self.limits.stall_guard == Some(StallGuard::Steps(Ticks::ZERO))),
            ("max_delta", self.limits.stall_guard == Some(StallGuard::Time(Duration::ZERO))),
            ("max_warp_frame", self.limits.max_warp_frame.is_zero()),
            ("max_step_rate", self.limits.max_step_rate == Some(0)),
            ("work_budget", self.limits.work_budget == Some(Duration::ZERO)),
        ];
        match zeros.into_iter().find(|(_, is_zero)| *is_zero) {
            Some((setting, _)) => Err(Error::LimitZero { setting }),
            None => Ok(()),
        }
    }

    fn assemble<S: TimeSource>(self, source: S) -> SimulationClock<S> {
        let start = SimTime::new(self.start_tick, self.rate);
        SimulationClock {
            wall: WallCursor::at(source.now()),
            source,
            settings: Settings::default(),
            open: None,
            conditioner: Conditioner::new(self.smoothing == Some(true)),
            rhythm: Rhythm::default(),
            accumulator: Accumulator::new(self.rate),
            limits: Limits::new(self.limits, self.rate),
            game: GameClock::starting_at(start),
            ledger: Ledger::new(TimeScale::REAL_TIME),
            viewpoint: Viewpoint::new(start, Duration::ZERO),
        }
    }
}

impl<S: TimeSource> SimulationClock<S> {
    /// A clock at tick 0, with the default limits of [`ClockBuilder`].
    ///
    /// Its wall time starts at what `source` reads now.
    pub fn new(source: S, rate: TickRate) -> Self {
        ClockBuilder::new(rate).assemble(source)
    }

    /// A builder with this clock's limits, rate and smoothing. Change one limit, and give it to
    /// [`set_limits`](Self::set_limits).
    pub fn limits(&self) -> ClockBuilder {
        let smoothing = Some(self.conditioner.is_smoothing());
        ClockBuilder { limits: self.limits.chosen, smoothing, ..ClockBuilder::new(self.rate()) }
    }

    /// Takes all the limits of `builder`, from the next frame on, and its smoothing if that was set.
    /// Its rate and start tick are only for a new clock. What is already owed stays owed.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.set_limits(clock.limits().max_steps(Ticks::new(30)))?;
    /// assert_eq!(clock.advance_by(Duration::from_secs(1), &mut step_fn(|_| {})).stepped.get(), 30);
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is zero.
    pub fn set_limits(&mut self, builder: ClockBuilder) -> Result<(), Error> {
        builder.check_limits()?;
        self.limits = Limits::new(builder.limits, self.rate());
        if builder.smoothing.is_some_and(|smoothing| smoothing != self.conditioner.is_smoothing()) {
            self.conditioner.toggle_smoothing();
            self.rhythm = Rhythm::default();
        }
        Ok(())
    }
}
