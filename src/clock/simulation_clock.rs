use core::time::Duration;

use super::ClockStatus;
use super::accumulator::Accumulator;
use super::conditioner::Conditioner;
use super::ledger::Ledger;
use super::limits::Limits;
use super::open_frame::OpenFrame;
use super::rhythm::Rhythm;
use super::settings::Settings;
use super::viewpoint::Viewpoint;
use super::wall::WallCursor;
use crate::Error;
use crate::present::{Era, Presentation, PresentationInstant};
use crate::sim::GameClock;
use crate::source::TimeSource;
use crate::time::{JUST_UNDER_ONE, SimTime, Slew, Tick, TickRate, Ticks, TimeScale};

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
    pub(super) source: S,
    pub(super) settings: Settings,
    /// The frame that is planned and not yet settled.
    pub(super) open: Option<OpenFrame>,
    // The stages of a frame, in order.
    pub(super) wall: WallCursor,
    pub(super) conditioner: Conditioner,
    pub(super) rhythm: Rhythm,
    pub(super) accumulator: Accumulator,
    pub(super) limits: Limits,
    pub(super) game: GameClock,
    pub(super) ledger: Ledger,
    pub(super) viewpoint: Viewpoint,
}

/// # Reading
impl<S: TimeSource> SimulationClock<S> {
    /// The source of wall time.
    pub fn source(&self) -> &S {
        &self.source
    }

    /// The source of wall time, to move it or to set a mock's expectations.
    pub fn source_mut(&mut self) -> &mut S {
        &mut self.source
    }

    /// The current tick, which the next step leaves.
    pub fn tick(&self) -> Tick {
        self.time().tick()
    }

    /// The current simulation time.
    pub fn time(&self) -> SimTime {
        self.game.now()
    }

    /// The tick rate.
    pub fn rate(&self) -> TickRate {
        self.time().rate()
    }

    /// The stretch of time that the clock is in. Each `reset`, `restore`, `load` and seek starts
    /// another.
    pub fn era(&self) -> Era {
        self.viewpoint.era
    }

    /// How far the frame is between the last two ticks: from 0 to below 1, as an `f32` too.
    ///
    /// Pause holds it. When a frame asks for ticks and runs none, it waits just under 1 until a
    /// tick runs, so that the picture never goes back.
    #[doc(alias = "overstep_fraction", alias = "blending_factor")]
    pub fn alpha(&self) -> f64 {
        self.drawn_alpha().min(JUST_UNDER_ONE)
    }

    /// The instant that this frame shows: `1 − alpha` of a tick before [`time`](Self::time).
    ///
    /// It never goes back unless the tick is moved back, and is never earlier than the start of the
    /// [era](Self::era).
    pub fn render_time(&self) -> PresentationInstant {
        self.viewpoint.instant(self.time(), self.drawn_alpha())
    }

    pub(crate) fn drawn_alpha(&self) -> f64 {
        self.viewpoint.alpha(self.tick(), self.accumulator.fraction())
    }

    /// The instant at another alpha, as for motion blur. At 1 it shows the latest tick.
    ///
    /// # Errors
    /// If `alpha` is not a number from 0 to 1.
    pub fn render_time_at(&self, alpha: f64) -> Result<PresentationInstant, Error> {
        if !(0.0..=1.0).contains(&alpha) {
            return Err(Error::AlphaOutOfRange);
        }
        Ok(self.viewpoint.instant(self.time(), alpha))
    }

    /// Has `presentation` place its part of the frame, at [`render_time`](Self::render_time).
    pub fn present<W: ?Sized, P: Presentation<W> + ?Sized>(&self, world: &W, presentation: &mut P) {
        presentation.present(world, self.render_time());
    }

    /// Whether the clock is paused.
    pub fn is_paused(&self) -> bool {
        self.settings.paused
    }

    /// The scale that was asked for.
    #[doc(alias = "relative_speed")]
    pub fn time_scale(&self) -> TimeScale {
        self.settings.scale
    }

    /// The scale that the last frame delivered: `scale × ticks run / ticks asked for`.
    ///
    /// It equals the scale exactly while the clock keeps up, and is 0 while paused, or
    /// held back by an [`InputLead`](crate::sync::InputLead). After a
    /// frame that could run none of its ticks, it is 0 until a tick runs. A frame of zero length
    /// leaves it as it was. Slew and owed ticks do not count.
    #[doc(alias = "effective_speed")]
    pub fn achieved_time_scale(&self) -> f64 {
        let is_held = self.is_paused() || self.conditioner.wait > 0;
        if is_held { 0.0 } else { self.ledger.achieved_scale(self.tick()) }
    }

    /// The slew in force.
    pub fn slew(&self) -> Slew {
        self.settings.slew
    }

    /// The clock's figures in one value.
    pub fn status(&self) -> ClockStatus {
        let achieved_time_scale = self.achieved_time_scale();
        let average = self.ledger.average_scale(self.time_scale()).filter(|_| !self.is_paused());
        ClockStatus {
            tick: self.tick(),
            time: self.time(),
            paused: self.is_paused(),
            pause_at: self.settings.pause_at,
            time_scale: self.time_scale(),
            achieved_time_scale,
            average_time_scale: average.unwrap_or(achieved_time_scale),
            slew: self.slew(),
            alpha: self.alpha(),
            dropped_ticks: self.ledger.dropped(),
            owed_ticks: self.ledger.owed(),
        }
    }

    /// The wall time from now until the next tick is due: how long a server may sleep.
    ///
    /// It is exact on the tick grid at any scale and slew, and zero if a tick is overdue or
    /// owed. It is `None` if no tick is coming: while paused, at scale 0, or at [`Tick::MAX`].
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
        let wait = self.tick_map().time_to_next_tick(self.source.now())?;
        let is_behind = self.ledger.owed() > Ticks::ZERO;
        (self.tick() < Tick::MAX).then_some(if is_behind { Duration::ZERO } else { wait })
    }
}
