//! Reading a capture of real frame times.
//!
//! A capture is CSV with a header row. Its `delta_ns` column is each frame's length in
//! nanoseconds. An optional `shown_at_ns` column is when the frame reached the screen, and is
//! empty for a frame that never did.

#[path = "sheet.rs"]
mod sheet;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sheet::Sheet;

/// Frames shorter than this on average were surely written in another unit.
const LEAST_MEAN: Duration = Duration::from_micros(100);

/// The length of each frame. There is at least one, and they are not all zero.
#[allow(dead_code, reason = "the smoothing benchmark reads both columns instead")]
pub fn read_deltas(path: &Path) -> Result<Vec<Duration>> {
    Ok(read(path, false)?.into_iter().map(|(delta, _)| delta).collect())
}

/// The length of each frame and, if `with_shown_at`, when it was shown.
pub fn read(path: &Path, with_shown_at: bool) -> Result<Vec<(Duration, Option<Duration>)>> {
    let frames = Sheet::open(path).and_then(|sheet| parse(&sheet, with_shown_at));
    frames.with_context(|| format!("cannot read frame times from {}", path.display()))
}

fn parse(sheet: &Sheet, with_shown_at: bool) -> Result<Vec<(Duration, Option<Duration>)>> {
    let delta = sheet.column("delta_ns")?;
    let shown_at = with_shown_at.then(|| sheet.column("shown_at_ns")).transpose()?;
    let mut frames = Vec::new();
    for row in sheet.rows() {
        let row = row?;
        let shown_at = shown_at.as_ref().map_or(Ok(None), |column| row.cell(column, nanos));
        frames.push((row.required(&delta, nanos)?, shown_at?));
    }

    ensure!(!frames.is_empty(), "it has no frames below the header on line 1");
    let mean = frames.iter().map(|frame| frame.0).sum::<Duration>() / frames.len() as u32;
    ensure!(
        mean >= LEAST_MEAN,
        "its frames last {mean:?} on average, below the limit of {LEAST_MEAN:?}; is `delta_ns` in nanoseconds?"
    );
    Ok(frames)
}

fn nanos(text: &str) -> Result<Duration> {
    let is_whole = |nanos: &f64| (0.0..=u64::MAX as f64).contains(nanos) && nanos.fract() == 0.0;
    let nanos = text.parse().ok().filter(is_whole).map(|nanos| Duration::from_nanos(nanos as u64));
    nanos.context("not a whole number of nanoseconds from 0 to 2^64")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[allow(dead_code, reason = "a benchmark builds this module without its tests")]
    fn parsed(bytes: &[u8]) -> Result<Vec<(Duration, Option<Duration>)>> {
        parse(&Sheet::read(bytes)?, false)
    }

    #[rstest::rstest]
    #[case::clean(b"delta_ns,shown_at_ns\n16000000,5\n17000000,\n")]
    #[case::spreadsheet(
        b"\xEF\xBB\xBF\"Delta_NS\",shown_at_ns\r\n16000000,5\r\n,\r\n 17000000 ,\r\n"
    )]
    #[case::semicolons(b"delta_ns;shown_at_ns\n1.6E+07;5\n17000000.0;\n")]
    #[case::other_columns(b"frame,delta_ns\n1,16000000\n\n2,17000000")]
    #[case::utf16(&"\u{FEFF}delta_ns\n16000000\n17000000\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())]
    fn saved_forms_read_alike(#[case] bytes: &[u8]) {
        let millis: Vec<_> =
            parsed(bytes).unwrap().iter().map(|frame| frame.0.as_millis()).collect();
        assert_eq!(millis, [16, 17]);
    }

    #[rstest::rstest]
    #[case("", "line 1: expected a header")]
    #[case("ms,shown\n16,5\n", "line 1: expected a header with a `delta_ns` column")]
    #[case("delta_ns\n", "no frames")]
    #[case("delta_ns\n16000000\n\n-5\n", "line 4: `delta_ns` is \"-5\"")]
    #[case("delta_ns\r\n16000000\r\nsoon\r\n", "line 3: `delta_ns` is \"soon\"")]
    #[case("delta_ns\n16,000,000\n", "line 2: it has 3 fields")]
    #[case("delta_ns\n16\n17\n", "in nanoseconds?")]
    fn a_fault_names_its_cause_and_line(#[case] text: &str, #[case] expected: &str) {
        let message = format!("{:#}", parsed(text.as_bytes()).unwrap_err());
        assert!(message.contains(expected), "{message}");
    }
}
