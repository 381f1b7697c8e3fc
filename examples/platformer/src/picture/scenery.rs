//! What never moves: the night, far hills and the rock.

use macroquad::prelude::*;
use rapier2d::prelude::Vector;

use super::NIGHT;
use super::camera::Camera;
use crate::game::level;

const ROCK: Color = Color::from_hex(0x3a4466);
const MOSS: Color = Color::from_hex(0x6fa86b);

pub fn draw(camera: &Camera) {
    clear_background(NIGHT);
    let mut rng = fastrand::Rng::with_seed(3);
    // What is far away moves with the camera, so that it seems to pass slowly.
    for _ in 0..160 {
        let place = Vector::new(rng.f32() * 50.0 - 22.0, rng.f32() * 20.0 - 8.0);
        camera.disc(place + camera.centre * 0.9, 0.02 + 0.03 * rng.f32(), WHITE.with_alpha(0.5));
    }
    for (distance, colour) in [(0.7, 0x1b233c), (0.5, 0x222c49)] {
        for hill in (0_u8..12).map(f32::from) {
            let place = Vector::new(7.0 * hill - 20.0 + 3.0 * rng.f32(), -7.0 - 3.0 * rng.f32());
            camera.disc(place + camera.centre * distance, 7.5, Color::from_hex(colour));
        }
    }

    let half = Vector::X / 2.0;
    camera.line(Vector::NEG_Y, Vector::new(level::SIZE.x, -1.0), 2.0, ROCK);
    for place in level::places_of(b'#') {
        camera.line(place - half, place + half, 1.0, ROCK);
        if !level::is_rock(place + Vector::Y) {
            let top = place + Vector::Y * 0.42;
            camera.line(top - half, top + half, 0.16, MOSS);
        }
    }
}
