//! Drawing one body. Its craters are made up.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Mesh, Painter, Pos2, Vec2, vec2};
use fastrand::Rng;
use glam::Vec3;

use crate::app::SPACE;

/// A body's colour, and how many craters it has.
pub fn surface(name: &str) -> (Color32, usize) {
    match name {
        "Sun" => (Color32::from_rgb(255, 214, 110), 0),
        "Mars" => (Color32::from_rgb(214, 120, 74), 14),
        "Earth" => (Color32::from_rgb(84, 146, 226), 0),
        "Jupiter" => (Color32::from_rgb(222, 186, 146), 0),
        "Io" => (Color32::from_rgb(232, 214, 110), 30),
        "Moon" => (Color32::from_gray(210), 60),
        _ => (Color32::from_rgb(200, 182, 164), 60),
    }
}

/// A lit sphere, or a dot if it is small. `to_sun` is zero for the Sun itself.
pub fn draw(painter: &Painter, name: &str, centre: Pos2, radius: f32, to_sun: Vec2) {
    let (surface, crater_count) = surface(name);
    if radius < 20.0 {
        painter.circle_filled(centre, radius.max(2.5), surface);
        return;
    }

    let mut rng = Rng::with_seed(name.bytes().map(u64::from).sum());
    let crater =
        |_| (sphere_point(rng.f32().acos(), rng.f32() * TAU), 0.04 + 0.2 * rng.f32().powi(4));
    let craters: Vec<_> = (0..crater_count).map(crater).collect();
    let light = Vec3::new(to_sun.x, to_sun.y, 0.8).normalize();
    let shade = |point: Vec3| {
        // Inside a crater the ground tilts towards its middle.
        let bowl = |(middle, size): &(Vec3, f32)| {
            let out = point.distance(*middle) / size;
            (*middle - point) / size * 0.6 * ((1.1 - out) * 4.0).clamp(0.0, 1.0)
        };
        let normal = (point + craters.iter().map(bowl).sum::<Vec3>()).normalize();
        SPACE.lerp_to_gamma(surface, 0.1 + 0.9 * normal.dot(light).max(0.0))
    };

    let (rings, spokes) = (56, 160);
    let mut mesh = Mesh::default();
    for index in 0..(rings + 1) * spokes {
        let (ring, spoke) = (index / spokes, index % spokes);
        let point = sphere_point(
            ring as f32 / rings as f32 * TAU / 4.0,
            spoke as f32 / spokes as f32 * TAU,
        );
        mesh.colored_vertex(centre + vec2(point.x, point.y) * radius, shade(point));
        if ring < rings {
            let beside = ring * spokes + (spoke + 1) % spokes;
            mesh.add_triangle(index, beside, index + spokes);
            mesh.add_triangle(beside, beside + spokes, index + spokes);
        }
    }
    painter.add(mesh);
}

fn sphere_point(from_pole: f32, around: f32) -> Vec3 {
    (glam::Vec2::from_angle(around) * from_pole.sin()).extend(from_pole.cos())
}
