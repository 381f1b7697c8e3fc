//! When a guest gets a save.

use core::time::Duration;

use crate::lockstep::wall::Stamp;

/// However a guest asks, its saves are this far apart.
const LEAST_GAP: Duration = Duration::from_millis(500);
/// A guest that needs longer than this to catch up joins again, unless that would take longer still.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(3);
/// A guest that differs within this time and so many digests of a join keeps differing, and waits
/// ever longer.
const IN_SYNC: (Duration, u32) = (Duration::from_secs(3), 2);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Joining {
    next_save_at: Stamp,
    saved_at: Stamp,
    loaded_at: Stamp,
    /// For the next desync.
    wait: Duration,
    pub digest_every: Duration,
}

impl Joining {
    pub fn may_have_a_save(&self, now: Stamp) -> bool {
        now >= self.next_save_at
    }

    pub fn save_was_sent(&mut self, now: Stamp) {
        (self.saved_at, self.next_save_at) = (now, now + LEAST_GAP);
    }

    pub fn save_was_loaded(&mut self, now: Stamp) {
        self.loaded_at = now;
    }

    pub fn has_differed(&mut self, now: Stamp) {
        if now.since(self.loaded_at) > IN_SYNC.0 + IN_SYNC.1 * self.digest_every {
            self.wait = Duration::ZERO;
        }
        self.next_save_at = self.next_save_at.max(now + self.wait);
        self.wait = (2 * self.wait).clamp(Duration::from_secs(1), LONGEST_WAIT);
    }

    pub fn is_quicker_than_catching_up_for(&self, secs: f64) -> bool {
        secs > LONGEST_CATCH_UP.max(2 * self.loaded_at.since(self.saved_at)).as_secs_f64()
    }
}
