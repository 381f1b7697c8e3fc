use crate::source::Identity;
use crate::time::SimTime;

/// A stretch of time with no jump in it.
///
/// A clock starts a new one at each `reset`, `restore`, `load` and seek, also when the tick stays
/// the same. A `rewind` and a change of rate do not. To clear what you draw after a jump, ask the
/// instant whether it [`is_cut`](super::PresentationInstant::is_cut).
///
/// Eras have no order, and no two clocks have an equal one unless one is a clone of the other.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let before = clock.era();
/// clock.restore(Tick::new(600));
/// assert_ne!(clock.era(), before);
/// assert_eq!(clock.era().start().as_secs_f64(), 10.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "epoch", alias = "generation")]
pub struct Era {
    start: SimTime,
    identity: Identity,
}

impl Era {
    pub(crate) fn new(start: SimTime) -> Self {
        Self::identified(Identity::new(), start)
    }

    pub(crate) const fn identified(identity: Identity, start: SimTime) -> Self {
        Self { start, identity }
    }

    pub(crate) const fn identity(self) -> Identity {
        self.identity
    }

    /// The time that the clock started at or jumped to, at the rate that it had then.
    pub const fn start(self) -> SimTime {
        self.start
    }
}
