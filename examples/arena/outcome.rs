//! Where a run ended, and its summary.

use std::fmt;

use tickwarp::{Recording, SimTime, Ticks};

use crate::game::state::Command;
use crate::game::{self, Game};
use crate::hud::Hud;

pub struct Outcome {
    pub game: Game,
    pub now: SimTime,
    pub recording: Option<Recording<Command>>,
    pub hud: Hud,
    /// A seek does not say.
    pub coasted: Option<Ticks>,
}

impl Outcome {
    pub fn digest(&self) -> u64 {
        game::digest(&self.game, self.now)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (state, hud) = (self.game.resources(), &self.hud);
        let tally = state.tally;
        let coasted = self.coasted.map(|ticks| format!(" ({ticks} coasted)")).unwrap_or_default();
        writeln!(f, "ticks      {}{coasted} in {} frames", self.now.tick(), hud.frames)?;
        writeln!(
            f,
            "time       {:.2} simulated, {:.2?} in the world",
            self.now,
            state.time.elapsed(self.now)
        )?;
        writeln!(
            f,
            "combat     {} waves, {} shots, {} kills, {} bites, {} overheats",
            tally.waves, tally.shots, tally.kills, tally.bites, tally.overheats
        )?;
        writeln!(
            f,
            "pickups    {} crates, {} artifacts, {} slow motions, {} expired",
            tally.crates, tally.artifacts, tally.slow_motions, tally.expired
        )?;
        if let Some(id) = tally.last_crate {
            writeln!(f, "last crate {id}")?;
        }
        for (at, tally) in state.telemetry.iter().rev() {
            writeln!(f, "telemetry  at {at:.0}: {} kills, {} crates", tally.kills, tally.crates)?;
        }
        writeln!(f, "hud        glow {:.2}, reload {:.2}", hud.glow, hud.reload)?;
        write!(f, "state {:016x}", self.digest())
    }
}
