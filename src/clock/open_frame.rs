use core::time::Duration;

use super::ledger::Request;
use crate::time::Tick;

/// A frame that is planned and not yet settled.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenFrame {
    pub driver: Driver,
    pub start: Tick,
    pub request: Request,
    /// Whether the accumulator has begun another tick.
    pub has_wrapped: bool,
    pub smoothed_delta: Duration,
    /// Whether ticks that the user ran in it met a halt, or the target of `pause_at`.
    pub halted: bool,
    pub arrived: bool,
}

/// Who runs a frame's ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Driver {
    /// Such a frame is only found open after a step has panicked.
    Clock,
    User,
}
