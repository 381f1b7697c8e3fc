//! How far a factory can be warped within a work budget, with and without sleep.

use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressIterator;
use tickwarp::prelude::*;

use crate::factory::Factory;
use crate::table::table;
use crate::{RATE, clock_at};

/// By then the lines have filled, and no longer keep time with each other.
const SETTLED: Tick = Tick::new(6000);
const FRAME: Duration = Duration::from_nanos(16_666_667);
const FRAMES: u32 = 60;

pub fn measure() -> Result<String> {
    let mut rows = Vec::new();
    for count in [1000, 100_000, 1_000_000].into_iter().progress() {
        let mut clock = GameClock::new(RATE);
        let mut factory = Factory::new(count, clock.now(), false);
        clock.run_until(SETTLED, &mut factory);
        let plain = Factory { never_sleeps: true, sleepers: Default::default(), ..factory.clone() };
        let ((share, warp), (_, plain_warp)) = (race(factory)?, race(plain)?);
        rows.push([
            count.to_string(),
            format!("{:.2}%", 100.0 * share),
            format!("{warp:.0}×"),
            format!("{plain_warp:.1}×"),
        ]);
    }
    Ok(table(["Things", "Awake", "Warp in 8 ms a frame", "With --no-sleep"], rows).to_string())
}

/// The share that was awake, and the warp achieved.
fn race(mut factory: Factory) -> Result<(f64, f64)> {
    let mut clock = clock_at(TimeScale::of(1e6))?;
    clock.restore(SETTLED);
    factory.visits = 0;
    (0..FRAMES).for_each(|_| _ = clock.advance_by(FRAME, &mut factory));
    let ticks = SETTLED.until(clock.tick());
    let share = factory.visits as f64 / ticks.get() as f64 / factory.things.len() as f64;
    Ok((share, RATE.duration_of(ticks).div_duration_f64(FRAME * FRAMES)))
}
