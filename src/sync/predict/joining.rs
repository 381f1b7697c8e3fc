//! When a client must start again from a snapshot.

use core::mem;
use core::time::Duration;

use super::Header;
use crate::source::Identity;
use crate::time::{SimTime, TickRate};

/// In wall seconds.
const FURTHEST_BEHIND: f64 = 3.0;
const WARP_COUNTS_FOR: Duration = Duration::from_secs(1);
/// So many receipts in a row for inputs that were never sent show that the seat took a false packet.
const MOST_FALSE_RECEIPTS: u8 = 3;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Joining {
    seat: Identity,
    /// What the last header named. It takes two to believe in a change.
    claimed: Option<(Identity, TickRate)>,
    false_receipts: u8,
    /// The highest recent speed, and when that was heard of. The ticks of a warp are soon made up.
    fastest: (f64, Duration),
    is_under_way: bool,
}

impl Joining {
    /// For a header whose reading is believed, and a client at `now`. `None` if it is in doubt.
    pub fn must_join(
        &mut self,
        header: Header,
        has_cut: bool,
        has_a_true_receipt: bool,
        (now, wall): (SimTime, Duration),
    ) -> Option<bool> {
        let is_another_seat = header.seat != self.seat;
        let claim = (header.seat, header.time().rate());
        let is_confirmed = self.claimed.replace(claim) == Some(claim);
        let has_another_rate = header.time().rate() != now.rate();
        if (is_another_seat || has_another_rate) && !is_confirmed && !has_cut {
            return None;
        }
        let speed = header.reading.speed().as_f64();
        if speed >= self.fastest.0 || wall.abs_diff(self.fastest.1) > WARP_COUNTS_FOR {
            self.fastest = (speed, wall);
        }
        let furthest =
            (FURTHEST_BEHIND * self.fastest.0.max(1.0)).max(2.0 * now.rate().tick_secs_f64());
        self.false_receipts = if has_a_true_receipt { 0 } else { self.false_receipts + 1 };
        self.seat = header.seat;
        Some(
            has_cut
                || is_another_seat
                || has_another_rate
                || header.time().secs_since(now) > furthest
                || self.false_receipts >= MOST_FALSE_RECEIPTS,
        )
    }

    /// Says whether a join was already under way.
    pub fn begin(&mut self) -> bool {
        self.false_receipts = 0;
        mem::replace(&mut self.is_under_way, true)
    }

    pub fn end(&mut self) {
        self.is_under_way = false;
    }
}
