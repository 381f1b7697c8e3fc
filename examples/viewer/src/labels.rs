//! The bodies' names. Each is nearer to its own body than to any other, and covers nothing.

use std::f32::consts::TAU;
use std::sync::Arc;

use eframe::egui::{Color32, FontId, Galley, Painter, Pos2, Rect, Stroke, Vec2};

use crate::globe;

/// Bodies within this many pixels share a label. A wider one is tried when a name finds no place.
const SHARING: [f32; 4] = [6.0, 12.0, 24.0, 48.0];
const GAPS: [f32; 4] = [10.0, 22.0, 40.0, 64.0];
/// In sixteenths of a turn, the corners first.
const DIRECTIONS: [u8; 16] = [14, 2, 10, 6, 0, 8, 12, 4, 15, 1, 9, 7, 13, 3, 11, 5];
/// By this many pixels, a label is nearer to its own body.
const MARGIN: f32 = 3.0;

pub struct Spot {
    pub name: &'static str,
    pub centre: Pos2,
    pub radius: f32,
    pub needs_a_name: bool,
}

struct Label {
    text: Arc<Galley>,
    rect: Rect,
    line: [Pos2; 2],
    colour: Color32,
}

/// The earlier of `spots` get the better places, and come first in a shared label.
pub fn draw(painter: &Painter, spots: &[Spot], covered: &[Rect]) {
    let layouts = SHARING.map(|within| lay_out(painter, spots, covered, within));
    let best = layouts.into_iter().min_by_key(|(_, unnamed)| *unnamed).unwrap_or_default();
    for Label { text, rect, line, colour } in best.0 {
        painter.line_segment(line, Stroke::new(1.0, colour.gamma_multiply(0.7)));
        painter.galley(rect.min, text, colour);
    }
}

/// The labels, and how many bodies got none.
fn lay_out(
    painter: &Painter,
    spots: &[Spot],
    covered: &[Rect],
    within: f32,
) -> (Vec<Label>, usize) {
    let is_seen = |spot: &&Spot| !covered.iter().any(|rect| rect.contains(spot.centre));
    let mut groups: Vec<Vec<&Spot>> = Vec::new();
    for spot in spots.iter().filter(|spot| spot.needs_a_name).filter(is_seen) {
        match groups.iter_mut().find(|group| group[0].centre.distance(spot.centre) < within) {
            Some(group) => group.push(spot),
            None => groups.push(vec![spot]),
        }
    }

    let (mut labels, mut unnamed) = (Vec::<Label>::new(), 0);
    for group in groups {
        let others = || spots.iter().filter(|spot| group.iter().all(|own| own.name != spot.name));
        let is_clear = |label: &Label| {
            let gap = |spot: &Spot| label.rect.distance_to_pos(spot.centre) - spot.radius;
            let own = gap(group[0]);
            painter.clip_rect().contains_rect(label.rect)
                && group.iter().all(|spot| gap(spot) > MARGIN)
                && others().all(|other| gap(other) > own + MARGIN)
                && covered.iter().all(|rect| !rect.intersects(label.extent()))
                && labels.iter().all(|other| !other.extent().intersects(label.extent()))
        };
        let names = Vec::from_iter(group.iter().map(|spot| spot.name)).join(", ");
        let found = places(painter, group[0], names).find(is_clear);
        match found {
            Some(label) => labels.push(label),
            None => unnamed += group.len(),
        }
    }
    (labels, unnamed)
}

fn places(painter: &Painter, spot: &Spot, names: String) -> impl Iterator<Item = Label> {
    let colour = globe::surface(spot.name).0;
    let text = painter.layout_no_wrap(names, FontId::proportional(13.0), colour);
    let places = GAPS.into_iter().flat_map(|gap| DIRECTIONS.map(|direction| (gap, direction)));
    places.map(move |(gap, direction)| {
        let outwards = Vec2::angled(TAU * f32::from(direction) / 16.0);
        let line = [3.0, gap].map(|gap| spot.centre + outwards * (spot.radius + gap));
        // The line ends at a corner of the text, or at the middle of a side if it is straight.
        let side = (outwards * 3.0).clamp(Vec2::splat(-1.0), Vec2::splat(1.0));
        let rect = Rect::from_center_size(line[1] + side * text.size() / 2.0, text.size());
        Label { text: text.clone(), rect, line, colour }
    })
}

impl Label {
    /// With its line, so that lines never cross.
    fn extent(&self) -> Rect {
        self.rect.expand(1.0).union(Rect::from_points(&self.line))
    }
}
