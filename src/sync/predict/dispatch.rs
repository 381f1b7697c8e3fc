//! When a client sends, and which of its unconfirmed inputs go into each packet.

use core::mem;
use core::ops::Range;
use core::time::Duration;

const MOST_IN_A_PACKET: usize = 64;
const MOST_IN_A_ROUND: usize = 512;
/// A client that runs no ticks must still be heard, and learn its round trip.
const LONGEST_GAP: Duration = Duration::from_millis(80);

/// Its numbers are places among the unconfirmed inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Dispatch {
    /// What this round has yet to send.
    round: [Range<usize>; 2],
    /// All before this have been sent once.
    sent: usize,
    /// Where the repeats of the older ones go on.
    sweep: usize,
    /// The time of the frame that this round is for, and of one that waits for a round.
    last_round: Option<Duration>,
    due_since: Option<Duration>,
    has_just_sent: bool,
    had_news: bool,
}

impl Dispatch {
    /// New inputs go out in two frames in a row, so that one lost packet seldom makes them late.
    pub fn note_a_frame(&mut self, now: Duration, has_ticked: bool, unconfirmed: usize) {
        let has_news = self.sent < unconfirmed;
        if mem::replace(&mut self.had_news, has_news) || has_news || has_ticked {
            self.due_since = Some(now);
        }
    }

    pub fn note_a_receipt(&mut self, confirmed: usize) {
        let ends = self.round.iter_mut().flat_map(|range| [&mut range.start, &mut range.end]);
        ends.chain([&mut self.sent, &mut self.sweep])
            .for_each(|place| *place = place.saturating_sub(confirmed));
    }

    /// The inputs of the next packet, which may be none, and when it was due to leave. So the wait for
    /// this call counts as part of its way.
    pub fn next(&mut self, now: Duration, unconfirmed: usize) -> Option<(Range<usize>, Duration)> {
        if self.round.iter().all(Range::is_empty) {
            let has_waited = !mem::take(&mut self.has_just_sent)
                && self.last_round.is_none_or(|last| last.abs_diff(now) >= LONGEST_GAP);
            self.last_round = Some(self.due_since.take().or(has_waited.then_some(now))?);
            self.has_just_sent = true;
            self.plan_a_round(unconfirmed);
        }
        let range = &mut self.round[usize::from(self.round[0].is_empty())];
        let start = range.start;
        range.start = range.end.min(start + MOST_IN_A_PACKET);
        Some((start..range.start, self.last_round?))
    }

    /// If they do not all fit, half of the round is for the latest, which are still in time. The
    /// other half goes round the older ones, in case they were lost.
    fn plan_a_round(&mut self, unconfirmed: usize) {
        const HALF: usize = MOST_IN_A_ROUND / 2;
        self.sent = (self.sent + HALF).max(MOST_IN_A_ROUND).min(unconfirmed);
        if self.sent <= MOST_IN_A_ROUND {
            self.round = [0..0, 0..self.sent];
        } else {
            let latest = self.sent - HALF..self.sent;
            let start = if self.sweep < latest.start { self.sweep } else { 0 };
            let end = latest.start.min(start + HALF);
            self.sweep = if end < latest.start { end } else { 0 };
            self.round = [start..end, latest];
        }
    }
}
