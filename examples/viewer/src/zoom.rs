//! Zooming, by wheel, pinch and slider.

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Response, Slider, Ui, vec2};

/// A drag shows which way it is going once it is this many pixels long.
const TELLING_DRAG: f32 = 8.0;

pub struct Zoom {
    /// At 1 the followed body fills the picture.
    pub out: f64,
    /// The zoom at which the whole system is in view from the followed body.
    farthest: f64,
    /// Whether the latest drag began by going up or down, once that is clear.
    is_scrolling: Option<bool>,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { out: 1.0, farthest: 1.0, is_scrolling: None }
    }
}

impl Zoom {
    pub fn follow_gestures(&mut self, sky: &Response, farthest: f64) {
        let is_hovered = sky.hovered();
        self.out /= f64::from(sky.ctx.input(|input| match input.multi_touch() {
            // Two fingers hover over nothing.
            Some(pinch) if sky.rect.contains(pinch.center_pos) => pinch.zoom_delta,
            None if is_hovered => (input.smooth_scroll_delta.y / 150.0).exp() * input.zoom_delta(),
            _ => 1.0,
        }));
        (self.out, self.farthest) = (self.out.clamp(1.0, farthest), farthest);
    }

    /// egui's slider takes every drag that starts on it, so this passes vertical ones to the panel.
    pub fn slider(&mut self, ui: &mut Ui) {
        let pointer = ui.input(|input| input.pointer.clone());
        let drag = pointer.total_drag_delta().filter(|drag| drag.length() > TELLING_DRAG);
        self.is_scrolling = (self.is_scrolling.filter(|_| !pointer.any_pressed()))
            .or(drag.map(|drag| drag.y.abs() > drag.x.abs()));

        let may_move = !self.is_scrolling.unwrap_or(pointer.any_down());
        let slider = Slider::from_get_set(1.0..=self.farthest, |new| {
            self.out = new.filter(|_| may_move).unwrap_or(self.out);
            self.out
        });
        let response =
            ui.add(slider.logarithmic(true).show_value(false).text("zoom out (Up, Down)"));
        if self.is_scrolling == Some(true) {
            ui.scroll_with_delta_animation(
                vec2(0.0, response.drag_delta().y),
                ScrollAnimation::none(),
            );
        }
    }
}
