//! How long frames usually are. All times are in nanoseconds.

/// So many surprises in one direction mean another frame rate, and no hitch.
const PATIENCE: i64 = 6;
/// The most frames in the steady estimate, about a second's worth.
const STEADY_FRAMES: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    /// The last frame, or zero before the first.
    previous: i64,
    /// A mean of about four frames, in which a hitch counts for little.
    recent: i64,
    /// How far frames usually are from that.
    spread: i64,
    /// The frames in a row that were much longer than expected, less those that were much shorter.
    surprises: i64,
    /// A longer mean of the recent one, which starts again when that moves away.
    steady: i64,
    steady_frames: u32,
}

/// Each of the first two frames is a surprise too many.
impl Default for Period {
    fn default() -> Self {
        Self { previous: 0, recent: 0, spread: 0, surprises: PATIENCE, steady: 0, steady_frames: 1 }
    }
}

impl Period {
    pub fn get(&self) -> i64 {
        self.steady
    }

    #[inline(always)]
    pub fn learn(&mut self, frame: i64) {
        // A late reading lengthens one frame and shortens the next by as much. A pair cancels that.
        let pair = (frame + self.previous) >> 1;
        let (error, most) = (pair - self.recent, 2 * self.spread + (self.recent >> 5));
        let believed = error.min(most).max(-most);
        // Noise would defeat a branch here.
        self.surprises = i64::from(error != believed) * (self.surprises + (error >> 63 | 1));
        if !(1 - PATIENCE..PATIENCE).contains(&self.surprises) {
            return self.start_again(frame);
        }
        self.previous = frame;
        self.recent += believed >> 2;
        self.spread += (believed.abs() - self.spread) >> 4;

        let drift = self.recent - self.steady;
        if drift.abs() > (self.recent >> 6) + (self.spread >> 2) {
            (self.steady, self.steady_frames) = (self.recent, 1);
        } else if self.steady_frames < STEADY_FRAMES {
            self.steady_frames += 1;
            self.steady += drift >> self.steady_frames.ilog2();
        } else {
            self.steady += drift >> STEADY_FRAMES.ilog2();
        }
    }

    #[cold]
    fn start_again(&mut self, frame: i64) {
        let pair = (frame + self.previous) >> 1;
        if self.previous == 0 {
            return (self.previous, self.steady) = (frame, frame);
        }
        // The first pair says little, so it allows for more noise.
        let spread = if self.recent == 0 { pair >> 4 } else { pair >> 7 };
        *self = Self {
            previous: frame,
            recent: pair,
            spread,
            surprises: 0,
            steady: pair,
            steady_frames: 1,
        };
    }
}
