//! From the tick and the accumulator to the instant that a frame shows.

use core::mem;
use core::time::Duration;

use crate::present::{Era, Frame, PresentationInstant, Serial};
use crate::time::{JUST_UNDER_ONE, SimTime, Tick};

#[derive(Clone, Debug)]
pub(super) struct Viewpoint {
    pub era: Era,
    /// The earliest tick that there is a state to draw for. It is past the clock's tick once that has
    /// taken input early.
    origin: Tick,
    wait: Option<Wait>,
    frame: Frame,
    /// Whether the era has had no frame yet, and no picture of a video.
    awaits_a_frame: bool,
    awaits_a_capture: bool,
}

/// While the clock is at `tick`, the picture stands at `alpha` whatever the accumulator holds.
#[derive(Clone, Copy, Debug)]
struct Wait {
    tick: Tick,
    alpha: f64,
}

impl Viewpoint {
    /// A new era, in a frame that has lasted `delta`.
    pub fn new(start: SimTime, delta: Duration) -> Self {
        let (era, origin) = (Era::new(start), start.tick());
        let frame = Frame::cut(origin, delta);
        Self { era, origin, wait: None, frame, awaits_a_frame: true, awaits_a_capture: true }
    }

    #[inline]
    pub fn begin_frame(&mut self, now: Tick, delta: Duration) {
        self.frame.is_cut &= mem::take(&mut self.awaits_a_frame);
        (self.frame.first_tick, self.frame.delta) = (now, delta);
    }

    pub fn begin_capture(&mut self) {
        self.frame.is_cut &= mem::take(&mut self.awaits_a_capture);
    }

    pub fn delta(&self) -> Duration {
        self.frame.delta
    }

    /// The alpha to draw at, when the accumulator holds `fraction`.
    #[inline]
    pub fn alpha(&self, now: Tick, fraction: f64) -> f64 {
        self.wait_at(now).map_or(fraction.min(JUST_UNDER_ONE), |wait| wait.alpha)
    }

    #[inline]
    pub fn instant(&self, now: SimTime, alpha: f64) -> PresentationInstant {
        PresentationInstant::behind(now, alpha, self.origin, self.era, self.frame)
    }

    /// The accumulator has wrapped, so the picture would go back if it followed before a tick ran.
    #[inline]
    pub fn wait_for_a_tick(&mut self, now: Tick) {
        self.wait = self.wait_at(now).or(Some(Wait { tick: now, alpha: JUST_UNDER_ONE }));
    }

    pub fn show_latest(&mut self, now: Tick) {
        self.wait = Some(Wait { tick: now, alpha: 1.0 });
    }

    /// For ticks that have run up to `now`.
    #[inline]
    pub fn end_run(&mut self, now: Tick, halted: bool) {
        self.frame.has_halted = halted;
        if halted {
            self.show_latest(now);
        }
    }

    pub fn rewind(&mut self, from: Tick, to: Tick) {
        if from == self.origin {
            // The picture shows that tick, and must do so again when the rollback is back there.
            self.show_latest(from);
        }
        self.origin = self.origin.min(to);
        // A wait that has ended must not be met again.
        self.wait = self.wait.filter(|wait| wait.tick >= from);
    }

    /// The picture goes on from `origin`, in the same era.
    pub fn start_from(&mut self, origin: Tick) {
        (self.origin, self.wait, self.frame.first_tick) = (origin, None, origin);
    }

    /// For a jump that the frame itself has made.
    pub fn count_the_frame(&mut self) {
        self.awaits_a_frame = false;
    }

    /// No cue that has been raised so far is given, once the picture has reached it.
    pub fn hush(&mut self) {
        (self.frame.hush, self.frame.has_halted) = (Serial::next(), false);
    }

    pub fn is_ahead_of(&self, now: Tick) -> bool {
        self.origin > now
    }

    #[inline]
    fn wait_at(&self, now: Tick) -> Option<Wait> {
        self.wait.filter(|wait| wait.tick == now)
    }
}
