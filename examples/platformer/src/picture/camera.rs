//! A camera that trails the hero, and draws in metres.

use std::time::Duration;

use macroquad::prelude::*;
use rapier2d::prelude::Vector;
use tickwarp::prelude::*;

use crate::game::{Game, Pose, level};

const METRES_HIGH: f32 = 16.0;
/// The rock that may be seen below the level, under the help text.
const MARGIN: f32 = 1.0;

pub struct Camera {
    follower: Damped<Vector>,
    /// Where the hero is drawn.
    pub hero: Vector,
    pub centre: Vector,
}

impl Presentation<Game> for Camera {
    fn present(&mut self, game: &Game, at: PresentationInstant) {
        let pose = game.view().get::<Interpolated<Pose>>(game.resources().hero);
        self.hero = pose.expect("the hero lives").sample(at).place;
        let half = Vector::new(screen_width(), screen_height()) / self.pixels_a_metre() / 2.0;
        let within_the_level = self.follower.follow_at(self.hero, at).min(level::SIZE - half);
        self.centre = within_the_level.max(half - Vector::Y * MARGIN);
    }
}

impl Camera {
    pub fn new() -> Self {
        let follower = Damped::new(Vector::ZERO, Duration::from_millis(150));
        Self { follower, hero: Vector::ZERO, centre: Vector::ZERO }
    }

    pub fn to_screen(&self, place: Vector) -> Vec2 {
        let offset = (place - self.centre) * self.pixels_a_metre();
        vec2(screen_width() / 2.0 + offset.x, screen_height() / 2.0 - offset.y)
    }

    pub fn line(&self, from: Vector, to: Vector, width: f32, colour: Color) {
        let (from, to) = (self.to_screen(from), self.to_screen(to));
        draw_line(from.x, from.y, to.x, to.y, width * self.pixels_a_metre(), colour);
    }

    pub fn disc(&self, place: Vector, radius: f32, colour: Color) {
        let place = self.to_screen(place);
        draw_poly(place.x, place.y, 32, radius * self.pixels_a_metre(), 0.0, colour);
    }

    fn pixels_a_metre(&self) -> f32 {
        screen_height().max(1.0) / METRES_HIGH
    }
}
