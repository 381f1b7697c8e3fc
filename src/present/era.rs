use crate::time::SimTime;

/// A stretch of time with no jump in it.
///
/// A clock starts a new one at each `reset`, `restore`, `load` and seek, also when the tick stays
/// the same. A `rewind` and a change of rate do not. Every instant carries its era, so whatever
/// remembers something from frame to frame can tell when to forget it.
///
/// Eras have no order. Two new clocks with the same start have equal eras.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let (mut trail, mut era) = (vec![1.0, 2.0], clock.era());
/// clock.restore(Tick::new(600));
///
/// // In each frame:
/// let at = clock.render_time();
/// if std::mem::replace(&mut era, at.era()) != at.era() {
///     trail.clear();
/// }
/// assert_eq!((trail.len(), era.start().as_secs_f64()), (0, 10.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "epoch", alias = "generation")]
pub struct Era {
    start: SimTime,
    jumps: u32,
}

impl Era {
    pub(crate) const fn first(start: SimTime) -> Self {
        Self { start, jumps: 0 }
    }

    pub(crate) const fn numbered(jumps: u32, start: SimTime) -> Self {
        Self { start, jumps }
    }

    pub(crate) const fn number(self) -> u32 {
        self.jumps
    }

    pub(crate) const fn next(self, start: SimTime) -> Self {
        Self { start, jumps: self.jumps.wrapping_add(1) }
    }

    /// The time that the clock started at or jumped to, at the rate that it had then.
    pub const fn start(self) -> SimTime {
        self.start
    }

    /// Whether a world may have a past from before it.
    pub(super) fn follows_a_past(self) -> bool {
        self.jumps > 0 && self.start.tick().get() > 0
    }
}
