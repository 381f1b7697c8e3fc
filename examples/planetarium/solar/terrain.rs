//! Streams the tiles of Mars that lie under a camera.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use tickwarp::{Presentation, PresentationInstant};

use super::camera::FollowCamera;
use super::{Body, SolarView, Spin, component};

/// A tile is a twentieth of a degree wide, which is about 3 km.
const TILES_AROUND: i32 = 7200;
const TILE_RADIANS: f64 = TAU / TILES_AROUND as f64;
/// The tiles kept on each side of the one below.
const REACH: i32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    pub east: i32,
    pub north: i32,
}

impl Tile {
    fn under(point: DVec3) -> Self {
        let index = |radians: f64| (radians / TILE_RADIANS).floor() as i32;
        Self {
            east: index(point.y.atan2(point.x)),
            north: index((point.z / point.length()).asin()),
        }
    }

    /// The tile so many tiles to the east and north.
    pub fn moved(self, east: i32, north: i32) -> Self {
        Self { east: (self.east + east).rem_euclid(TILES_AROUND), north: self.north + north }
    }

    /// The direction of its south-west corner, in the planet's own turning frame.
    pub fn corner(self) -> DVec3 {
        let (longitude, latitude) =
            (f64::from(self.east) * TILE_RADIANS, f64::from(self.north) * TILE_RADIANS);
        DQuat::from_rotation_z(longitude) * DQuat::from_rotation_y(-latitude) * DVec3::X
    }
}

#[derive(Default)]
pub struct TerrainStreamer {
    pub tiles: BTreeSet<Tile>,
    pub loaded: usize,
    pub evicted: usize,
    /// The planet's centre, from the camera.
    pub centre: DVec3,
    rotation: DQuat,
    radius: f64,
}

impl TerrainStreamer {
    /// Where a tile's corner is drawn, in metres from the camera.
    pub fn place(&self, tile: Tile) -> DVec3 {
        self.centre + self.rotation * tile.corner() * self.radius
    }
}

/// It needs the camera's place, so its world is both.
impl Presentation<(&SolarView, &FollowCamera)> for TerrainStreamer {
    fn present(&mut self, &(view, camera): &(&SolarView, &FollowCamera), at: PresentationInstant) {
        let mars = view.resources().mars;
        self.centre = camera.place(view, mars, at);
        self.rotation = DQuat::from_rotation_z(component::<Spin>(view, mars).angle.sample(at));
        self.radius = component::<Body>(view, mars).radius;

        let below = Tile::under(self.rotation.inverse() * -self.centre);
        let row = |north| (-REACH..=REACH).map(move |east| below.moved(east, north));
        let wanted: BTreeSet<_> = (-REACH..=REACH).flat_map(row).collect();
        self.loaded += wanted.difference(&self.tiles).count();
        self.evicted += self.tiles.difference(&wanted).count();
        self.tiles = wanted;
    }
}
