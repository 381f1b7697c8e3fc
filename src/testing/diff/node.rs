//! A value on a tape: its kind, the length of its body, and the body.

use alloc::string::String;
use core::fmt::{self, Write};
use core::iter;

pub(super) const HEADER: usize = 5;
/// The most bytes of a value that a message shows.
const LONGEST_TEXT: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Bool,
    /// Numbers are big-endian, so that map keys sort as their bytes do.
    Unsigned,
    Signed,
    F32,
    F64,
    Text,
    /// The bodies of the rest are nodes. This one holds its items.
    List,
    /// Items, in no order.
    Set,
    /// A key and a value for each entry, in no order.
    Map,
    /// Its name, and then a name and a value for each field.
    Struct,
    /// Its name, and its value if it has one.
    Variant,
}

const KINDS: [Kind; 11] = {
    use Kind::*;
    [Bool, Unsigned, Signed, F32, F64, Text, List, Set, Map, Struct, Variant]
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node<'a> {
    pub kind: Kind,
    body: &'a [u8],
}

impl<'a> Node<'a> {
    pub fn first_of(tape: &'a [u8]) -> Self {
        let length = u32::from_le_bytes([tape[1], tape[2], tape[3], tape[4]]) as usize;
        Self { kind: KINDS[usize::from(tape[0])], body: &tape[HEADER..][..length] }
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let mut rest = if self.kind >= Kind::List { self.body } else { &[] };
        iter::from_fn(move || {
            let child = (!rest.is_empty()).then(|| Self::first_of(rest))?;
            rest = &rest[HEADER + child.body.len()..];
            Some(child)
        })
    }

    /// The keys and values of a map, the fields of a struct, or each item of a set twice.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children().skip(usize::from(self.kind == Kind::Struct));
        iter::from_fn(move || {
            let key = children.next()?;
            Some((key, if self.kind == Kind::Set { key } else { children.next()? }))
        })
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.entries().find(|(key, _)| key.text() == name).map(|(_, value)| value)
    }

    /// The name of a struct or a variant.
    pub fn name(self) -> &'a str {
        self.children().next().map_or("", Self::text)
    }

    pub fn text(self) -> &'a str {
        core::str::from_utf8(self.body).unwrap_or_default()
    }

    pub fn bits(self) -> u128 {
        self.body.iter().fold(0, |bits, byte| bits << 8 | u128::from(*byte))
    }

    /// The value as text, cut short if it is long.
    pub fn brief(self) -> String {
        let mut text = Brief(String::new());
        if write!(text, "{self}").is_err() {
            text.0.push('…');
        }
        text.0
    }
}

struct Brief(String);

impl Write for Brief {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            (self.0.len() < LONGEST_TEXT).then(|| self.0.push(letter)).ok_or(fmt::Error)
        })
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index > 0 { ", " } else { "" };
        match self.kind {
            Kind::Bool => write!(f, "{}", self.bits() != 0),
            Kind::Unsigned => write!(f, "{}", self.bits()),
            Kind::Signed => {
                let unused = 128 - 8 * self.body.len();
                write!(f, "{}", (self.bits() << unused) as i128 >> unused)
            }
            Kind::F32 => match f32::from_bits(self.bits() as u32) {
                number if number.is_nan() => write!(f, "NaN ({:#x})", self.bits()),
                number => write!(f, "{number:?}"),
            },
            Kind::F64 => match f64::from_bits(self.bits() as u64) {
                number if number.is_nan() => write!(f, "NaN ({:#x})", self.bits()),
                number => write!(f, "{number:?}"),
            },
            Kind::Text => write!(f, "{:?}", self.text()),
            Kind::List | Kind::Set => {
                f.write_str("[")?;
                for (index, item) in self.children().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            Kind::Map | Kind::Struct => {
                f.write_str("{")?;
                for (index, (key, value)) in self.entries().enumerate() {
                    let key: &dyn fmt::Display =
                        if self.kind == Kind::Map { &key } else { &key.text() };
                    write!(f, "{}{key}: {value}", comma(index))?;
                }
                f.write_str("}")
            }
            Kind::Variant => {
                f.write_str(self.name())?;
                self.children().skip(1).try_for_each(|value| write!(f, "({value})"))
            }
        }
    }
}
