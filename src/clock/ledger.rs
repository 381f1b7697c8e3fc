//! The account of what frames asked for and what they got.

use crate::time::{Tick, Ticks, TimeScale};

/// A frame that has been planned and not yet settled.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenFrame {
    pub start: Tick,
    pub asked: Ticks,
    /// `None` for a frame that says nothing about speed: paused, or of zero length.
    pub scale: Option<TimeScale>,
    /// Whether a step that the user ran asked to end it.
    pub halted: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    open: Option<OpenFrame>,
    dropped: Ticks,
    /// The scale of the last frame that had a length.
    scale: TimeScale,
    /// What that frame ran and asked for, if it fell short.
    shortfall: Option<(Ticks, Ticks)>,
    /// The tick at which a frame asked for ticks and has run none.
    waiting_at: Option<Tick>,
}

impl Ledger {
    pub fn new(scale: TimeScale) -> Self {
        Self { open: None, dropped: Ticks::ZERO, scale, shortfall: None, waiting_at: None }
    }

    #[inline]
    pub fn open(&mut self, frame: OpenFrame) {
        self.open = Some(frame);
        if frame.asked > Ticks::ZERO {
            self.waiting_at = Some(frame.start);
        }
    }

    /// Whether a frame at 1× that asks for no tick would leave the account as it is.
    #[inline]
    pub fn is_level_at_real_time(&self) -> bool {
        self.scale == TimeScale::REAL_TIME && self.shortfall.is_none() && self.open.is_none()
    }

    pub fn note_halt(&mut self) {
        if let Some(frame) = &mut self.open {
            frame.halted = true;
        }
    }

    /// The net ticks that an open frame has run, if there is one and the clock is at `now`.
    #[inline]
    pub fn committed(&self, now: Tick) -> Option<Ticks> {
        self.open.map(|frame| frame.start.until(now))
    }

    /// Closes the open frame, and returns what it asked for and did not run, unless it halted.
    #[inline]
    pub fn settle(&mut self, ran: Ticks, now: Tick) -> Ticks {
        let Some(frame) = self.open.take() else { return Ticks::ZERO };
        let short = frame.asked - ran;
        if let Some(scale) = frame.scale {
            self.scale = scale;
            self.shortfall = (short > Ticks::ZERO).then_some((ran, frame.asked));
        }
        if frame.asked > Ticks::ZERO {
            self.waiting_at = (ran == Ticks::ZERO).then_some(now);
        }
        if frame.halted { Ticks::ZERO } else { short }
    }

    #[inline]
    pub fn count_dropped(&mut self, ticks: Ticks) {
        self.dropped += ticks;
    }

    pub fn dropped(&self) -> Ticks {
        self.dropped
    }

    pub fn achieved_scale(&self) -> f64 {
        let scale = self.scale.as_f64();
        self.shortfall.map_or(scale, |(ran, asked)| scale * ran.get() as f64 / asked.get() as f64)
    }

    #[inline]
    pub fn is_waiting_at(&self, now: Tick) -> bool {
        self.waiting_at == Some(now)
    }

    /// Before the tick moves back from `now`: a wait that has ended must not be met again.
    pub fn forget_wait_before(&mut self, now: Tick) {
        self.waiting_at = self.waiting_at.filter(|tick| *tick >= now);
    }
}
