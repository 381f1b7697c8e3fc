//! Walking two tapes side by side.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt::{self, Write};
use core::iter;

use super::node::{Kind, Node};
use super::{Difference, SHOWN};

/// One value in each state, where either may lack it.
pub(super) type Pair<'a> = (Option<Node<'a>>, Option<Node<'a>>);

#[derive(Default)]
pub(super) struct Walk {
    path: String,
    pub found: Vec<Difference>,
}

pub(super) fn differences(left: Node<'_>, right: Node<'_>) -> Vec<Difference> {
    let mut walk = Walk::default();
    walk.compare((Some(left), Some(right)));
    walk.found
}

impl Walk {
    /// Runs `look` one level down, unless there is nothing to find or enough has been found.
    pub fn enter<'a>(
        &mut self,
        step: fmt::Arguments<'_>,
        pair: Pair<'a>,
        look: fn(&mut Self, Pair<'a>),
    ) {
        if pair.0 != pair.1 && self.found.len() <= SHOWN {
            let length = self.path.len();
            self.path.write_fmt(step).expect("a string takes any text");
            look(self, pair);
            self.path.truncate(length);
        }
    }

    pub fn compare(&mut self, pair: Pair<'_>) {
        let (Some(left), Some(right)) = pair else { return self.note_values(pair) };
        match left.kind {
            _ if left == right => {}
            kind if kind != right.kind => self.note_values(pair),
            Kind::Struct if left.name() == "WorldSave" => self.compare_worlds(left, right),
            Kind::Struct => self.compare_fields(left, right),
            Kind::List => self.compare_lists(left, right),
            Kind::Map | Kind::Set => {
                for (key, pair) in by_key(left.entries(), right.entries()) {
                    self.enter(format_args!("[{}]", BriefKey(key)), pair, Self::compare);
                }
            }
            Kind::Variant if left.name() == right.name() => {
                let values = (left.children().nth(1), right.children().nth(1));
                match left.name() {
                    "Some" => self.compare(values),
                    name => self.enter(format_args!(".{name}"), values, Self::compare),
                }
            }
            _ => self.note_values(pair),
        }
    }

    /// In the order of their declaration. Serde may have skipped a field on either side.
    pub fn compare_fields(&mut self, left: Node<'_>, right: Node<'_>) {
        let only_right = right.entries().filter(|(name, _)| left.field(name.text()).is_none());
        for name in left.entries().chain(only_right).map(|(name, _)| name.text()) {
            self.enter(
                format_args!(".{name}"),
                (left.field(name), right.field(name)),
                Self::compare,
            );
        }
    }

    pub fn compare_lists(&mut self, left: Node<'_>, right: Node<'_>) {
        let lengths = [left, right].map(|list| list.children().count());
        if lengths[0] != lengths[1] {
            let [left, right] = lengths.map(|length| format!("length {length}"));
            self.note(left, right);
        }
        let (mut left, mut right) = (left.children(), right.children());
        for index in 0..lengths[0].max(lengths[1]) {
            self.enter(format_args!("[{index}]"), (left.next(), right.next()), Self::compare);
        }
    }

    fn note_values(&mut self, (left, right): Pair<'_>) {
        let [left, right] =
            [left, right].map(|value| value.map_or_else(|| "nothing".into(), Node::brief));
        self.note(left, right);
    }

    fn note(&mut self, left: String, right: String) {
        let path = self.path.strip_prefix('.').unwrap_or(&self.path).into();
        self.found.push(Difference { path, left, right });
    }
}

/// Puts off the making of a key's text until it is known to be needed.
struct BriefKey<'a>(Node<'a>);

impl fmt::Display for BriefKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.brief())
    }
}

/// Pairs the values whose keys are equal, in order of key.
pub(super) fn by_key<'a, K: Ord + Copy>(
    left: impl Iterator<Item = (K, Node<'a>)>,
    right: impl Iterator<Item = (K, Node<'a>)>,
) -> impl Iterator<Item = (K, Pair<'a>)> {
    let [mut left, mut right] = [left.collect(), right.collect()].map(|mut entries: Vec<_>| {
        entries.sort_by_key(|entry| entry.0);
        entries.into_iter().peekable()
    });
    iter::from_fn(move || {
        let order = left.peek().zip(right.peek()).map_or(Ordering::Equal, |(a, b)| a.0.cmp(&b.0));
        let (left, right) = (left.next_if(|_| order.is_le()), right.next_if(|_| order.is_ge()));
        Some((left.or(right)?.0, (left.map(|entry| entry.1), right.map(|entry| entry.1))))
    })
}
