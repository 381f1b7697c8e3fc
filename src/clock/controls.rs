//! Pause, speed, slew and owed ticks.

use core::time::Duration;

use super::SimulationClock;
use super::rhythm::Rhythm;
use super::slow_start::SlowStart;
use crate::Error;
use crate::source::TimeSource;
use crate::time::{Slew, Tick, Ticks, TimeScale, saturating_u64};

/// # Changing how time passes
impl<S: TimeSource> SimulationClock<S> {
    /// Pauses or resumes. Resuming discards the wall time since the last frame.
    #[doc(alias = "pause", alias = "unpause")]
    pub fn set_paused(&mut self, paused: bool) {
        if self.is_paused() && !paused {
            self.discard_wall_time();
        }
        self.settings.paused = paused;
    }

    /// Runs at the current scale up to exactly `target`, and pauses there.
    ///
    /// That frame's report says [`arrived`](crate::FrameReport::arrived), and the picture
    /// [shows](Self::show_latest) exactly `target`. Ticks past it never count as dropped. This
    /// replaces any earlier target, and does not resume a paused clock.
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
        self.settings.pause_at = Some(target);
        Ok(())
    }

    /// Forgets the target of [`pause_at`](Self::pause_at).
    pub fn cancel_pause_at(&mut self) {
        self.settings.pause_at = None;
    }

    /// Moves render time up to exactly the clock's tick, where it waits until the next tick has
    /// run. [`alpha`](Self::alpha) reads just under 1 meanwhile.
    ///
    /// The picture is usually up to a tick behind the simulation. Call this when the last step
    /// must be seen and heard, as when you pause. A frame that halts does so by itself.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_hz(10)?);
    /// clock.advance_by(Duration::from_millis(350), &mut step_fn(|_| {}));
    /// assert_eq!(clock.render_time().as_secs_f64(), 0.25);
    /// clock.show_latest();
    /// assert_eq!(clock.render_time().as_secs_f64(), 0.3);
    /// # Ok::<(), tickwarp::Error>(())
    /// ```
    pub fn show_latest(&mut self) {
        self.viewpoint.show_latest(self.tick());
    }

    /// Sets how fast time runs, from the next frame on. A higher scale runs more ticks in a
    /// second. Each tick is the same length at any scale.
    ///
    /// [`advance`](Self::advance) counts the wall time before this call at the lower of the two
    /// speeds. [`advance_by`](Self::advance_by) and [`plan`](Self::plan) count all of their delta at
    /// the new one. Leaving a scale of 0 discards the time since the last frame, as resuming does.
    #[doc(alias = "set_relative_speed", alias = "warp")]
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        let (old, earlier) = (self.time_scale(), self.wall.slow_start);
        if self.settings.is_running() && (scale > old || scale < old && earlier.is_some()) {
            let passed = self.source.now().saturating_sub(self.wall.reading());
            self.wall.slow_start =
                SlowStart::after(earlier, saturating_u64(passed.as_nanos()), old, scale);
        }
        self.set_time_scale_since_the_last_frame(scale);
    }

    /// For a clock that follows another, whose speed changed some time ago.
    pub(crate) fn set_time_scale_since_the_last_frame(&mut self, scale: TimeScale) {
        let was_running = self.settings.is_running();
        self.settings.scale = scale;
        if self.settings.is_running() && !was_running {
            self.discard_wall_time();
        }
    }

    /// Runs a little fast or slow, to stay level with a peer. The time scale is left alone.
    pub fn set_slew(&mut self, slew: Slew) {
        self.settings.slew = slew;
    }

    /// Has later frames run `ticks` more, as for the hours that a player was away. It adds them
    /// whatever the limit of [`catch_up`](crate::ClockBuilder::catch_up).
    ///
    /// A world that can coast may cover all owed ticks in one frame. Steps stay within each
    /// frame's usual limits. Pause, a scale of 0 and a halt keep what is owed, and a jump
    /// forgets it, so call this after a [`load`](Self::load).
    ///
    /// The ticks come before the wall time that no frame has covered yet, and so before any input
    /// that is stamped in that time.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.owe(Ticks::new(20));
    /// clock.advance_by(Duration::ZERO, &mut step_fn(|_| {}));
    /// assert_eq!((clock.tick().get(), clock.status().owed_ticks.get()), (8, 12));
    /// ```
    pub fn owe(&mut self, ticks: Ticks) {
        self.ledger.owe(ticks);
    }

    /// Gives up the ticks that are owed. They count as dropped.
    pub fn forgive_owed(&mut self) {
        self.ledger.forgive();
    }

    /// Lets the next `time` pass without ticks, in place of any earlier wait.
    pub(crate) fn wait_for(&mut self, time: Duration) {
        self.conditioner.wait = saturating_u64(time.as_nanos());
    }

    /// Lets the next frame count no more wall time than this.
    pub(crate) fn run_at_most(&mut self, time: Duration) {
        self.conditioner.most = Some(saturating_u64(time.as_nanos()));
    }

    /// [`owe`](Self::owe) for simulated time that need not be whole ticks.
    pub(crate) fn owe_time(&mut self, time: Duration) {
        let ticks = self.accumulator.add(time.as_nanos(), TimeScale::REAL_TIME);
        if ticks > Ticks::ZERO {
            self.viewpoint.wait_for_a_tick(self.tick());
        }
        self.owe(ticks);
    }

    /// Discards the wall time since the last frame, as at the end of a loading screen.
    pub fn discard_wall_time(&mut self) {
        self.wall.discard_until(self.source.now());
        self.conditioner.forget_lag();
        self.rhythm = Rhythm::default();
    }
}
