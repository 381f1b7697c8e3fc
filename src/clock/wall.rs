//! Measure: where in wall time the frames have got to.

use core::time::Duration;

use super::slow_start::SlowStart;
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
    discard: Discard,
    pub slow_start: Option<SlowStart>,
    /// Whether the last frame's delta came from the user, so that the next one's is expected to.
    pub is_given_deltas: bool,
}

/// The last time that wall time was let go of.
#[derive(Clone, Copy, Debug, Default)]
struct Discard {
    /// Where the position was left.
    to: u128,
    /// How far it moved, less what was since taken back.
    skipped: u128,
    /// For how many more frames an engine's own delta may cover that time. It is two at first,
    /// since an engine that loads within a frame has already measured that frame.
    frames_in_doubt: u8,
}

impl WallCursor {
    pub fn at(now: Duration) -> Self {
        let (position, discard) = (now.as_nanos(), Discard::default());
        Self { position, reading: now, discard, slow_start: None, is_given_deltas: false }
    }

    /// No wall time has been discarded since this position.
    pub fn unbroken_since_nanos(&self) -> u128 {
        self.discard.to.min(self.position_nanos())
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
        (self.position, self.reading) = (start.as_nanos(), now);
        self.discard = Discard { to: self.discard.to.min(self.position), ..Discard::default() };
        now - start
    }

    /// Moves to the end of a frame.
    #[inline]
    pub fn pass(&mut self, delta: Duration, source: &impl TimeSource) {
        self.position = self.position.wrapping_add(delta.as_nanos());
        if self.discard.frames_in_doubt > 0 {
            self.take_back_skip(source.now());
        }
    }

    /// If an engine's delta covered discarded time, its frame now seems to end in the future.
    #[cold]
    fn take_back_skip(&mut self, now: Duration) {
        let Discard { to, skipped, frames_in_doubt } = self.discard;
        let covered = self.position.saturating_sub(now.as_nanos()).min(skipped);
        self.position -= covered;
        let frames_in_doubt = if covered < skipped { frames_in_doubt - 1 } else { 0 };
        self.discard =
            Discard { to: to.saturating_sub(covered), skipped: skipped - covered, frames_in_doubt };
    }

    /// Lets go of all wall time before `now`.
    pub fn discard_until(&mut self, now: Duration) {
        // An engine that gives its own deltas may have a source that stands still.
        let skip = now.as_nanos().saturating_sub(self.position);
        let skipped =
            skip + if self.discard.frames_in_doubt > 0 { self.discard.skipped } else { 0 };
        (self.position, self.reading, self.slow_start) = (self.position + skip, now, None);
        self.discard = Discard {
            to: self.position,
            skipped,
            frames_in_doubt: if skipped > 0 { 2 } else { 0 },
        };
    }
}
