//! Checks that several saved forms share.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Error;
use crate::time::Ticks;
pub(crate) use crate::time::saved::billionths;

/// The first field of a saved form. It refuses a later version before the rest is misread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Version<const CURRENT: u32>;

impl<const CURRENT: u32> Serialize for Version<CURRENT> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(CURRENT)
    }
}

impl<'de, const CURRENT: u32> Deserialize<'de> for Version<CURRENT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        version::<CURRENT, D>(deserializer).map(|_| Self)
    }
}

/// For a form that has several versions, from 1 to `NEWEST`.
pub(crate) fn version<'de, const NEWEST: u32, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<u32, D::Error> {
    let found = u32::deserialize(deserializer)?;
    if found > NEWEST {
        return Err(de::Error::custom(Error::VersionTooNew { found, supported: NEWEST }));
    }
    require(found > 0, "no such format version").map_err(de::Error::custom)?;
    Ok(found)
}

pub(crate) fn require(holds: bool, cause: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::SaveInvalid { cause }) }
}

/// A counter that only ever adds 1, and so can be trusted not to overflow from 2⁶³ or less.
pub(crate) fn counter<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let count = u64::deserialize(deserializer)?;
    require(count <= 1 << 63, "a sequence number is too large to count on from")
        .map_err(de::Error::custom)?;
    Ok(count)
}

pub(crate) fn period<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Ticks, D::Error> {
    Ticks::deserialize(deserializer)?.checked_period().map_err(de::Error::custom)
}
