//! A small platformer on macroquad, hecs and rapier. `game` is the world, which knows only ticks.
//! This file runs it on a session, and `picture` draws it.

mod captions;
mod files;
mod game;
mod keys;
mod picture;
#[cfg(test)]
mod tests;

use std::path::Path;

use macroquad::prelude::*;
use tickwarp::prelude::*;

use crate::captions::Captions;
use crate::picture::Picture;

const SAVE_FILE: &str = "platformer.save";

fn window() -> Conf {
    Conf {
        window_title: "tickwarp platformer".into(),
        window_width: 1120,
        window_height: 630,
        sample_count: 4,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    let mut session = Session::new(game::new_game(), InstantSource::new(), game::RATE);
    let (mut picture, mut captions) = (Picture::new(), Captions::default());
    while !is_key_pressed(KeyCode::Escape) {
        for control in keys::controls(picture.aim()) {
            session.input(control).expect("each tick empties the queue");
        }
        match keys::rewind_speed() {
            Some(speed) => session.rewind(speed),
            None => session.branch(),
        }
        for key in get_keys_pressed() {
            match key {
                KeyCode::P => session.set_paused(!session.status().paused),
                KeyCode::F5 => captions.tell(files::save(&session, Path::new(SAVE_FILE))),
                KeyCode::F9 => captions.tell(files::load(&mut session, Path::new(SAVE_FILE))),
                KeyCode::Enter => session.restart(game::new_game()),
                KeyCode::N => picture.is_naive ^= true,
                _ => {}
            }
        }
        if let Err(error) = session.advance() {
            captions.tell(error.to_string());
        }
        picture.latest = session.time();
        session.present(&mut picture);
        captions.draw(&session, picture.is_naive);
        next_frame().await;
    }
}
