//! The camera follows its body, so a single step may move nothing else that can be seen.

use std::f32::consts::TAU;

use eframe::egui::{Align, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use tickwarp::{PresentationInstant, Ticks};

use crate::app::SPACE;
use crate::solar::RATE;

/// One for each tick.
const MARKS: u8 = 16;

pub fn tick_shown(at: PresentationInstant) -> String {
    format!("{:.2}", at.as_secs_f64() / RATE.tick_secs_f64())
}

/// It takes a corner of `room` in which it hides no body, and stays there while it can.
#[derive(Default)]
pub struct Dial {
    corner: usize,
}

const CORNERS: [Align2; 4] =
    [Align2::RIGHT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM, Align2::LEFT_TOP];
const RADIUS: f32 = 38.0;

impl Dial {
    /// Returns what it covers.
    pub fn draw(
        &mut self,
        painter: &Painter,
        room: Rect,
        is_free: impl Fn(Rect) -> bool,
        at: PresentationInstant,
        colour: Color32,
    ) -> Rect {
        let text = format!("tick {}", tick_shown(at));
        let text = painter.layout_no_wrap(text, FontId::monospace(12.0), Color32::LIGHT_GRAY);
        let size = vec2(text.size().x.max(2.0 * RADIUS), 2.0 * RADIUS + 4.0 + text.size().y);
        let place = |corner: usize| CORNERS[corner].align_size_within_rect(size, room);
        let mut corners = [self.corner].into_iter().chain(0..CORNERS.len());
        self.corner = corners.find(|corner| is_free(place(*corner).expand(3.0))).unwrap_or(0);

        let (place, side) = (place(self.corner), CORNERS[self.corner].x());
        let below = Align2([side, Align::Max]).align_size_within_rect(text.size(), place);
        painter.rect_filled(below.expand(3.0), 4.0, SPACE);
        painter.galley(below.min, text, colour);
        let face =
            Align2([side, Align::Min]).align_size_within_rect(Vec2::splat(2.0 * RADIUS), place);
        draw_the_face(painter, face.center(), at, colour);
        place.expand(3.0)
    }
}

fn draw_the_face(painter: &Painter, centre: Pos2, at: PresentationInstant, colour: Color32) {
    painter.circle_filled(centre, RADIUS, SPACE);
    let towards = |turns: f32| Vec2::angled(TAU * (turns - 0.25));
    for mark in (0..MARKS).map(|mark| towards(f32::from(mark) / f32::from(MARKS))) {
        painter.line_segment(
            [centre + mark * 28.0, centre + mark * 34.0],
            Stroke::new(1.5, Color32::GRAY),
        );
    }
    let hand = towards(at.phase(RATE.duration_of(Ticks::new(MARKS.into()))) as f32);
    painter.line_segment([centre, centre + hand * 34.0], Stroke::new(2.5, colour));
}
