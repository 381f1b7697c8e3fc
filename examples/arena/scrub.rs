//! Visiting the ticks of a recording in any order.

use anyhow::{Result, ensure};
use tickwarp::replay::Timeline;
use tickwarp::{ManualSource, SimulationClock, Tick};

use crate::game::{self, RATE};
use crate::hud::Hud;
use crate::outcome::Outcome;
use crate::session::MAX_TICKS;
use crate::tape::Tape;

const BUDGET_BYTES: usize = 64_000_000;

/// Seeks to each of `ticks` in turn, and draws one frame there.
pub fn visit(Tape { seed, recording }: Tape, ticks: &[u64]) -> Result<Outcome> {
    let last = recording.end().tick().get();
    for &tick in ticks {
        ensure!(tick <= last, "--seek {tick} is after the recording's last tick, {last}");
        ensure!(tick <= MAX_TICKS, "--seek {tick} is past the limit of {MAX_TICKS}");
    }
    let mut clock = SimulationClock::new(ManualSource::new(), RATE);
    let game = game::new_game(seed, clock.time())?;
    let mut timeline = Timeline::new(game, &clock, BUDGET_BYTES, game::keyframe)?;
    timeline.open(recording, game::digest)?;

    let mut hud = Hud::default();
    for &tick in ticks {
        timeline.seek(&mut clock, Tick::new(tick))?;
        clock.present(timeline.world().view(), &mut hud);
    }
    Ok(Outcome {
        game: timeline.into_world(),
        now: clock.time(),
        recording: None,
        hud,
        coasted: None,
    })
}
