//! Sparks and dust. They are no part of the game, and begin when the picture reaches their cue.

use macroquad::prelude::*;
use rapier2d::prelude::Vector;
use tickwarp::prelude::*;

use super::camera::Camera;
use super::{FLAME, INK};
use crate::game::{Cue, Game};

const SECONDS: f32 = 0.4;

struct Particle {
    born: PresentationInstant,
    from: Vector,
    velocity: Vector,
    colour: Color,
}

#[derive(Default)]
pub struct Particles {
    reader: CueReader<Cue>,
    flying: Vec<Particle>,
}

impl Presentation<(&Game, &Camera)> for Particles {
    fn present(&mut self, (game, camera): &(&Game, &Camera), at: PresentationInstant) {
        let cues = self.reader.read(&game.resources().cues, at);
        // On the world's time, they slow down with it and stand still in a pause.
        let at = game.resources().time.dilated_at(at);
        for cue in cues {
            let (from, count, drift, spread, colour) = match cue {
                Cue::Spark { place, away } => (place, 8, away * 4.0, 4.0, FLAME),
                Cue::Burst(place) => (place, 40, Vector::ZERO, 9.0, ORANGE),
                Cue::Dust(place) => (place, 8, Vector::Y, 2.0, INK),
            };
            self.flying.extend((0..count).map(|_| {
                let scatter =
                    Vector::from_angle(fastrand::f32() * std::f32::consts::TAU) * fastrand::f32();
                Particle { born: at, from, velocity: drift + scatter * spread, colour }
            }));
        }

        let age = |particle: &Particle| at.secs_after(particle.born) as f32;
        let is_flying = |particle: &Particle| {
            particle.born.era() == at.era() && (0.0..SECONDS).contains(&age(particle))
        };
        self.flying.retain(is_flying);
        for particle in &self.flying {
            let age = age(particle);
            let place = particle.from + (particle.velocity - Vector::Y * 6.0 * age) * age;
            camera.disc(place, 0.09 * (1.0 - age / SECONDS), particle.colour);
        }
    }
}
