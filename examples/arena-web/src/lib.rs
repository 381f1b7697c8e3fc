//! The arena for WebAssembly, to show that it gives the native digest. It is the same code.
#![allow(dead_code, reason = "only the command line records and replays")]

#[path = "../../arena/bot.rs"]
mod bot;
#[path = "../../arena/game/mod.rs"]
mod game;
#[path = "../../arena/hud.rs"]
mod hud;
#[path = "../../arena/outcome.rs"]
mod outcome;
#[path = "../../arena/player.rs"]
mod player;
#[path = "../../arena/session.rs"]
mod session;

use tickwarp::Tick;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The summary that `arena --seed SEED --ticks TICKS` prints.
#[wasm_bindgen]
pub fn play(seed: u64, ticks: u64) -> Result<String, JsError> {
    let outcome = session::Session::new(seed, Tick::new(ticks)).play();
    outcome.map(|outcome| outcome.to_string()).map_err(|error| JsError::new(&format!("{error:#}")))
}
