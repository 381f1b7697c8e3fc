//! A small platformer on macroquad, hecs and rapier. `game` is the world, which knows only ticks.
//! `session` runs it, and `picture` draws it.

mod game;
mod keys;
mod picture;
mod session;
#[cfg(test)]
mod tests;

use macroquad::prelude::*;
use tickwarp::prelude::*;

use crate::picture::Picture;
use crate::session::Session;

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
    let mut session = Session::new(InstantSource::new());
    let mut picture = Picture::new();
    while !is_key_pressed(KeyCode::Escape) {
        keys::read(&mut session, picture.aim());
        let frame = session.run_frame();
        picture.draw(session.view(), frame, &session.caption());
        next_frame().await;
    }
}
