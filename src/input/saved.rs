//! The saved form of `Controls`.
//!
//! It has five fields. Binary formats have no optional ones, so an axis that is off centre is marked
//! by a `motion` with no `changed`, which is otherwise invalid. A sixth field then has the axes, and
//! the true values of those two.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::controls::Changes;
use super::{Controls, Levels};
use crate::time::SimTime;

const FIELDS: &[&str] = &["held", "changed", "pressed", "released", "motion", "with_axes"];
const MARK: (Option<SimTime>, [i32; 2]) = (None, [1, 0]);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Controls")]
struct Saved<Buttons, Axes> {
    held: Buttons,
    changed: Option<SimTime>,
    pressed: Buttons,
    released: Buttons,
    motion: [i32; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    with_axes: Option<WithAxes<Axes>>,
}

#[derive(Serialize, Deserialize)]
struct WithAxes<Axes> {
    axes: Axes,
    changed: Option<SimTime>,
    motion: [i32; 2],
}

type Read<B> = Saved<Vec<B>, Vec<(B, i32)>>;

impl<B: Serialize> Serialize for Controls<B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Levels { buttons: held, axes } = &self.levels;
        let Changes { tick, pressed, released, motion } = &self.latest;
        let with_axes =
            (!axes.is_empty()).then_some(WithAxes { axes, changed: *tick, motion: *motion });
        let (changed, motion) = if with_axes.is_some() { MARK } else { (*tick, *motion) };
        Saved { held, changed, pressed, released, motion, with_axes }.serialize(serializer)
    }
}

impl<'de, B: Deserialize<'de>> Deserialize<'de> for Controls<B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { held, changed, pressed, released, motion, with_axes } =
            deserializer.deserialize_struct("Controls", FIELDS, Fields(PhantomData))?;
        let WithAxes { axes, changed, motion } = match with_axes {
            Some(with_axes) => with_axes,
            None if (changed, motion) == MARK => return Err(de::Error::missing_field("with_axes")),
            None => WithAxes { axes: Vec::new(), changed, motion },
        };
        let latest = Changes { tick: changed, pressed, released, motion };
        Ok(Self { levels: Levels { buttons: held, axes }, latest })
    }
}

struct Fields<B>(PhantomData<B>);

impl<'de, B: Deserialize<'de>> Visitor<'de> for Fields<B> {
    type Value = Read<B>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("controls")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Read<B>, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Read<B>, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
            index: usize,
        ) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| de::Error::missing_field(FIELDS[index]))
        }

        let (held, changed) = (next(&mut fields, 0)?, next(&mut fields, 1)?);
        let (pressed, released) = (next(&mut fields, 2)?, next(&mut fields, 3)?);
        let motion = next(&mut fields, 4)?;
        let with_axes = if (changed, motion) == MARK { next(&mut fields, 5)? } else { None };
        Ok(Saved { held, changed, pressed, released, motion, with_axes })
    }
}
