//! One answer for all the packets that have come since the last, so that a snapshot can carry it.

use core::time::Duration;

use super::wall_time::WallTime;
use crate::source::Identity;

/// A packet that is up to this many seconds older than the newest was overtaken. One that is older
/// still shows that the newest was wrong.
const OVERTAKEN: f64 = 0.5;

/// Who sent a packet, and when by their own source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Postmark {
    pub client: Identity,
    sent: WallTime,
}

impl Postmark {
    pub fn new(client: Identity, now: Duration) -> Self {
        Self { client, sent: now.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Echo {
    /// That of a packet which would have come just now, had it taken as long as the newest.
    pub postmark: Postmark,
    pub(super) spread: Spread,
}

impl Echo {
    pub(super) fn sent(self) -> WallTime {
        self.postmark.sent
    }
}

/// How long some packets took, beside the newest of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Spread {
    packets: u8,
    micros_less: u32,
    micros_more: u32,
}

impl Spread {
    pub const ONE: Self = Self { packets: 1, micros_less: 0, micros_more: 0 };

    /// Seconds for each packet, evenly from the slowest to the quickest, as they are in a burst.
    pub fn excesses(self) -> impl Iterator<Item = f64> {
        let (less, more) = (f64::from(self.micros_less) / 1e6, f64::from(self.micros_more) / 1e6);
        let step = (less + more) / f64::from(self.packets.max(2) - 1);
        (0..self.packets).map(move |packet| more - step * f64::from(packet))
    }
}

/// The server's record of one client's packets.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arrivals {
    /// With when it came.
    newest: Option<(Postmark, WallTime)>,
    spread: Spread,
}

impl Arrivals {
    /// Says whether no later packet has come before it.
    pub fn note(&mut self, postmark: Postmark, now: Duration) -> bool {
        let (now, Spread { packets, micros_less, micros_more }) =
            (WallTime::from(now), self.spread);
        let last = self.newest.filter(|(last, _)| last.client == postmark.client);
        let gaps =
            last.map(|(last, came)| (postmark.sent.secs_since(last.sent), now.secs_since(came)));
        self.spread = match gaps {
            Some((sent, _)) if (-OVERTAKEN..=0.0).contains(&sent) => return sent == 0.0,
            Some((sent, came)) if packets > 0 => {
                let slower = (came - sent) * 1e6;
                Spread {
                    packets: packets.saturating_add(1),
                    micros_less: (f64::from(micros_less) + slower) as u32,
                    micros_more: (f64::from(micros_more) - slower) as u32,
                }
            }
            _ => Spread::ONE,
        };
        self.newest = Some((postmark, now));
        true
    }

    pub fn echo(&mut self, now: Duration) -> Option<Echo> {
        let (Postmark { client, sent }, came) = self.newest?;
        let sent = sent.plus(WallTime::from(now).secs_since(came));
        Some(Echo {
            postmark: Postmark { client, sent },
            spread: core::mem::take(&mut self.spread),
        })
    }
}
