use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Listed, Place, Scheduler, TimerId};
use crate::Error;
use crate::sim::format::{self, Version, require};
use crate::time::Tick;
use crate::time::saved::TextOrParts;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Scheduler")]
struct Saved<E> {
    version: Version<1>,
    #[serde(deserialize_with = "format::counter")]
    next_serial: u64,
    timers: Vec<Listed<E>>,
}

impl<E: Serialize> Serialize for Scheduler<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Saved { version: Version, next_serial: self.next_serial, timers: self.listed() }
            .serialize(serializer)
    }
}

/// Events must be `Clone`, since a save may hold timers that repeat.
impl<'de, E: Deserialize<'de> + Clone> Deserialize<'de> for Scheduler<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        rebuild(Saved::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

fn rebuild<E: Clone>(Saved { next_serial, timers, .. }: Saved<E>) -> Result<Scheduler<E>, Error> {
    let mut scheduler = Scheduler { next_serial, ..Scheduler::new() };
    let mut serials = BTreeSet::new();
    let mut claim = |serial| {
        require(serial < next_serial, "a timer's serial is not below `next_serial`")?;
        require(serials.insert(serial), "two timers share a serial")
    };
    let mut previous = None;
    for Listed { due, serial, repeat, event } in timers {
        let place = Place { due, serial };
        claim(serial)?;
        require(previous < Some(place), "the timers are not in firing order")?;
        previous = Some(place);
        match repeat {
            None => scheduler.one_shots.insert(place, event),
            Some(repeat) => {
                if repeat.id.0 != place {
                    claim(repeat.id.0.serial)?;
                }
                scheduler.repeats.insert(place, repeat, event);
            }
        }
    }
    Ok(scheduler)
}

impl Serialize for TimerId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Place { due, serial } = self.0;
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{due}#{serial}"))
        } else {
            (due, serial).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for TimerId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer)
    }
}

impl TextOrParts for TimerId {
    type Parts = (Tick, u64);
    const EXPECTING: &'static str = "a timer id such as \"90#4\"";

    fn from_text<E: de::Error>(text: &str) -> Result<Self, E> {
        let parse = |(due, serial): (&str, &str)| {
            Some((Tick::new(due.parse().ok()?), serial.parse().ok()?))
        };
        Self::from_parts(
            text.split_once('#').and_then(parse).ok_or_else(|| Self::unreadable(text))?,
        )
    }

    fn from_parts<E: de::Error>((due, serial): Self::Parts) -> Result<Self, E> {
        Ok(Self(Place { due, serial }))
    }
}
