//! The saved forms of the values that are written one way for people and another in binary.
//!
//! Under `flatten`, `tag` or `untagged`, serde reads data into a buffer, and that buffer calls
//! itself human-readable whatever format filled it. So each reader of text takes the binary form
//! too.

use core::fmt;
use core::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::origin::Origin;
use super::{BILLION, SimTime, Slew, Tick, TickRate, TimeScale, UniqueStamp};
use crate::Error;

/// A value that is saved as a string in text formats, and as a tuple in binary ones.
pub(crate) trait TextOrParts: Sized {
    type Parts: for<'de> Deserialize<'de>;
    const EXPECTING: &'static str;
    const MAY_BE_A_NUMBER: bool = false;

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E>;
    fn from_parts<E: de::Error>(parts: Self::Parts) -> Result<Self, E>;

    fn from_number<E: de::Error>(number: f64) -> Result<Self, E> {
        Err(E::invalid_type(de::Unexpected::Float(number), &Self::EXPECTING))
    }

    fn unreadable<E: de::Error>(text: &str) -> E {
        E::invalid_value(de::Unexpected::Str(text), &Self::EXPECTING)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            Self::from_parts(Deserialize::deserialize(deserializer)?)
        } else if Self::MAY_BE_A_NUMBER || Origin::of::<D::Error>().has_a_binary_name() {
            deserializer.deserialize_any(EitherForm(PhantomData))
        } else {
            // Some text formats, such as XML, must be told what to expect.
            deserializer.deserialize_string(EitherForm(PhantomData))
        }
    }
}

struct EitherForm<T>(PhantomData<T>);

impl<'de, T: TextOrParts> Visitor<'de> for EitherForm<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTING)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::from_text(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, parts: A) -> Result<T, A::Error> {
        T::from_parts(Deserialize::deserialize(SeqAccessDeserializer::new(parts))?)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        T::from_number(number as f64)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        T::from_number(number as f64)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        T::from_number(number)
    }
}

impl Serialize for TickRate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_ratio() {
            ratio if !serializer.is_human_readable() => ratio.serialize(serializer),
            (hz, 1) => serializer.serialize_u32(hz),
            (ticks, seconds) => serializer.collect_str(&format_args!("{ticks}/{seconds}")),
        }
    }
}

impl<'de> Deserialize<'de> for TickRate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer)
    }
}

impl TextOrParts for TickRate {
    type Parts = (u32, u32);
    const MAY_BE_A_NUMBER: bool = true;
    const EXPECTING: &'static str = "a tick rate such as 60 or \"60000/1001\"";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }

    fn from_parts<E: de::Error>((ticks, seconds): Self::Parts) -> Result<Self, E> {
        Self::from_ratio(ticks, seconds).map_err(E::custom)
    }

    // 60.0 is 60, but 59.94 could mean 2997/50 or 60000/1001.
    fn from_number<E: de::Error>(hz: f64) -> Result<Self, E> {
        if hz as u64 as f64 == hz {
            Self::from_hz(hz as u32).map_err(E::custom)
        } else {
            Err(E::custom(format_args!("{}; found {hz}", Error::RateSyntax)))
        }
    }
}

impl Serialize for UniqueStamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{self} at {}", self.time.rate()))
        } else {
            (self.time, self.sequence).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for UniqueStamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer)
    }
}

impl TextOrParts for UniqueStamp {
    type Parts = (SimTime, core::num::NonZeroU64);
    const EXPECTING: &'static str =
        "a tick, a sequence from 1 and a rate, such as \"90#1 at 60 Hz\"";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        let parse = || {
            let (tick, rest) = text.split_once('#')?;
            let (sequence, rate) = rest.split_once(" at ")?;
            let time = SimTime::new(Tick::new(tick.parse().ok()?), rate.parse().ok()?);
            Some(Self { time, sequence: sequence.parse().ok()? })
        };
        parse().ok_or_else(|| Self::unreadable(text))
    }

    fn from_parts<E: de::Error>((time, sequence): Self::Parts) -> Result<Self, E> {
        Ok(Self { time, sequence })
    }
}

impl Serialize for TimeScale {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_f64(self.as_f64())
        } else {
            serializer.serialize_u64(self.billionths)
        }
    }
}

impl<'de> Deserialize<'de> for TimeScale {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_f64(Scale(Origin::of::<D::Error>()))
        } else {
            deserializer.deserialize_u64(Scale(Origin::Binary))
        }
    }
}

/// The integer 2 is 2× when a person typed it, and two billionths in binary. Neither form can
/// change, because users' digests are hashes of the binary one.
struct Scale(Origin);

/// Where the format is in doubt, a larger integer is more likely billionths than a typed scale.
const MOST_LIKELY_TYPED: u64 = 1_000_000;

impl Visitor<'_> for Scale {
    type Value = TimeScale;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a time scale such as 0.5 or 100")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<TimeScale, E> {
        match self.0 {
            Origin::Binary if number > TimeScale::MAX.billionths => {
                Err(E::custom(Error::ScaleTooLarge))
            }
            Origin::Binary => Ok(TimeScale { billionths: number }),
            Origin::Unknown | Origin::PerhapsBinary if number > MOST_LIKELY_TYPED => {
                Err(E::custom(format_args!(
                    "the time scale {number} is ambiguous, because the format is erased or unknown: \
                     it is {number}× in text, and as many billionths in binary. In text, write \
                     {number}.0; in binary, keep it out of flattened, tagged and untagged types"
                )))
            }
            _ => self.visit_f64(number as f64),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<TimeScale, E> {
        self.visit_u64(u64::try_from(number).map_err(|_| E::custom(Error::ScaleNegative))?)
    }

    fn visit_f64<E: de::Error>(self, scale: f64) -> Result<TimeScale, E> {
        TimeScale::from_f64(scale).map_err(E::custom)
    }
}

impl Serialize for Slew {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.as_f64())
    }
}

impl<'de> Deserialize<'de> for Slew {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_f64(f64::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// A fraction of a tick.
pub(crate) fn billionths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let billionths = u32::deserialize(deserializer)?;
    if u64::from(billionths) >= BILLION {
        return Err(de::Error::custom(Error::SaveInvalid {
            cause: "`billionths` is a whole tick or more",
        }));
    }
    Ok(billionths)
}
