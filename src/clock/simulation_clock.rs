use core::time::Duration;

use super::ledger::Ledger;
use super::planner::Planner;
use super::{ClockBuilder, ClockSave, ClockStatus};
use crate::Error;
use crate::present::{Presentation, PresentationInstant};
use crate::sim::GameClock;
use crate::source::TimeSource;
use crate::time::{
    JUST_UNDER_ONE, SimTime, Slew, Tick, TickRate, TimeScale, UniqueStamp, saturating_duration,
};

/// Turns wall time into fixed ticks, and gives each frame its [`PresentationInstant`].
///
/// Each frame, call [`advance`](Self::advance) and then draw at
/// [`render_time`](Self::render_time). An engine that runs ticks itself uses [`plan`](Self::plan)
/// and [`settle`](Self::settle) instead. No frame returns an error, allocates or overflows.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{ManualSource, SimulationClock, TickRate, TimeScale, step_fn};
///
/// let time = ManualSource::new();
/// let mut clock = SimulationClock::new(time.clone(), TickRate::HZ_60);
/// clock.set_time_scale(TimeScale::from_f64(100.0)?);
///
/// time.advance(Duration::from_millis(10));
/// let report = clock.advance(&mut step_fn(|_| { /* one tick of the game */ }));
/// assert_eq!(report.stepped.get(), 60);
/// assert_eq!(clock.achieved_time_scale(), 100.0);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SimulationClock<S> {
    pub(crate) source: S,
    /// What the source read when the last frame was measured.
    pub(crate) reading: Duration,
    pub(super) game: GameClock,
    pub(crate) planner: Planner,
    pub(super) ledger: Ledger,
    /// The earliest tick that there is a state to draw for.
    pub(super) origin: Tick,
    pub(super) pause_at: Option<Tick>,
    pub(super) work_budget: Option<Duration>,
    /// A cached `is_routine`, so that the commonest frame makes one test. False is always safe.
    pub(super) routine: bool,
}

impl<S: TimeSource> SimulationClock<S> {
    /// A clock at tick 0, with the default limits of [`ClockBuilder`].
    ///
    /// Its wall time starts at what `source` reads now.
    pub fn new(source: S, rate: TickRate) -> Self {
        ClockBuilder::new(rate).assemble(source)
    }

    /// The source of wall time.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The source of wall time, to move it or to set a mock's expectations.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }
}

/// # Reading
///
/// No read changes the clock.
impl<S: TimeSource> SimulationClock<S> {
    /// The current tick, which the next step leaves.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.time().tick()
    }

    /// The current simulation time.
    #[inline]
    pub fn time(&self) -> SimTime {
        self.game.now()
    }

    /// How far the frame is between the last two ticks: from 0 to below 1, as an `f32` too.
    ///
    /// Pause holds it. When a frame asks for ticks and runs none, it waits just under 1 until a
    /// tick runs, so that the picture never goes back.
    #[inline]
    #[doc(alias = "overstep_fraction", alias = "blending_factor")]
    pub fn alpha(&self) -> f64 {
        if self.ledger.is_waiting_at(self.tick()) { JUST_UNDER_ONE } else { self.planner.alpha() }
    }

    /// The instant that this frame shows: `1 − alpha` of a tick before [`time`](Self::time).
    ///
    /// It never goes back unless the tick is moved back, and is never earlier than the tick at
    /// which the clock was started, reset, restored or loaded.
    #[inline]
    pub fn render_time(&self) -> PresentationInstant {
        PresentationInstant::behind(self.time(), self.alpha(), self.origin)
    }

    /// The instant at another alpha, as for motion blur. At 1 it shows the latest tick.
    ///
    /// # Errors
    /// If `alpha` is not a number from 0 to 1.
    pub fn render_time_at(&self, alpha: f64) -> Result<PresentationInstant, Error> {
        if !(0.0..=1.0).contains(&alpha) {
            return Err(Error::AlphaOutOfRange);
        }
        Ok(PresentationInstant::behind(self.time(), alpha, self.origin))
    }

    /// Has `presentation` place its part of the frame, at [`render_time`](Self::render_time).
    #[inline]
    pub fn present<W: ?Sized, P: Presentation<W> + ?Sized>(&self, world: &W, presentation: &mut P) {
        presentation.present(world, self.render_time());
    }

    /// Whether the clock is paused.
    pub fn is_paused(&self) -> bool {
        self.planner.is_paused()
    }

    /// The scale that was asked for.
    #[doc(alias = "relative_speed")]
    pub fn time_scale(&self) -> TimeScale {
        self.planner.scale()
    }

    /// The scale that the last frame delivered: `scale × ticks run / ticks asked for`.
    ///
    /// It equals the scale exactly while the clock keeps up, and is 0 while paused. A frame of
    /// zero length leaves it as it was. Slew does not count.
    #[doc(alias = "effective_speed")]
    pub fn achieved_time_scale(&self) -> f64 {
        if self.is_paused() { 0.0 } else { self.ledger.achieved_scale() }
    }

    /// The slew in force.
    pub fn slew(&self) -> Slew {
        self.planner.slew()
    }

    /// The clock's figures in one value.
    pub fn status(&self) -> ClockStatus {
        ClockStatus {
            tick: self.tick(),
            time: self.time(),
            paused: self.is_paused(),
            pause_at: self.pause_at,
            time_scale: self.time_scale(),
            achieved_time_scale: self.achieved_time_scale(),
            slew: self.slew(),
            alpha: self.alpha(),
            dropped_ticks: self.ledger.dropped(),
        }
    }

    /// The wall time from now until the next tick is due: how long a server may sleep.
    ///
    /// It is exact on the tick grid at any scale and slew, and zero if a tick is overdue. It is
    /// `None` if no tick is coming: while paused, at scale 0, or at [`Tick::MAX`].
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::{ManualSource, SimulationClock, TickRate};
    ///
    /// let time = ManualSource::new();
    /// let clock = SimulationClock::new(time.clone(), TickRate::from_hz(200)?);
    /// time.advance(Duration::from_millis(2));
    /// assert_eq!(clock.time_until_next_tick(), Some(Duration::from_millis(3)));
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn time_until_next_tick(&self) -> Option<Duration> {
        let nanos = self.planner.nanos_to_next_tick(self.source.now())?;
        (self.tick() < Tick::MAX).then(|| saturating_duration(nanos))
    }
}

/// # Changing how time passes
impl<S: TimeSource> SimulationClock<S> {
    /// Pauses or resumes. Resuming discards the wall time since the last frame.
    #[doc(alias = "pause", alias = "unpause")]
    pub fn set_paused(&mut self, paused: bool) {
        if self.is_paused() && !paused {
            self.discard_wall_time();
        }
        self.planner.set_paused(paused);
        self.routine = false;
    }

    /// Runs at the current scale up to exactly `target`, and pauses there.
    ///
    /// That frame's report says [`arrived`](crate::FrameReport::arrived), and the rest of it does
    /// not count as dropped. This replaces any earlier target, and does not resume a paused clock.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::{ManualSource, SimulationClock, Tick, TickRate, TimeScale, step_fn};
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.set_time_scale(TimeScale::from_f64(1000.0)?);
    /// clock.pause_at(Tick::new(500))?;
    /// let report = clock.advance_by(Duration::from_millis(16), &mut step_fn(|_| {}));
    /// assert!(report.arrived && clock.is_paused());
    /// assert_eq!(clock.tick(), Tick::new(500));
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `target` has passed.
    #[doc(alias = "warp_to")]
    pub fn pause_at(&mut self, target: Tick) -> Result<(), Error> {
        if target < self.tick() {
            return Err(Error::TickPassed { target, now: self.tick() });
        }
        self.pause_at = Some(target);
        self.routine = false;
        Ok(())
    }

    /// Forgets the target of [`pause_at`](Self::pause_at).
    pub fn cancel_pause_at(&mut self) {
        self.pause_at = None;
    }

    /// Sets how fast time runs, from the next frame on. Warp buys more ticks, never longer ones.
    #[doc(alias = "set_relative_speed", alias = "warp")]
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        self.planner.set_scale(scale);
        self.routine = false;
    }

    /// Runs a little fast or slow, to stay level with a peer. The time scale is left alone.
    pub fn set_slew(&mut self, slew: Slew) {
        self.planner.set_slew(slew);
        self.routine = false;
    }

    /// Discards the wall time since the last frame, as at the end of a loading screen.
    pub fn discard_wall_time(&mut self) {
        self.reading = self.source.now();
        self.planner.discard_until(self.reading);
    }
}

/// # The timeline
impl<S: TimeSource> SimulationClock<S> {
    /// A new id for something made between ticks. In a step, ask the [`Step`](crate::Step).
    ///
    /// It shifts the stamps of the next step, and no replay or rollback repeats the call. A game
    /// that uses those takes its stamps in steps only.
    pub fn unique_now(&mut self) -> UniqueStamp {
        self.game.unique_now()
    }

    /// [`restore`](Self::restore) to tick 0: a new game.
    pub fn reset(&mut self) {
        self.restore(Tick::ZERO);
    }

    /// Starts a new timeline at `tick`.
    ///
    /// It discards the wall time since the last frame, the accumulator, the count of dropped
    /// ticks, any open plan and any [`pause_at`](Self::pause_at). Pause, scale and slew stay.
    pub fn restore(&mut self, tick: Tick) {
        self.start_timeline(self.game_clock_at(tick));
    }

    /// What [`load`](Self::load) needs in order to play on from here.
    pub fn save(&self) -> ClockSave {
        ClockSave::of(&self.game)
    }

    /// [`restore`](Self::restore) to a save, with its stamp sequence.
    ///
    /// # Errors
    /// If the save has another tick rate.
    pub fn load(&mut self, save: &ClockSave) -> Result<(), Error> {
        self.start_timeline(save.game_clock(self.time().rate())?);
        Ok(())
    }

    /// Moves to `tick` for a rollback, and keeps wall time, the accumulator and any open plan.
    ///
    /// The tick's stamps start again from the first, as a replay of that tick needs. So a game
    /// that rolls back takes its stamps in steps only.
    pub fn rewind(&mut self, tick: Tick) {
        self.ledger.forget_wait_before(self.tick());
        self.game = self.game_clock_at(tick);
        self.origin = self.origin.min(tick);
    }

    fn game_clock_at(&self, tick: Tick) -> GameClock {
        GameClock::at(SimTime::new(tick, self.time().rate()), 0)
    }

    fn start_timeline(&mut self, game: GameClock) {
        self.origin = game.now().tick();
        self.game = game;
        self.ledger = Ledger::new(self.time_scale());
        self.pause_at = None;
        self.planner.empty();
        self.discard_wall_time();
    }
}
