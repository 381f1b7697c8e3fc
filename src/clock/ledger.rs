//! Account: what frames asked for, and what they got.

use core::mem;
use core::time::Duration;

use super::speedometer::Speedometer;
use crate::time::{ChangeRate, RateChange, Tick, Ticks, TimeScale};

/// What a frame asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub asked: Ticks,
    /// What it lacks of these may be owed.
    pub least: Ticks,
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

/// What the last frame with any length achieved.
#[derive(Clone, Copy, Debug)]
enum LastSpeed {
    Full(TimeScale),
    Short(f64),
}

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    owed: Ticks,
    dropped: Ticks,
    last_speed: LastSpeed,
    /// The tick at which a frame should have run ticks and ran none.
    stalled_at: Option<Tick>,
    /// The tick at which the world has ended on purpose.
    pub finished_at: Option<Tick>,
    speedometer: Speedometer,
}

impl Ledger {
    pub fn new(scale: TimeScale) -> Self {
        Self {
            owed: Ticks::ZERO,
            dropped: Ticks::ZERO,
            last_speed: LastSpeed::Full(scale),
            stalled_at: None,
            finished_at: None,
            speedometer: Speedometer::default(),
        }
    }

    /// Enters a frame, and returns the ticks that it drops.
    #[inline(always)]
    pub fn settle(&mut self, request: Request, outcome: Outcome, max_owed: Ticks) -> Ticks {
        let Request { asked, scale, paused, real_delta, .. } = request;
        if outcome.ran != asked || self.stalled_at.is_some() {
            return self.settle_unevenly(request, outcome, max_owed);
        }
        if !paused && !real_delta.is_zero() {
            self.last_speed = LastSpeed::Full(scale);
            self.speedometer.kept_up(real_delta, scale);
        }
        Ticks::ZERO
    }

    #[cold]
    fn settle_unevenly(&mut self, request: Request, outcome: Outcome, max_owed: Ticks) -> Ticks {
        let Request { asked, least, scale, paused, real_delta } = request;
        if outcome.ran > Ticks::ZERO {
            self.stalled_at = None;
        } else if asked > Ticks::ZERO && outcome.room > Ticks::ZERO {
            self.stalled_at = Some(outcome.end);
        }
        // A frame that is paused, or has no length, says nothing about speed.
        if !paused && !real_delta.is_zero() {
            self.last_speed = match outcome.ran {
                ran if ran >= asked => LastSpeed::Full(scale),
                ran => LastSpeed::Short(scale.as_f64() * ran.get() as f64 / asked.get() as f64),
            };
            self.speedometer.enter_frame(real_delta, self.achieved_scale(outcome.end));
        }

        // What ran serves the frame's own ticks first.
        if outcome.ran >= asked {
            self.owed -= outcome.ran - asked;
            return Ticks::ZERO;
        }
        if self.finished_at == Some(outcome.end) {
            return Ticks::ZERO;
        }
        // What was owed before stays owed, whatever the room or the limit.
        let missed = (asked - outcome.ran).min(outcome.room - self.owed);
        let deferred = missed.min(least - outcome.ran).min(max_owed - self.owed);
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

    pub fn average_scale(&self, asked: TimeScale) -> Option<f64> {
        self.speedometer.average(asked)
    }

    pub fn achieved_scale(&self, now: Tick) -> f64 {
        match self.last_speed {
            _ if self.stalled_at == Some(now) => 0.0,
            LastSpeed::Full(scale) => scale.as_f64(),
            LastSpeed::Short(achieved) => achieved,
        }
    }
}

impl ChangeRate for Ledger {
    fn change_rate(&mut self, change: RateChange) {
        self.owed.change_rate(change);
        self.dropped.change_rate(change);
        self.stalled_at.change_rate(change);
        self.finished_at.change_rate(change);
    }
}
