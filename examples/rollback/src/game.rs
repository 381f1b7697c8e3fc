//! Two sledges on a line. Its timers and interpolated values roll back with a plain `clone`.

use serde::Serialize;
use tickwarp::{Cooldown, Interpolated, Scheduler, Step, Tick, Ticks, UniqueStamp};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// One player's buttons: a direction, and whether to drop a mine.
pub type Buttons = (i8, bool);

#[derive(Clone, Default, Serialize)]
pub struct Game {
    sledges: [Sledge; 2],
    /// Each mine's id and place, due when it goes off.
    mines: Scheduler<(UniqueStamp, f64)>,
    last_blast: Option<UniqueStamp>,
}

#[derive(Clone, Serialize)]
struct Sledge {
    position: Interpolated<f64>,
    velocity: f64,
    reload: Cooldown,
}

impl Default for Sledge {
    fn default() -> Self {
        Self {
            position: Interpolated::new(0.0),
            velocity: 0.0,
            reload: Cooldown::new(Ticks::new(20)),
        }
    }
}

impl Game {
    pub fn step(&mut self, step: &mut Step, buttons: [Buttons; 2]) {
        let (now, dt) = (step.now(), step.delta_secs_f64());
        while let Some((_, (id, place))) = self.mines.pop_due(step.tick()) {
            self.last_blast = Some(id);
            for sledge in &mut self.sledges {
                let away = sledge.position.get(now) - place;
                sledge.velocity += away / (1.0 + away * away);
            }
        }
        for (sledge, (direction, drops_mine)) in self.sledges.iter_mut().zip(buttons) {
            sledge.velocity += (10.0 * f64::from(direction) - sledge.velocity) * dt;
            let position = sledge.position.get(now) + sledge.velocity * dt;
            sledge.position.set(now, position);
            if drops_mine && sledge.reload.try_trigger(now) {
                self.mines.schedule_at(step.tick() + Ticks::new(45), (step.unique_now(), position));
            }
        }
    }

    pub fn digest(&self) -> u64 {
        xxh3_64(&postcard::to_stdvec(self).expect("the game serializes"))
    }
}

/// A scripted player, who changes buttons every few ticks and so defeats prediction.
pub fn buttons(seed: u64, player: usize, tick: Tick) -> Buttons {
    let moment = 2 * (tick.get() / 11) + player as u64;
    let mut rng = fastrand::Rng::with_seed(xxh3_64_with_seed(&moment.to_le_bytes(), seed));
    (rng.i8(-1..=1), rng.bool())
}
