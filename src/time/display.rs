//! `Display` for a value with a unit, so that a width covers both.

use alloc::string::ToString;
use core::fmt::{self, Alignment, Arguments, Formatter, Write};

/// Honours the precision for the number, and the width for the whole.
pub(crate) fn with_unit(f: &mut Formatter<'_>, number: f64, unit: &str) -> fmt::Result {
    match f.precision() {
        Some(places) => pad(f, format_args!("{number:.places$}{unit}")),
        None => pad(f, format_args!("{number}{unit}")),
    }
}

/// Unlike `Formatter::pad`, this does not cut the text at the precision.
pub(crate) fn pad(f: &mut Formatter<'_>, text: Arguments<'_>) -> fmt::Result {
    let spare = f.width().map_or(0, |width| width.saturating_sub(text.to_string().chars().count()));
    let before = match f.align() {
        Some(Alignment::Left) => 0,
        Some(Alignment::Center) => spare / 2,
        Some(Alignment::Right) | None => spare,
    };
    let fill = f.fill();
    (0..before).try_for_each(|_| f.write_char(fill))?;
    f.write_fmt(text)?;
    (before..spare).try_for_each(|_| f.write_char(fill))
}
