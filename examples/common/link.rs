//! A network link's recorded delays: a CSV file with `sent_ms` and `delay_ms`.

#[path = "sheet.rs"]
mod sheet;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sheet::Sheet;

/// A day of delays, which bounds how long a benchmark runs.
const LONGEST: Duration = Duration::from_secs(86_400);

/// When each packet was sent, counted from the first, and its delay unless it was lost.
pub struct RecordedLink(Vec<(Duration, Option<Duration>)>);

impl RecordedLink {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path).with_context(|| format!("cannot read the link {}", path.display()))
    }

    fn parse(path: &Path) -> Result<Self> {
        let sheet = Sheet::read(std::fs::File::open(path)?, &["sent_ms"])?;
        let (sent, delay) = (sheet.column("sent_ms")?, sheet.column("delay_ms")?);
        let mut packets: Vec<(f64, Option<Duration>)> = Vec::new();
        for row in sheet.rows() {
            let row = row?;
            let sent = row.required(&sent, millis)?;
            ensure!(
                packets.last().is_none_or(|last| last.0 <= sent),
                "line {}: `sent_ms` goes back",
                row.line()
            );
            packets.push((sent, row.cell(&delay, |text| span(millis(text)?))?));
        }
        ensure!(packets.iter().any(|packet| packet.1.is_some()), "no packet in it arrives");
        let from_first =
            packets.iter().map(|(sent, delay)| Ok((span(sent - packets[0].0)?, *delay)));
        from_first.collect::<Result<_>>().map(Self)
    }

    pub fn length(&self) -> Duration {
        self.0[self.0.len() - 1].0
    }

    /// The fate of the last packet that was sent by then.
    pub fn delay(&self, sent: Duration) -> Option<Duration> {
        self.0[self.0.partition_point(|packet| packet.0 <= sent) - 1].1
    }
}

fn millis(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    number.context("not a number of milliseconds, such as 12.5")
}

fn span(millis: f64) -> Result<Duration> {
    let span = Duration::try_from_secs_f64(millis / 1e3).ok().filter(|span| *span <= LONGEST);
    span.context("a time must be from 0 ms to a day")
}
