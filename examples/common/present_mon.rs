//! The captures of PresentMon and CapFrameX: a row for each frame that was presented or shown.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::zip;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Frame;
use super::sheet::{Column, Row, Sheet};

const LONGEST_MILLIS: f64 = 86_400_000.0;
/// A capture has the first of these that fits its layout and its unit of time.
const TIME_COLUMNS: [&str; 8] = [
    "TimeInQPC",
    "TimeInMs",
    "TimeInSeconds",
    "TimeInDateTime",
    "CPUStartQPC",
    "CPUStartTime",
    "CPUStartQPCTime",
    "CPUStartDateTime",
];

/// The frames of the program's swap chain that has the most.
pub fn frames(sheet: &Sheet, app: Option<&str>, with_shown_at: bool) -> Result<Vec<Frame>> {
    let frame_type = optional(sheet, "FrameType", false)?;
    let is_the_games =
        |row: &Row| frame_type.as_ref().is_none_or(|column| !is_generated(row.text(column)));
    let rows = busiest_chain(sheet, app, is_the_games)?;
    ensure!(
        rows.is_empty() || rows.iter().any(is_the_games),
        "`FrameType` marks every frame as generated; the game's own are marked Application"
    );
    let has_presents = sheet.has("MsBetweenPresents") || !sheet.has("FrameTime");
    let length = sheet.column(if has_presents { "MsBetweenPresents" } else { "FrameTime" })?;
    let time = TIME_COLUMNS.into_iter().find(|name| sheet.has(name));
    let time = time.map(|name| sheet.column(name)).transpose()?;
    let rows = one_for_each_present(&rows, time.as_ref(), &length, is_the_games);
    let times = |name, is_needed: bool| -> Result<Vec<Option<Duration>>> {
        let column = optional(sheet, name, is_needed)?;
        let time = |row: &&Row| column.as_ref().map_or(Ok(None), |column| row.cell(column, millis));
        rows.iter().map(|row| Ok(time(row)?.flatten())).collect()
    };
    let running_sum = |times: Vec<Option<Duration>>| {
        times.into_iter().scan(Duration::ZERO, |sum, time| {
            *sum += time.unwrap_or_default();
            Some(*sum)
        })
    };

    // For each row, when the next frame starts, and when the row's own frame was shown.
    let moments: Vec<_> = if has_presents {
        let presents = running_sum(times("MsBetweenPresents", true)?);
        let waits = times("MsInPresentAPI", false)?
            .into_iter()
            .zip(times("MsUntilDisplayed", with_shown_at)?);
        let moment = |(began, (in_call, until_shown)): (Duration, (Option<_>, Option<_>))| {
            (began + in_call.unwrap_or_default(), until_shown.map(|wait| began + wait))
        };
        presents.zip(waits).map(moment).collect()
    } else {
        let ends: Vec<_> = running_sum(times("FrameTime", true)?).collect();
        let starts = [Duration::ZERO].into_iter().chain(ends.iter().copied());
        let shown = starts
            .zip(times("DisplayLatency", with_shown_at)?)
            .map(|(start, wait)| Some(start + wait?));
        ends.iter().copied().zip(shown).collect()
    };
    // The time of a generated row passes, but it is no frame of the game.
    let moments: Vec<_> =
        zip(moments, &rows).filter(|(_, row)| is_the_games(row)).map(|pair| pair.0).collect();
    // A game measures a delta as its frame starts, so the delta moves the picture of the next row.
    let frame = |row: usize| {
        (
            moments[row].0.saturating_sub(moments[row - 1].0),
            moments.get(row + 1).and_then(|next| next.1),
        )
    };
    Ok((1..moments.len()).map(frame).collect())
}

/// A present has a further row for each frame that a driver makes of it, and for each time that it is
/// shown again. Those last are marked as the game's own.
fn one_for_each_present<'a>(
    rows: &'a [Row<'a>],
    time: Option<&Column>,
    length: &Column,
    is_the_games: impl Fn(&Row) -> bool,
) -> Vec<&'a Row<'a>> {
    let has_length = |row: &Row| !matches!(millis(row.text(length)), Ok(None));
    // The length must agree too, since a spreadsheet rounds the times.
    let presents = rows.chunk_by(|a, b| {
        time.is_some_and(|time| a.text(time) == b.text(time))
            && (a.text(length) == b.text(length) || !has_length(a) || !has_length(b))
    });
    let best = |rows: &'a [Row<'a>]| {
        rows.iter().min_by_key(|row| Reverse((has_length(row), is_the_games(row))))
    };
    presents.filter_map(best).collect()
}

/// Each maker of frame generation has a name of its own.
fn is_generated(frame_type: &str) -> bool {
    !["Application", "NotSet", "NA", ""].iter().any(|own| frame_type.eq_ignore_ascii_case(own))
}

fn optional(sheet: &Sheet, name: &str, is_needed: bool) -> Result<Option<Column>> {
    (is_needed || sheet.has(name)).then(|| sheet.column(name)).transpose()
}

fn busiest_chain<'a>(
    sheet: &'a Sheet,
    app: Option<&str>,
    counts: impl Fn(&Row) -> bool,
) -> Result<Vec<Row<'a>>> {
    let columns =
        ["Application", "ProcessID", "SwapChainAddress"].map(|name| optional(sheet, name, false));
    let columns = columns.into_iter().collect::<Result<Vec<_>>>()?;
    let mut chains = BTreeMap::<Vec<String>, Vec<Row>>::new();
    for row in sheet.rows() {
        let row = row?;
        let text = |column: &Option<Column>| {
            column.as_ref().map_or("", |column| row.text(column)).to_owned()
        };
        chains.entry(columns.iter().map(text).collect()).or_default().push(row);
    }

    let programs: BTreeSet<_> = chains.keys().map(|key| format!("{:?}", key[0])).collect();
    let list = Vec::from_iter(programs.iter().map(String::as_str)).join(", ");
    let stem = |name: &str| name.to_lowercase().trim_end_matches(".exe").to_owned();
    match app {
        None => ensure!(
            programs.len() <= 1,
            "it holds several programs, so pick one with --app: {list}"
        ),
        Some(app) => {
            chains.retain(|key, _| stem(&key[0]) == stem(app));
            if chains.is_empty() && !programs.is_empty() {
                bail!("it has no frames of {app:?}; it holds {list}");
            }
        }
    }
    Ok(chains
        .into_values()
        .max_by_key(|rows| rows.iter().filter(|row| counts(row)).count())
        .unwrap_or_default())
}

/// `None` for a missing value, which is written as NA or as 0.
fn millis(text: &str) -> Result<Option<Duration>> {
    if text.eq_ignore_ascii_case("NA") {
        return Ok(None);
    }
    let millis = text.parse().ok().filter(|millis| (0.0..=LONGEST_MILLIS).contains(millis));
    let millis: f64 =
        millis.context("not a number of milliseconds from 0 to a day, such as 16.7")?;
    Ok((millis > 0.0).then(|| Duration::from_secs_f64(millis / 1e3)))
}
