//! The followed body and its neighbours, seen from above the ecliptic.

use std::collections::VecDeque;

use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use fastrand::Rng;
use glam::DVec3;
use tickwarp::PresentationInstant;

use crate::app::{SPACE, camera_colour};
use crate::labels::{self, Spot};
use crate::solar::camera::FollowCamera;
use crate::solar::orbit::{Orbit, Rails};
use crate::solar::{Body, SolarView, component};
use crate::zoom::Zoom;
use crate::{dial::Dial, globe};

/// The frames for which an outline lingers, so that a still picture shows shake too.
const AFTERIMAGES: usize = 10;
/// A little more than the radius of Jupiter's orbit, in metres.
const SYSTEM_RADIUS: f64 = 8.2e11;

#[derive(Default)]
pub struct Sky {
    pub zoom: Zoom,
    dial: Dial,
    /// Where the followed body was drawn at the latest instants. A pause holds them.
    trail: VecDeque<(PresentationInstant, DVec3)>,
}

impl Sky {
    pub fn forget_afterimages(&mut self) {
        self.trail.clear();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: &SolarView,
        camera: &FollowCamera,
        at: PresentationInstant,
    ) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let (rect, colour) = (response.rect, camera_colour(camera.smuggled_tick_time.is_some()));
        let target = *component::<Body>(view, camera.target);
        let from_the_sun = camera.position.length();
        self.zoom.follow_gestures(&response, (SYSTEM_RADIUS + from_the_sun) / target.radius);
        let target_pixels =
            0.38 * rect.width().min(rect.height() - 60.0).max(1.0) / self.zoom.out as f32;
        let pixels_per_metre = f64::from(target_pixels) / target.radius;
        let project = |metres: DVec3| rect.center() + flatten(metres * pixels_per_metre);

        stars(&painter, rect);
        let mut spots = Vec::new();
        view.for_each_sorted::<(&Body, &Rails)>(|entity, (body, rails)| {
            let place = camera.place(view, entity, at);
            let orbit_pixels =
                rails.0.last().map(|orbit| orbit.semi_major_axis() * pixels_per_metre);
            if let Some(orbit) =
                rails.0.last().filter(|_| (8.0..5_000.0).contains(&orbit_pixels.unwrap_or(0.0)))
            {
                let centre = place - orbit.at_instant(at);
                let path = ellipse(orbit).map(|point| project(centre + point)).collect();
                painter
                    .add(Shape::closed_line(path, Stroke::new(1.0, Color32::from_rgb(44, 56, 84))));
            }
            let (centre, radius) = (project(place), (body.radius * pixels_per_metre) as f32);
            let is_listed = view.resources().bodies.contains(&entity);
            let stands_apart = orbit_pixels.is_none_or(|pixels| pixels > 20.0);
            if (is_listed || stands_apart) && rect.expand(radius).contains(centre) {
                let to_sun = flatten(-rails.at_instant(at).normalize_or_zero());
                spots.push((
                    entity != camera.target,
                    to_sun,
                    // The title names a followed body that is large.
                    Spot {
                        name: body.name,
                        centre,
                        radius,
                        needs_a_name: entity != camera.target || radius < 20.0,
                    },
                ));
            }
        });
        // The followed body comes first, and so is drawn last, over any that shares its dot.
        spots.sort_by_key(|(is_another, ..)| *is_another);
        for (_, to_sun, spot) in spots.iter().rev() {
            globe::draw(&painter, spot.name, spot.centre, spot.radius, *to_sun);
        }

        if self.trail.front().is_none_or(|(latest, _)| *latest != at) {
            self.trail.push_front((at, camera.place(view, camera.target, at)));
            self.trail.truncate(AFTERIMAGES);
        }
        for (_, place) in &self.trail {
            painter.circle_stroke(
                project(*place),
                target_pixels,
                Stroke::new(1.0, colour.gamma_multiply(0.45)),
            );
        }
        // Round a dot, these marks would cross the names.
        for arm in
            [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].into_iter().filter(|_| target_pixels >= 20.0)
        {
            let mark = |distance: f32| rect.center() + arm * (target_pixels + distance);
            painter.line_segment([mark(10.0), mark(26.0)], Stroke::new(1.5, Color32::WHITE));
        }

        let time = if camera.smuggled_tick_time.is_some() {
            "tick time"
        } else {
            "the presentation instant"
        };
        let shake = self.trail.iter().map(|(_, place)| place.length()).fold(0.0, f64::max);
        let caption = format!(
            "Camera at {time}: up to {shake:.3} m ({:.1} px) off centre",
            shake * pixels_per_metre
        );
        let write = |corner: Align2, text: String, size, colour| {
            let text =
                painter.layout(text, FontId::proportional(size), colour, rect.width() - 36.0);
            let place = corner.align_size_within_rect(text.size(), rect.shrink2(vec2(18.0, 14.0)));
            painter.rect_filled(place.expand(6.0), 4.0, SPACE);
            painter.galley(place.min, text, colour);
            place.expand(6.0)
        };
        let title = write(Align2::LEFT_TOP, target.name.into(), 24.0, Color32::WHITE);
        let caption = write(Align2::LEFT_BOTTOM, caption, 14.0, colour);
        let spots = Vec::from_iter(spots.into_iter().map(|(.., spot)| spot));
        let is_free = |place: Rect| {
            let hides = |spot: &Spot| spot.needs_a_name && place.expand(4.0).contains(spot.centre);
            !place.intersects(title) && !spots.iter().any(hides)
        };
        let room = rect.shrink(14.0).with_max_y(caption.top() - 4.0);
        let dial = self.dial.draw(&painter, room, is_free, at, colour);
        labels::draw(&painter, &spots, &[title, caption, dial]);
    }
}

fn flatten(point: DVec3) -> Vec2 {
    vec2(point.x as f32, -point.y as f32)
}

fn ellipse(orbit: &Orbit) -> impl Iterator<Item = DVec3> {
    let period = std::f64::consts::TAU * (orbit.semi_major_axis().powi(3) / orbit.gm).sqrt();
    (0..256).map(move |index| orbit.after(period * f64::from(index) / 256.0).0)
}

fn stars(painter: &Painter, rect: Rect) {
    painter.rect_filled(rect, 0.0, SPACE);
    let mut rng = Rng::with_seed(1);
    for _ in 0..260 {
        let place = rect.lerp_inside(vec2(rng.f32(), rng.f32()));
        painter.circle_filled(place, 0.5 + rng.f32().powi(4), Color32::from_gray(rng.u8(70..220)));
    }
}
