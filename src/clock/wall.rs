//! Measure: where in wall time the frames have got to.

use core::mem;
use core::time::Duration;

use crate::source::TimeSource;

/// The clock's one position in wall time, on the source's axis.
///
/// A frame's delta moves it, whether the clock measured that delta or an engine did.
#[derive(Clone, Debug)]
pub(super) struct WallCursor {
    /// Where the next frame begins, in nanoseconds.
    position: u128,
    /// What the source read last. The next measurement is from here, and begins its frame here.
    reading: Duration,
    /// How far discarding has moved `position` since the last frame.
    skipped: u128,
}

impl WallCursor {
    pub fn at(now: Duration) -> Self {
        Self { position: now.as_nanos(), reading: now, skipped: 0 }
    }

    pub fn position_nanos(&self) -> u128 {
        self.position.min(Duration::MAX.as_nanos())
    }

    pub fn reading(&self) -> Duration {
        self.reading
    }

    /// The delta of a frame that ends `now`. It is zero if the source went back.
    #[inline]
    pub fn measure(&mut self, now: Duration) -> Duration {
        let start = self.reading.min(now);
        *self = Self { reading: now, ..Self::at(start) };
        now - start
    }

    /// Moves to the end of a frame.
    #[inline]
    pub fn pass(&mut self, delta: Duration, source: &impl TimeSource) {
        self.position = self.position.wrapping_add(delta.as_nanos());
        if self.skipped > 0 {
            // An engine's own delta may or may not cover the time that was discarded. If it
            // does, the frame now seems to end in the future.
            let overshoot = self.position.saturating_sub(source.now().as_nanos());
            self.position -= overshoot.min(mem::take(&mut self.skipped));
        }
    }

    /// Lets go of all wall time before `now`.
    pub fn discard_until(&mut self, now: Duration) {
        // An engine that gives its own deltas may have a source that stands still.
        let skip = now.as_nanos().saturating_sub(self.position);
        *self = Self { position: self.position + skip, reading: now, skipped: self.skipped + skip };
    }
}
