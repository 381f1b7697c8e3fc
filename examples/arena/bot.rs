//! A seeded player. It sees the game as a person would, and acts only through commands.

use serde::{Deserialize, Serialize};
use tickwarp::{SimTime, Tick, Ticks};

use crate::game::combat::FLAME_RANGE;
use crate::game::components::{Enemy, Pickup};
use crate::game::state::{Command, Dice};
use crate::game::{Game, around, place_of};

#[derive(Clone, Serialize, Deserialize)]
pub struct Bot {
    dice: Dice,
    pub next_look: Tick,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice(!seed), next_look: Tick::ZERO }
    }

    /// What it does now, if it is time to look.
    pub fn decide(&mut self, game: &Game, now: SimTime) -> Option<[Command; 3]> {
        if now.tick() < self.next_look {
            return None;
        }
        let player = place_of(game.world(), game.resources().player, now);
        let enemy = around::<&Enemy>(game.world(), player, now).first().map(|found| found.1);
        let pickup = around::<&Pickup>(game.world(), player, now).first().map(|found| found.1);

        let patience = if enemy.or(pickup).is_some() { 14 } else { 90 };
        self.next_look = now.tick() + Ticks::new(u64::from(4 + self.dice.roll(patience)));

        let heading = pickup.unwrap_or_default().normalize_or_zero() * 100.0;
        Some([
            Command::Walk { east: heading.x as i8, north: heading.y as i8 },
            Command::Gun(self.dice.roll(8) > 0),
            Command::Flame(enemy.is_some_and(|offset| offset.length() < 2.0 * FLAME_RANGE)),
        ])
    }
}
