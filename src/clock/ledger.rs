//! Account: what frames asked for, and what they got.

use core::mem;

use crate::time::{Tick, Ticks, TimeScale};

/// What a frame asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub asked: Ticks,
    /// How many ticks may be owed once it has fallen short.
    pub may_owe: Ticks,
    pub scale: TimeScale,
    /// False for a frame that says nothing about speed: paused, or of zero length.
    pub is_timed: bool,
    /// Whether it has a tick to run, of its own or owed.
    pub expects_a_tick: bool,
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
    pub fn settle(&mut self, request: Request, outcome: Outcome) -> Ticks {
        // What ran serves the frame's own ticks first. An old debt outlasts a halt and any limit.
        let still_owed = self.owed - (outcome.ran - request.asked);
        let missed = (request.asked - outcome.ran).min(outcome.room - still_owed);
        let deferred = missed.min(request.may_owe - still_owed);
        self.owed = still_owed + deferred;

        if request.is_timed {
            self.speed = (request.scale, outcome.ran, request.asked);
        }
        if outcome.ran > Ticks::ZERO {
            self.stalled_at = None;
        } else if outcome.room > Ticks::ZERO && request.expects_a_tick {
            self.stalled_at = Some(outcome.end);
        }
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
