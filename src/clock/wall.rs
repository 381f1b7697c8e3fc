//! Measure: where in wall time the frames have got to.

use core::mem;
use core::time::Duration;

use crate::source::TimeSource;

/// The clock's one position in wall time, on the source's axis.
///
/// A frame's delta moves it, whether the clock measured that delta or an engine did.
#[derive(Clone, Debug)]
pub(super) struct WallCursor {
    /// Where the next frame begins.
    position: Duration,
    /// What the source read last. The next measurement is from here, and begins its frame here.
    reading: Duration,
    /// How far discarding has moved `position` since the last frame.
    skipped: Duration,
}

impl WallCursor {
    pub fn at(now: Duration) -> Self {
        Self { position: now, reading: now, skipped: Duration::ZERO }
    }

    pub fn position(&self) -> Duration {
        self.position
    }

    pub fn reading(&self) -> Duration {
        self.reading
    }

    /// The delta of a frame that ends `now`. It is zero if the source went back.
    pub fn measure(&mut self, now: Duration) -> Duration {
        *self = Self { position: self.reading.min(now), ..Self::at(now) };
        now - self.position
    }

    /// Moves to the end of a frame.
    pub fn pass(&mut self, delta: Duration, source: &impl TimeSource) {
        self.position = self.position.saturating_add(delta);
        if !self.skipped.is_zero() {
            // An engine's own delta may or may not cover the time that was discarded. If it
            // does, the frame now seems to end in the future.
            let overshoot = self.position.saturating_sub(source.now());
            self.position -= overshoot.min(mem::take(&mut self.skipped));
        }
    }

    /// Lets go of all wall time before `now`.
    pub fn discard_until(&mut self, now: Duration) {
        // An engine that gives its own deltas may have a source that stands still.
        let skip = now.saturating_sub(self.position);
        *self = Self { position: self.position + skip, reading: now, skipped: self.skipped + skip };
    }
}
