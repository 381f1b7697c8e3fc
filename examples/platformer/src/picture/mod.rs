//! Drawing. Everything here is placed at the frame's one instant, and nothing can change the game.

mod camera;
mod particles;
mod scenery;

use macroquad::prelude::*;
use rapier2d::prelude::Vector;
use tickwarp::prelude::*;

use self::camera::Camera;
use self::particles::Particles;
use crate::game::{Button, Fired, Game, Look, Pose, RATE, View, hero, level};

pub const INK: Color = Color::from_hex(0xe9eef7);
pub const FLAME: Color = Color::from_hex(0xffc857);
pub const NIGHT: Color = Color::from_hex(0x141a2e);

pub struct Picture {
    camera: Camera,
    particles: Particles,
    /// The naive way draws the `latest` tick as it is. Motion judders, and shots stop short.
    pub is_naive: bool,
    pub latest: SimTime,
}

impl Presentation<Game> for Picture {
    fn present(&mut self, game: &Game, at: PresentationInstant) {
        self.camera.present(game, at);
        scenery::draw(&self.camera);
        if self.is_naive {
            for (look, pose, life) in
                &mut game.world().query::<(&Look, &Interpolated<Pose>, &Lifetime)>()
            {
                if life.is_alive() {
                    self.draw_thing(*look, *pose.get(self.latest));
                }
            }
        } else {
            for_each_thing(game.view(), at, |look, pose| self.draw_thing(look, pose));
        }
        self.particles.present(&(game, &self.camera), at);
        if game.resources().controls.is_held(&Button::SlowMotion) {
            draw_rectangle(0.0, 0.0, screen_width(), screen_height(), SKYBLUE.with_alpha(0.1));
        }
    }
}

impl Picture {
    pub fn new() -> Self {
        let latest = SimTime::new(Tick::ZERO, RATE);
        Self { camera: Camera::new(), particles: Particles::default(), is_naive: false, latest }
    }

    /// From the hero to the mouse, as the player sees them.
    pub fn aim(&self) -> Angle {
        let towards = Vec2::from(mouse_position()) - self.camera.to_screen(self.camera.hero);
        Angle::from_radians((-towards.y).atan2(towards.x).into())
    }

    fn draw_thing(&self, look: Look, Pose { place, turn }: Pose) {
        let (camera, ahead) = (&self.camera, Vector::from_angle(turn.radians() as f32));
        match look {
            Look::Hero => {
                let (coat, waist) =
                    (Color::from_hex(0x5ad1c4), Vector::Y * (hero::HALF_HEIGHT - hero::RADIUS));
                camera.line(place - waist, place + waist, 2.0 * hero::RADIUS, coat);
                for end in [place - waist, place + waist] {
                    camera.disc(end, hero::RADIUS, coat);
                }
                for eye in [-0.11, 0.11] {
                    camera.disc(place + Vector::new(eye, 0.24) + ahead * 0.08, 0.06, NIGHT);
                }
                camera.line(place + ahead * 0.2, place + ahead * 0.7, 0.16, INK);
            }
            Look::Crate => {
                let (half, side) = (ahead * level::CRATE_SIDE / 2.0, level::CRATE_SIDE);
                camera.line(place - half, place + half, side, Color::from_hex(0x8a5a3b));
                camera.line(
                    place - half * 0.75,
                    place + half * 0.75,
                    0.75 * side,
                    Color::from_hex(0xc08552),
                );
                let corner = (half + half.perp()) * 0.8;
                camera.line(place - corner, place + corner, 0.12, Color::from_hex(0x8a5a3b));
            }
            Look::Lantern => {
                for (size, alpha) in [(2.6, 0.06), (1.7, 0.12), (1.0, 1.0)] {
                    camera.disc(place, size * level::LANTERN_RADIUS, FLAME.with_alpha(alpha));
                }
            }
            Look::Shot => camera.line(place - ahead * 0.28, place, 0.11, FLAME),
        }
    }
}

/// All that is to be seen at `at`. A shot is, from the very moment that it was fired.
pub fn for_each_thing(view: &View, at: PresentationInstant, mut draw: impl FnMut(Look, Pose)) {
    let elapsed = view.resources().time.elapsed_at(at);
    view.for_each_visible::<(&Look, &Interpolated<Pose>, Option<&Fired>)>(
        at,
        |_, (look, pose, fired)| {
            if fired.is_none_or(|fired| fired.0 <= elapsed) {
                draw(*look, pose.sample(at));
            }
        },
    );
}
