//! A count of inputs that also says whose they are, and which inbox they are for.
//!
//! It is saved as one number, which was once the count alone. That stays under 2⁵³, for JavaScript.

use crate::source::Identity;

const COUNT_BITS: u32 = 17;
const NAME_BITS: u32 = 18;
const COUNTS: u32 = 1 << COUNT_BITS;
const NAMES: u32 = 1 << NAME_BITS;

/// An identity that is short enough for a tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Name(u32);

impl Name {
    pub const NONE: Self = Self(0);

    pub fn new() -> Self {
        Self::of(Identity::new())
    }

    pub fn of(identity: Identity) -> Self {
        Self(1 + identity.0 % (NAMES - 1))
    }

    pub fn next(self) -> Self {
        Self::of(Identity(self.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "u64", into = "u64")
)]
pub(super) struct Tally {
    /// An inbox takes a new one whenever it must know that a packet is fresh. A sender repeats the
    /// last that it has heard.
    pub ticket: Name,
    pub sender: Name,
    /// It wraps, far beyond what can be on its way.
    count: u32,
}

impl Tally {
    pub const NONE: Self = Self { ticket: Name::NONE, sender: Name::NONE, count: 0 };

    pub fn plus(self, inputs: isize) -> Self {
        Self { count: self.count.wrapping_add_signed(inputs as i32) % COUNTS, ..self }
    }

    /// Negative if this is the lower.
    pub fn inputs_since(self, other: Self) -> isize {
        let shifted = self.count.wrapping_sub(other.count).wrapping_add(COUNTS / 2) % COUNTS;
        (shifted as i32 - (COUNTS / 2) as i32) as isize
    }
}

impl From<u64> for Tally {
    fn from(bits: u64) -> Self {
        Self {
            ticket: Name((bits >> (COUNT_BITS + NAME_BITS)) as u32),
            sender: Name((bits >> COUNT_BITS) as u32 % NAMES),
            count: bits as u32 % COUNTS,
        }
    }
}

impl From<Tally> for u64 {
    fn from(Tally { ticket, sender, count }: Tally) -> Self {
        ((Self::from(ticket.0) << NAME_BITS | Self::from(sender.0)) << COUNT_BITS)
            | Self::from(count)
    }
}
