use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Listed, Place, Scheduler, Timer, TimerId};
use crate::Error;
use crate::sim::format::{self, Version, require};
use crate::time::saved::TextOrParts;
use crate::time::{Tick, Ticks};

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
        let Saved { next_serial, timers, .. } = Saved::deserialize(deserializer)?;
        let mut scheduler = Scheduler { next_serial, clone_event: Some(E::clone), ..Self::new() };
        let mut checks = Checks { next_serial, serials: BTreeSet::new(), previous: None };
        for &Listed { due, serial, repeat, .. } in &timers {
            let place = Place { due, serial };
            let id = repeat.map_or(place, |repeat| repeat.id.0);
            checks.admit(place, id).map_err(|error| {
                de::Error::custom(format_args!(
                    "{error}: see the timer due at {due} with serial {serial}, whose id is \"{id}\""
                ))
            })?;
        }
        scheduler.fill(timers.into_iter().map(|timer| {
            let period = timer.repeat.map_or(Ticks::ZERO, |repeat| repeat.period);
            Timer::new(timer.place(), timer.id().0, period, timer.event)
        }));
        Ok(scheduler)
    }
}

/// What the timers so far allow of the next one.
struct Checks {
    next_serial: u64,
    serials: BTreeSet<u64>,
    previous: Option<Place>,
}

impl Checks {
    fn admit(&mut self, place: Place, id: Place) -> Result<(), Error> {
        self.claim(place.serial)?;
        require(self.previous.replace(place) < Some(place), "the timers are not in firing order")?;
        if id.serial == place.serial {
            require(
                id.due == place.due,
                "the id of a repeat that has not fired yet does not match its `due`",
            )
        } else {
            self.claim(id.serial)
        }
    }

    fn claim(&mut self, serial: u64) -> Result<(), Error> {
        require(serial < self.next_serial, "a timer's serial is not below `next_serial`")?;
        require(self.serials.insert(serial), "two timers share a serial")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.due, self.serial)
    }
}

impl Serialize for TimerId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&self.0)
        } else {
            (self.0.due, self.0.serial).serialize(serializer)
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
