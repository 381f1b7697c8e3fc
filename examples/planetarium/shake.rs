//! Measures how far things move in a frame that should hold them still.

use std::time::Duration;

use glam::{DQuat, DVec3};
use hecs::Entity;
use tickwarp::{GameClock, PresentationInstant};

use crate::frames::{Clock, Frames};
use crate::solar::camera::FollowCamera;
use crate::solar::orbit::Rails;
use crate::solar::terrain::TerrainStreamer;
use crate::solar::{self, Body, SolarView, Spin, component};

/// Where one thing was drawn in each frame, in metres from where it belongs.
#[derive(Default)]
pub struct Errors(pub Vec<DVec3>);

impl Errors {
    /// From one extreme to the other, in metres.
    pub fn shake(&self) -> f64 {
        let extreme = |pick: fn(DVec3, DVec3) -> DVec3| {
            self.0.iter().copied().reduce(pick).unwrap_or_default()
        };
        extreme(DVec3::max).distance(extreme(DVec3::min))
    }
}

/// What one way of placing the camera did to each body and to the terrain.
pub struct Take {
    on_tick_time: bool,
    pub bodies: Vec<(Body, Errors)>,
    pub terrain: Errors,
    pub streamer: TerrainStreamer,
}

pub struct Shakes {
    pub by_tick: Take,
    pub by_instant: Take,
    /// The wall time at each frame.
    pub frame_times: Vec<Duration>,
}

/// Runs the world at 1×, and films it both ways at once.
pub fn measure(frames: &Frames) -> Shakes {
    let mut world = solar::new_world(GameClock::new(solar::RATE).now());
    let [mut by_tick, mut by_instant] =
        [true, false].map(|on_tick_time| Take::new(world.view(), on_tick_time));
    let (mut frame_times, mut wall) = (Vec::new(), Duration::ZERO);
    frames.play(frames.whole_or(Duration::from_secs(2)), |clock| {
        wall += clock.advance(&mut world).real_delta;
        frame_times.push(wall);
        by_tick.film(clock, world.view());
        by_instant.film(clock, world.view());
    });
    Shakes { by_tick, by_instant, frame_times }
}

impl Take {
    fn new(view: &SolarView, on_tick_time: bool) -> Self {
        let bodies = view.resources().bodies.iter();
        Self {
            on_tick_time,
            bodies: bodies
                .map(|body| (*component::<Body>(view, *body), Errors::default()))
                .collect(),
            terrain: Errors::default(),
            streamer: TerrainStreamer::default(),
        }
    }

    fn film(&mut self, clock: &Clock, view: &SolarView) {
        let at = clock.render_time();
        let camera_on = |target: Entity| {
            let mut camera = FollowCamera::new(target);
            camera.smuggled_tick_time = self.on_tick_time.then(|| clock.time());
            clock.present(view, &mut camera);
            camera
        };

        // A followed body belongs in the centre.
        for (body, (_, errors)) in view.resources().bodies.iter().zip(&mut self.bodies) {
            errors.0.push(camera_on(*body).place(view, *body, at));
        }

        clock.present(&(view, &camera_on(view.resources().ship)), &mut self.streamer);
        let tile = *self.streamer.tiles.first().expect("there are tiles under the ship");
        self.terrain.0.push(self.streamer.place(tile) - ground_from_ship(view, tile.corner(), at));
    }
}

/// Where a point on Mars belongs, from the orbit and the spin alone.
fn ground_from_ship(view: &SolarView, direction: DVec3, at: PresentationInstant) -> DVec3 {
    let (mars, ship) = (view.resources().mars, view.resources().ship);
    let spin = component::<Spin>(view, mars);
    let rotation = DQuat::from_rotation_z(spin.radians_per_sec * at.secs_since(spin.epoch));
    let ship_from_mars = component::<Rails>(view, ship).0[1].at_instant(at);
    rotation * direction * component::<Body>(view, mars).radius - ship_from_mars
}
