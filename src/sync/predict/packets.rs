//! What a client and its seat send each other.

use super::Inputs;
use super::tally::Tally;
use crate::input::Control;
#[cfg(feature = "serde")]
use crate::sim::format::Version;
use crate::source::Identity;
use crate::sync::Reading;
use crate::sync::follow::{Echo, Postmark};
use crate::time::SimTime;

/// What a [`Seat`](super::Seat) tells its [`Client`](super::Client) with each snapshot: what the server's
/// clock is doing, which inputs it has taken, and how long the client's packets take.
///
/// It takes about 60 bytes in postcard. No value of it does lasting harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Header {
    #[cfg(feature = "serde")]
    pub(super) version: Version<1>,
    /// It changes when the seat has dropped the inputs that were on their way.
    pub(super) seat: Identity,
    pub(super) reading: Reading,
    pub(super) taken: Tally,
    pub(super) echo: Option<Echo>,
}

impl Header {
    /// The time of the snapshot's state.
    pub const fn time(self) -> SimTime {
        self.reading.time()
    }
}

/// What a [`Client`](super::Client) sends to its [`Seat`](super::Seat): at most 64 controls, which later
/// packets repeat until the server has taken them.
///
/// It takes about 30 bytes in postcard, and 10 for a usual control. No value of it does lasting harm,
/// but what its events ask for is yours to check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Packet<B, E = ()> {
    #[cfg(feature = "serde")]
    pub(super) version: Version<1>,
    pub(super) postmark: Postmark,
    /// How many inputs are unconfirmed, and how many of those come before these.
    pub(super) total: u16,
    pub(super) skipped: u16,
    pub(super) inputs: Inputs<Control<B, E>>,
}
