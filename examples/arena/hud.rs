//! What a screen would show. None of it can reach the game's state.

use std::time::Duration;

use tickwarp::hecs::WorldView;
use tickwarp::{Presentation, PresentationInstant};

use crate::game::components::Weapons;
use crate::game::state::State;

#[derive(Default)]
pub struct Hud {
    pub frames: u64,
    /// How brightly artifacts pulse, from 0 to 1.
    pub glow: f64,
    /// The gun's reload bar, from 0 to 1.
    pub reload: f64,
}

impl Presentation<WorldView<State>> for Hud {
    fn present(&mut self, view: &WorldView<State>, at: PresentationInstant) {
        let state = view.resources();
        self.frames += 1;
        self.glow = (2.0 * at.phase(Duration::from_millis(800)) - 1.0).abs();
        if let Ok(weapons) = view.get::<Weapons>(state.player) {
            self.reload = weapons.gun.progress_at(state.time.dilated_at(at));
        }
    }
}
