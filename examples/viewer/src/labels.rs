//! The bodies' names. Bodies that share a dot share a label, and no label covers another.

use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, Vec2};

use crate::globe;

/// Bodies nearer to each other than this many pixels look like one.
const ONE_DOT: f32 = 6.0;

pub struct Spot {
    pub name: &'static str,
    pub centre: Pos2,
    pub radius: f32,
}

/// The earlier of `spots` get the better places, and come first in a shared label.
pub fn draw(painter: &Painter, spots: &[Spot]) {
    let mut groups: Vec<(&Spot, String)> = Vec::new();
    for spot in spots {
        let shares_a_dot = |first: &Spot| first.centre.distance(spot.centre) < ONE_DOT;
        match groups.iter_mut().find(|group| shares_a_dot(group.0)) {
            Some((_, names)) => *names += &format!(", {}", spot.name),
            None => groups.push((spot, spot.name.into())),
        }
    }

    let mut taken: Vec<_> =
        spots.iter().map(|spot| Rect::from_center_size(spot.centre, Vec2::splat(8.0))).collect();
    for (spot, names) in groups {
        let colour = globe::surface(spot.name).0;
        let text = painter.layout_no_wrap(names, FontId::proportional(13.0), colour);
        let corners =
            [Align2::LEFT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
        let place = |(gap, corner): (f32, Align2)| {
            let outwards = -corner.to_sign().normalized();
            let anchor = spot.centre + outwards * (spot.radius + gap);
            (
                spot.centre + outwards * (spot.radius + 3.0),
                anchor,
                corner.anchor_size(anchor, text.size()),
            )
        };
        let places =
            [14.0, 36.0, 60.0].into_iter().flat_map(|gap| corners.map(|corner| (gap, corner)));
        let is_free = |rect: Rect| {
            painter.clip_rect().contains_rect(rect)
                && taken.iter().all(|other| !other.intersects(rect))
        };
        if let Some((edge, anchor, rect)) = places.map(place).find(|place| is_free(place.2)) {
            painter.line_segment([edge, anchor], Stroke::new(1.0, colour.gamma_multiply(0.7)));
            painter.galley(rect.min, text, colour);
            taken.push(rect.expand(2.0));
        }
    }
}
