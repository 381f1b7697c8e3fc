//! The saved form of a recording.
//!
//! Version 2 is version 1 with its large integers as strings, because JavaScript rounds those. So
//! only text formats need it, and what can be written as version 1 still is.

use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::marker::PhantomData;
use core::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Recording;
use super::recording::Checkpoint;
use crate::Error;
use crate::sim::Input;
use crate::sim::format::{self, require};
use crate::time::{Tick, TickRate};

/// The span and count come first, so that a list that lost an end is noticed.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Recording")]
struct Saved<E> {
    #[serde(deserialize_with = "format::version::<2, _>")]
    version: u32,
    rate: TickRate,
    start: Exact<u64>,
    end: Exact<u64>,
    input_count: u64,
    inputs: Vec<SavedInput<E>>,
    checkpoints: Vec<SavedCheckpoint>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Input")]
struct SavedInput<E> {
    tick: Exact<u64>,
    #[serde(deserialize_with = "format::billionths")]
    billionths: u32,
    event: E,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Checkpoint")]
struct SavedCheckpoint {
    tick: Exact<u64>,
    digest: Exact<i64>,
}

impl<E: Serialize> Serialize for Recording<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inputs = self.inputs.iter().map(|input| SavedInput {
            tick: Exact(input.tick().get()),
            billionths: input.billionths(),
            event: input.event(),
        });
        let checkpoints: Vec<_> = (self.checkpoints.iter())
            .map(|Checkpoint { tick, digest }| SavedCheckpoint {
                tick: Exact(tick.get()),
                digest: Exact(*digest),
            })
            .collect();
        // No tick is later than the last checkpoint's.
        let has_strings = serializer.is_human_readable()
            && checkpoints.iter().any(|saved| saved.tick.is_large() || saved.digest.is_large());
        let saved = Saved {
            version: if has_strings { 2 } else { 1 },
            rate: self.rate,
            start: Exact(self.start().tick().get()),
            end: Exact(self.end().tick().get()),
            input_count: self.inputs.len() as u64,
            inputs: inputs.collect(),
            checkpoints,
        };
        saved.serialize(serializer)
    }
}

impl<'de, E: Deserialize<'de>> Deserialize<'de> for Recording<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        validate(Saved::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn validate<E>(saved: Saved<E>) -> Result<Recording<E>, Error> {
    let (start, end) = (Tick::new(saved.start.0), Tick::new(saved.end.0));
    let inputs: Vec<_> = (saved.inputs.into_iter())
        .map(|input| Input::within(Tick::new(input.tick.0), input.billionths, input.event))
        .collect();
    let checkpoints: Vec<_> = (saved.checkpoints.iter())
        .map(|saved| Checkpoint { tick: Tick::new(saved.tick.0), digest: saved.digest.0 })
        .collect();

    let span = checkpoints.first().zip(checkpoints.last());
    require(
        inputs.len() as u64 == saved.input_count,
        "the recording is truncated or altered: it does not hold `input_count` inputs",
    )?;
    require(
        span.is_some_and(|(first, last)| (first.tick, last.tick) == (start, end)),
        "the recording is truncated or altered: its digests do not run from `start` to `end`",
    )?;
    require(
        checkpoints.is_sorted_by(|a, b| a.tick < b.tick),
        "the recording's digests are out of order",
    )?;
    require(inputs.is_sorted_by_key(Input::tick), "the recording's inputs are out of order")?;
    require(
        inputs.iter().all(|input| (start..end).contains(&input.tick())),
        "the recording has an input outside its ticks",
    )?;
    Ok(Recording { rate: saved.rate, inputs, checkpoints })
}

/// An integer that text formats hold as a string when an `f64` could not hold it.
struct Exact<N>(N);

impl<N: Copy + Into<i128>> Exact<N> {
    fn is_large(&self) -> bool {
        self.0.into().abs() >= 1 << f64::MANTISSA_DIGITS
    }
}

impl<N: Copy + Into<i128> + Display + Serialize> Serialize for Exact<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() && self.is_large() {
            serializer.collect_str(&self.0)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de, N: Deserialize<'de> + FromStr> Deserialize<'de> for Exact<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberOrString(PhantomData)).map(Self)
        } else {
            N::deserialize(deserializer).map(Self)
        }
    }
}

struct NumberOrString<N>(PhantomData<N>);

impl<'de, N: Deserialize<'de> + FromStr> de::Visitor<'de> for NumberOrString<N> {
    type Value = N;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, or one in a string")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<N, E> {
        N::deserialize(de::value::U64Deserializer::new(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<N, E> {
        N::deserialize(de::value::I64Deserializer::new(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<N, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }
}
