//! Account: what frames asked for, and what they got.

use core::mem;
use core::time::Duration;

use crate::time::{ChangeRate, RateChange, Tick, Ticks, TimeScale};

/// What a frame asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub asked: Ticks,
    pub scale: TimeScale,
    pub paused: bool,
    pub real_delta: Duration,
}

/// How a frame ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcome {
    pub ran: Ticks,
    pub end: Tick,
    /// The most further ticks that could have run. Those past a halt or a target do not count.
    pub room: Ticks,
}

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    owed: Ticks,
    dropped: Ticks,
    /// The scale of the last timed frame, what it ran, and what it asked for.
    speed: (TimeScale, Ticks, Ticks),
    /// The tick at which a frame should have run ticks and ran none.
    stalled_at: Option<Tick>,
}

impl Ledger {
    pub fn new(scale: TimeScale) -> Self {
        Self {
            owed: Ticks::ZERO,
            dropped: Ticks::ZERO,
            speed: (scale, Ticks::ZERO, Ticks::ZERO),
            stalled_at: None,
        }
    }

    /// Enters a frame, and returns the ticks that it drops.
    #[inline]
    pub fn settle(&mut self, request: Request, outcome: Outcome, max_owed: Ticks) -> Ticks {
        let Request { asked, scale, paused, real_delta } = request;
        // A frame that is paused, or has no length, says nothing about speed.
        if !paused && !real_delta.is_zero() {
            self.speed = (scale, outcome.ran, asked);
        }
        if outcome.ran > Ticks::ZERO {
            self.stalled_at = None;
        } else if asked > Ticks::ZERO && outcome.room > Ticks::ZERO {
            self.stalled_at = Some(outcome.end);
        }

        // What ran serves the frame's own ticks first.
        if outcome.ran >= asked {
            self.owed -= outcome.ran - asked;
            return Ticks::ZERO;
        }
        // What was owed before stays owed, whatever the room or the limit.
        let missed = (asked - outcome.ran).min(outcome.room - self.owed);
        // Otherwise a second of warp would cost minutes of fast-forward.
        let may_owe = if scale <= TimeScale::REAL_TIME { max_owed } else { Ticks::ZERO };
        let deferred = missed.min(may_owe - self.owed);
        self.owed += deferred;
        self.count_dropped(missed - deferred)
    }

    pub fn owe(&mut self, ticks: Ticks) {
        self.owed += ticks;
    }

    pub fn forgive(&mut self) {
        self.dropped += mem::take(&mut self.owed);
    }

    pub fn owed(&self) -> Ticks {
        self.owed
    }

    pub fn count_dropped(&mut self, ticks: Ticks) -> Ticks {
        self.dropped += ticks;
        ticks
    }

    pub fn dropped(&self) -> Ticks {
        self.dropped
    }

    pub fn achieved_scale(&self, now: Tick) -> f64 {
        match self.speed {
            _ if self.stalled_at == Some(now) => 0.0,
            (scale, ran, asked) if ran >= asked => scale.as_f64(),
            (scale, ran, asked) => scale.as_f64() * ran.get() as f64 / asked.get() as f64,
        }
    }
}

impl ChangeRate for Ledger {
    fn change_rate(&mut self, change: RateChange) {
        self.owed.change_rate(change);
        self.dropped.change_rate(change);
        self.stalled_at.change_rate(change);
    }
}
