//! The camera follows its body, so a single step may move nothing else that can be seen.

use std::f32::consts::TAU;

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use tickwarp::{PresentationInstant, Ticks};

use crate::app::SPACE;
use crate::solar::RATE;

/// One for each tick.
const MARKS: u8 = 16;

pub fn tick_shown(at: PresentationInstant) -> String {
    format!("{:.2}", at.as_secs_f64() / RATE.tick_secs_f64())
}

/// Returns what it covers.
pub fn draw(painter: &Painter, centre: Pos2, at: PresentationInstant, colour: Color32) -> Rect {
    let text = format!("tick {}", tick_shown(at));
    let text = painter.layout_no_wrap(text, FontId::monospace(12.0), Color32::LIGHT_GRAY);
    let below = Align2::RIGHT_TOP.anchor_size(centre + vec2(38.0, 42.0), text.size());
    painter.rect_filled(below.expand(3.0), 4.0, SPACE);
    painter.galley(below.min, text, colour);

    painter.circle_filled(centre, 38.0, SPACE);
    let towards = |turns: f32| Vec2::angled(TAU * (turns - 0.25));
    for mark in (0..MARKS).map(|mark| towards(f32::from(mark) / f32::from(MARKS))) {
        painter.line_segment(
            [centre + mark * 28.0, centre + mark * 34.0],
            Stroke::new(1.5, Color32::GRAY),
        );
    }
    let hand = towards(at.phase(RATE.duration_of(Ticks::new(MARKS.into()))) as f32);
    painter.line_segment([centre, centre + hand * 34.0], Stroke::new(2.5, colour));
    Rect::from_center_size(centre, Vec2::splat(76.0)).union(below.expand(3.0))
}
