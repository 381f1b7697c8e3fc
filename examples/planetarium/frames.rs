//! Frames from the real wall clock, or from a capture.

use std::time::Duration;

use tickwarp::{InstantSource, ManualSource, SimulationClock, TimeSource};

use crate::solar::RATE;

pub type Clock = SimulationClock<Box<dyn TimeSource>>;

const LIVE_FRAME: Duration = Duration::from_nanos(1_000_000_000 / 144);
/// Keeps the run short, however long a capture is.
const MAX_FRAMES: usize = 20_000;

pub enum Frames {
    Live,
    /// Played as fast as the machine can, and again from the start if it runs out.
    Captured(Vec<Duration>),
}

impl Frames {
    /// Calls `frame` with a new clock for each frame of `span`, once that frame's time has passed.
    pub fn play(&self, span: Duration, mut frame: impl FnMut(&mut Clock)) {
        let manual = ManualSource::new();
        let source: Box<dyn TimeSource> = match self {
            Self::Live => Box::new(InstantSource::new()),
            Self::Captured(_) => Box::new(manual.clone()),
        };
        let mut clock = SimulationClock::new(source, RATE);
        let mut deadline = Duration::ZERO;
        for index in 0..MAX_FRAMES {
            match self {
                Self::Live => {
                    deadline = clock.source().now().max(deadline + LIVE_FRAME);
                    spin_sleep::sleep(deadline.saturating_sub(clock.source().now()));
                }
                Self::Captured(deltas) => manual.advance(deltas[index % deltas.len()]),
            }
            frame(&mut clock);
            if clock.source().now() >= span {
                break;
            }
        }
    }

    /// `least`, or the length of the capture where that is more.
    pub fn whole_or(&self, least: Duration) -> Duration {
        match self {
            Self::Live => least,
            Self::Captured(deltas) => least.max(deltas.iter().sum()),
        }
    }
}
