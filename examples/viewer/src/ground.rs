//! The streamed tiles, seen from straight above the ship.

use eframe::egui::{Color32, Sense, Shape, Stroke, Ui, Vec2, vec2};
use glam::DVec3;

use crate::app::{SPACE, WRONG};
use crate::controls::section;
use crate::solar::Engine;
use crate::solar::terrain::{TerrainStreamer, Tile};

const METRES_ACROSS: f64 = 25_000.0;

pub fn show(ui: &mut Ui, terrain: &TerrainStreamer, engine: Engine) {
    section(ui, "Mars, under the ship");
    let (response, painter) =
        ui.allocate_painter(Vec2::splat(ui.available_width().min(252.0)), Sense::hover());
    let rect = response.rect;
    painter.rect_filled(rect, 6.0, SPACE);

    let up = -terrain.centre.normalize();
    let east = DVec3::Z.cross(up).normalize_or(DVec3::X);
    let pixels_per_metre = f64::from(rect.width()) / METRES_ACROSS;
    let project = |tile: Tile| {
        let point = terrain.place(tile) * pixels_per_metre;
        rect.center() + vec2(point.dot(east) as f32, -point.dot(up.cross(east)) as f32)
    };
    for &tile in &terrain.tiles {
        let corners =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(east, north)| project(tile.moved(east, north)));
        painter.add(Shape::convex_polygon(corners.to_vec(), colour(tile), Stroke::new(1.0, SPACE)));
    }

    let at = |x: f32, y: f32| rect.center() + vec2(x, y);
    if engine == Engine::Thrusting {
        painter.add(Shape::convex_polygon(
            vec![at(-4.0, 7.0), at(4.0, 7.0), at(0.0, 22.0)],
            WRONG,
            Stroke::NONE,
        ));
    }
    let hull = vec![at(0.0, -10.0), at(7.0, 7.0), at(-7.0, 7.0)];
    painter.add(Shape::convex_polygon(hull, Color32::WHITE, Stroke::new(1.0, SPACE)));

    ui.label(format!("{} tiles held, each 3 km wide", terrain.tiles.len()));
    ui.label(format!("{} loaded, {} evicted", terrain.loaded, terrain.evicted));
    ui.add_space(8.0);
    ui.weak(
        "Bodies and tiles are drawn between two ticks. A camera that reads the tick's time is up to \
         a tick ahead of them: some 400 m, at the speed of Mars around the Sun.",
    );
}

/// Made-up relief, fixed to the tile.
fn colour(tile: Tile) -> Color32 {
    let (east, north) = (tile.east as f32, tile.north as f32);
    let hills = (0.7 * east + 0.3 * north).sin()
        + (0.9 * north - 0.4 * east).sin()
        + (2.3 * east + 1.7 * north).sin() / 2.0;
    Color32::from_rgb(112, 52, 34).lerp_to_gamma(Color32::from_rgb(216, 138, 88), 0.5 + hills / 5.0)
}
