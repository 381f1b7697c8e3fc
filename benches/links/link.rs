//! A mock or recorded link. Times are in seconds.

#[path = "../../examples/common/link.rs"]
mod recorded;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use recorded::RecordedLink;
use tickwarp::testing::MockLink;

use crate::film::SETTLED;

pub struct Link {
    pub name: String,
    pub secs: f64,
    delays: Box<dyn Fn(Duration) -> Option<Duration>>,
}

impl Link {
    pub fn read(path: &Path) -> Result<Self> {
        let (link, name) = (RecordedLink::read(path)?, path.file_stem().unwrap_or_default());
        let link = Self {
            name: name.to_string_lossy().into(),
            secs: link.length().as_secs_f64(),
            delays: Box::new(move |sent| link.delay(sent)),
        };
        let mut scored = (20 * SETTLED as u64..(20.0 * (link.secs - 2.0)) as u64)
            .filter_map(|packet| link.delay(packet as f64 / 20.0));
        ensure!(
            scored.any(|delay| delay < 1.0),
            "{} has nothing to score: packets must get through after its first {SETTLED} s",
            path.display()
        );
        Ok(link)
    }

    pub fn mocks() -> Vec<Self> {
        let ms = Duration::from_millis;
        let mocks = [
            ("mock wired", MockLink::steady(ms(8), 1).jittery(ms(1))),
            ("mock jittery", MockLink::steady(ms(25), 2).jittery(ms(12))),
            ("mock bursty", MockLink::steady(ms(5), 3).jittery(ms(3)).bursty(ms(300))),
            ("mock lossy", MockLink::steady(ms(60), 4).jittery(ms(6)).lossy(0.03)),
        ];
        mocks
            .map(|(name, link)| Self {
                name: name.into(),
                secs: 180.0,
                delays: Box::new(move |sent| link.delay(sent)),
            })
            .into()
    }

    pub fn delay(&self, sent: f64) -> Option<f64> {
        (self.delays)(Duration::from_secs_f64(sent)).map(|delay| delay.as_secs_f64())
    }
}
