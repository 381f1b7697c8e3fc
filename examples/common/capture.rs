//! Reading a capture of real frame times. `benches/README.md` describes the layouts.

#[path = "present_mon.rs"]
mod present_mon;
#[path = "sheet.rs"]
mod sheet;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sheet::Sheet;

/// Frames shorter than this on average were surely written in another unit.
const LEAST_MEAN: Duration = Duration::from_micros(100);

/// A frame's length, and when it reached the screen, from any origin.
pub type Frame = (Duration, Option<Duration>);

/// The length of each frame. There is at least one, and they are not all zero.
#[allow(dead_code, reason = "the smoothing benchmark reads both columns instead")]
pub fn read_deltas(path: &Path, app: Option<&str>) -> Result<Vec<Duration>> {
    Ok(read(path, app, false)?.into_iter().map(|(delta, _)| delta).collect())
}

/// The frames of `app`, or of the only program. When they were shown is read only if asked for.
pub fn read(path: &Path, app: Option<&str>, with_shown_at: bool) -> Result<Vec<Frame>> {
    let capture =
        File::open(path).map_err(Into::into).and_then(|file| parse(file, app, with_shown_at));
    let capture =
        capture.with_context(|| format!("cannot read frame times from {}", path.display()))?;
    if capture.may_hide_generated_frames {
        eprintln!(
            "note: {} has no `FrameType` column, so any generated frames in it count as the game's; \
             PresentMon marks them with --track_frame_type, and CapFrameX never does",
            path.display()
        );
    }
    Ok(capture.frames)
}

pub struct Capture {
    pub frames: Vec<Frame>,
    pub may_hide_generated_frames: bool,
}

pub fn parse(file: impl Read, app: Option<&str>, with_shown_at: bool) -> Result<Capture> {
    let sheet = Sheet::read(file, &["delta_ns", "MsBetweenPresents", "SwapChainAddress"])?;
    ensure!(
        !sheet.is_json(),
        "it is JSON, as CapFrameX writes by default; set its capture file mode to JSON + CSV, and give the CSV file"
    );
    let is_of_presents =
        !sheet.has("delta_ns") && (sheet.has("MsBetweenPresents") || sheet.has("SwapChainAddress"));
    let frames = if is_of_presents {
        present_mon::frames(&sheet, app, with_shown_at)?
    } else {
        plain_frames(&sheet, with_shown_at)?
    };
    ensure!(!frames.is_empty(), "it has no frames below its header");
    let mean = frames.iter().map(|frame| frame.0).sum::<Duration>() / frames.len() as u32;
    ensure!(
        mean >= LEAST_MEAN,
        "its frames last {mean:?} on average, below the limit of {LEAST_MEAN:?}; is `delta_ns` in nanoseconds?"
    );
    Ok(Capture { frames, may_hide_generated_frames: is_of_presents && !sheet.has("FrameType") })
}

fn plain_frames(sheet: &Sheet, with_shown_at: bool) -> Result<Vec<Frame>> {
    let delta = sheet.column("delta_ns")?;
    let shown_at = with_shown_at.then(|| sheet.column("shown_at_ns")).transpose()?;
    let frame = |row: sheet::Row| {
        let shown_at = shown_at.as_ref().map_or(Ok(None), |column| row.cell(column, nanos));
        Ok((row.required(&delta, nanos)?, shown_at?))
    };
    sheet.rows().map(|row| frame(row?)).collect()
}

fn nanos(text: &str) -> Result<Duration> {
    let is_whole = |nanos: &f64| (0.0..=u64::MAX as f64).contains(nanos) && nanos.fract() == 0.0;
    let nanos = text.parse().ok().filter(is_whole).map(|nanos| Duration::from_nanos(nanos as u64));
    nanos.context("not a whole number of nanoseconds from 0 to 2^64")
}
