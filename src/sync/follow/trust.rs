//! Which readings to believe. Times are in seconds.

use super::Reading;
use super::wall_time::WallTime;

/// A reading whose wall time is this far from where the others put it is not believed by itself.
const FAR_OFF: f64 = 0.5;
/// Two readings that explain each other are believed. So are this many that are merely in order.
const WITNESSES: u8 = 3;

/// A reading, and when it came by the client's source.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heard {
    pub reading: Reading,
    pub at: WallTime,
    /// Whether it stands in for a bare tick, and so proves nothing by its speed or its wall time.
    pub is_made_up: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// It is a repeat, or was overtaken.
    Old,
    /// It waits for another that agrees.
    Doubted,
    /// It is the newest, and follows from the one before.
    Next,
    /// It is the newest, and the server's picture has jumped.
    Jumped,
    /// It is the newest, and the server's wall time has another origin.
    Restarted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Trust {
    pub newest: Heard,
    doubted: Option<Row>,
}

/// Doubted readings that agree with each other.
#[derive(Clone, Copy, Debug)]
struct Row {
    first: Heard,
    last: Heard,
    count: u8,
}

impl Trust {
    pub fn new(newest: Heard) -> Self {
        Self { newest, doubted: None }
    }

    pub fn doubted(&self) -> Option<Reading> {
        self.doubted.map(|row| row.last.reading)
    }

    pub fn judge(&mut self, heard: Heard) -> Verdict {
        let is_on_time = heard.is_on_time_after(self.newest);
        let verdict = if is_on_time && heard.sent_after(self.newest) <= 0.0 {
            // While it may be a late one from the server that we know, so may the doubted ones.
            self.doubted = self.doubted.filter(|row| row.last.sent_after(self.newest) > 0.0);
            return Verdict::Old;
        } else if is_on_time && explains(self.newest.reading, heard.reading) {
            Verdict::Next
        } else if !self.is_witnessed(heard) {
            return Verdict::Doubted;
        } else if is_on_time {
            Verdict::Jumped
        } else {
            Verdict::Restarted
        };
        *self = Self::new(heard);
        verdict
    }

    fn is_witnessed(&mut self, heard: Heard) -> bool {
        let is_ahead = |heard: Heard| heard.sent_after(self.newest) > 0.0;
        let row = self.doubted.filter(|row| is_ahead(row.last) == is_ahead(heard));
        if row.is_some_and(|row| heard.sent_after(row.last) == 0.0) {
            return false;
        }
        let Some(Row { first, last, count }) = row.filter(|row| heard.is_in_order_after(row.last))
        else {
            self.doubted = Some(Row { first: heard, last: heard, count: 1 });
            return false;
        };
        let count = count.saturating_add(1);
        self.doubted = Some(Row { first, last: heard, count });

        let agrees = !heard.is_made_up
            && heard.is_on_time_after(last)
            && explains(last.reading, heard.reading);
        // Old readings that were repeated or held up come in a heap. Live ones take their time.
        let takes_its_time =
            |since: Heard| since.client_secs(heard.at) >= heard.sent_after(since) / 2.0;
        let is_of_this_server = heard.is_made_up || heard.is_on_time_after(self.newest);
        let is_live =
            takes_its_time(first) || is_ahead(heard) && (is_of_this_server || takes_its_time(last));
        is_live && (agrees || count >= WITNESSES)
    }
}

impl Heard {
    /// The server's wall time, in seconds from this reading's.
    pub fn server_secs(self, wall: WallTime) -> f64 {
        wall.secs_since(self.reading.wall)
    }

    /// The client's wall time, in seconds from when this came.
    pub fn client_secs(self, wall: WallTime) -> f64 {
        wall.secs_since(self.at)
    }

    fn sent_after(self, earlier: Self) -> f64 {
        self.reading.wall.secs_since(earlier.reading.wall)
    }

    fn is_on_time_after(self, earlier: Self) -> bool {
        let silence = self.at.secs_since(earlier.at).abs();
        (-FAR_OFF..=silence + FAR_OFF).contains(&self.sent_after(earlier))
    }

    fn is_in_order_after(self, earlier: Self) -> bool {
        let name = |heard: Self| (heard.reading.era(), heard.reading.rate());
        self.sent_after(earlier) > 0.0
            && name(self) == name(earlier)
            && self.reading.tick() >= earlier.reading.tick()
    }
}

/// Whether the picture has moved about as far as the two speeds say.
fn explains(earlier: Reading, later: Reading) -> bool {
    let secs = later.drawn_at().secs_since(earlier.drawn_at()).max(0.0);
    let (slower, faster) = (earlier.speed().min(later.speed()), earlier.speed().max(later.speed()));
    let (from, least) = if later.era().identity() == earlier.era().identity() {
        if later.era() != earlier.era() {
            return false;
        }
        (earlier.picture().at_rate(earlier.rate(), later.rate()), slower.as_f64() * secs / 2.0)
    } else {
        (later.start(), 0.0)
    };
    let moved = later.rate().secs_in(later.picture().ticks_since(from));
    let slack = 2.0 * earlier.rate().min(later.rate()).tick_secs_f64();
    (least - slack..=2.0 * faster.as_f64() * secs + slack).contains(&moved)
}
