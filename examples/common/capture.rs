//! Reading a capture of real frame times.
//!
//! A capture is CSV with a header row. Its `delta_ns` column is each frame's length in
//! nanoseconds. An optional `shown_at_ns` column is when the frame reached the screen, and is
//! empty for a frame that never did.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use encoding_rs_io::DecodeReaderBytes;

const MAX_FRAMES: usize = 1_000_000;
/// Frames shorter than this on average were surely written in another unit.
const LEAST_MEAN: Duration = Duration::from_micros(100);

/// The length of each frame. There is at least one, and they are not all zero.
#[allow(dead_code, reason = "the smoothing benchmark reads both columns instead")]
pub fn read_deltas(path: &Path) -> Result<Vec<Duration>> {
    Ok(read(path, false)?.into_iter().map(|(delta, _)| delta).collect())
}

/// The length of each frame and, if `with_shown_at`, when it was shown.
pub fn read(path: &Path, with_shown_at: bool) -> Result<Vec<(Duration, Option<Duration>)>> {
    let frames = File::open(path).map_err(Into::into).and_then(|file| parse(file, with_shown_at));
    frames.with_context(|| format!("cannot read frame times from {}", path.display()))
}

fn parse(
    bytes: impl std::io::Read,
    with_shown_at: bool,
) -> Result<Vec<(Duration, Option<Duration>)>> {
    let mut text = String::new();
    std::io::Read::read_to_string(&mut DecodeReaderBytes::new(bytes), &mut text)
        .context("it is not UTF-8 or UTF-16 text")?;
    // Spreadsheets also save with semicolons or tabs, and the header's first one tells which.
    let delimiter =
        text.bytes().find(|byte| b",;\t\n".contains(byte)).filter(|byte| *byte != b'\n');
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .trim(Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes());
    let header = reader.headers()?.clone();
    let delta = column(&header, "delta_ns")?;
    let shown_at = with_shown_at.then(|| column(&header, "shown_at_ns")).transpose()?;

    let mut frames = Vec::new();
    for row in reader.records() {
        let row = row?;
        if row.iter().all(str::is_empty) {
            continue;
        }
        ensure!(frames.len() < MAX_FRAMES, "it has more than the limit of {MAX_FRAMES} frames");
        let frame = parse_row(&row, &header, delta, shown_at);
        frames.push(frame.with_context(|| format!("line {}", line_of(&row, &text)))?);
    }

    ensure!(!frames.is_empty(), "it has no frames below the header on line 1");
    let mean = frames.iter().map(|frame| frame.0).sum::<Duration>() / frames.len() as u32;
    ensure!(
        mean >= LEAST_MEAN,
        "its frames last {mean:?} on average, below the limit of {LEAST_MEAN:?}; is `delta_ns` in nanoseconds?"
    );
    Ok(frames)
}

fn column(header: &StringRecord, name: &str) -> Result<usize> {
    let mut found = (0..header.len()).filter(|index| header[*index].eq_ignore_ascii_case(name));
    match (found.next(), found.next()) {
        (Some(index), None) => Ok(index),
        (Some(_), Some(_)) => bail!("line 1: two columns are named `{name}`"),
        (None, _) => {
            let found: String =
                header.iter().collect::<Vec<_>>().join(",").chars().take(80).collect();
            bail!("line 1: expected a header with a `{name}` column, found {found:?}")
        }
    }
}

fn parse_row(
    row: &StringRecord,
    header: &StringRecord,
    delta: usize,
    shown_at: Option<usize>,
) -> Result<(Duration, Option<Duration>)> {
    ensure!(
        row.iter().skip(header.len()).all(str::is_empty),
        "it has {} fields and the header has {}; is there a comma in a number?",
        row.len(),
        header.len()
    );
    let nanos = |index: usize| {
        let (name, field) = (&header[index], row.get(index).unwrap_or_default());
        let is_whole =
            |nanos: &f64| (0.0..=u64::MAX as f64).contains(nanos) && nanos.fract() == 0.0;
        let nanos =
            field.parse().ok().filter(is_whole).map(|nanos| Duration::from_nanos(nanos as u64));
        nanos.with_context(|| {
            format!("`{name}` is {field:?}, not a whole number of nanoseconds from 0 to 2^64")
        })
    };
    let shown_at = shown_at.filter(|index| row.get(*index).is_some_and(|field| !field.is_empty()));
    Ok((nanos(delta)?, shown_at.map(nanos).transpose()?))
}

/// The reader's own count stops at the blank lines, or the LF of a CRLF, before a row.
fn line_of(row: &StringRecord, text: &str) -> usize {
    let start = row.position().map_or(0, |position| position.byte() as usize);
    let row_start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
    text[..row_start].replace("\r\n", "\n").matches(['\r', '\n']).count() + 1
}

#[cfg(test)]
mod tests {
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
            super::parse(bytes, false).unwrap().iter().map(|frame| frame.0.as_millis()).collect();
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
        let message = format!("{:#}", super::parse(text.as_bytes(), false).unwrap_err());
        assert!(message.contains(expected), "{message}");
    }
}
