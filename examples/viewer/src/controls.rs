//! The buttons, their keys, and the clock's status.

use eframe::egui::{Button, Color32, Grid, Key, Modifiers, ProgressBar, RichText, Slider, Ui};
use tickwarp::{ClockStatus, Ticks, TimeScale};

use crate::app::{RIGHT, Viewer, WRONG};
use crate::solar::{Body, Engine, component};

const SCALES: [f64; 8] = [0.05, 1.0, 5.0, 25.0, 100.0, 1e3, 1e4, 1e5];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    ui.label(RichText::new("tickwarp").size(24.0).color(Color32::WHITE));
    section(ui, "Follow");
    camera(ui, viewer);
    section(ui, "Time");
    time(ui, viewer);
    section(ui, "Clock");
    status(ui, viewer.clock.status());
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase()).size(12.0).color(Color32::from_rgb(130, 145, 175)),
    );
}

fn pressed(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}

/// A button that has a key too. The key goes first, or a focused button would take it as well.
fn action(ui: &mut Ui, label: &str, key: Key, lit: bool) -> bool {
    pressed(ui, key) | ui.add(Button::new(label).selected(lit)).clicked()
}

fn camera(ui: &mut Ui, viewer: &mut Viewer) {
    let view = viewer.world.view();
    ui.horizontal_wrapped(|ui| {
        for &body in &view.resources().bodies {
            ui.selectable_value(
                &mut viewer.camera.target,
                body,
                component::<Body>(view, body).name,
            );
        }
    });
    ui.add(
        Slider::new(&mut viewer.sky.zoom_out, 1.0..=1e8)
            .logarithmic(true)
            .show_value(false)
            .text("zoom out"),
    );
    viewer.on_tick_time ^= pressed(ui, Key::T);
    ui.checkbox(
        &mut viewer.on_tick_time,
        RichText::new("Put the camera on tick time (T)").color(WRONG),
    );
}

fn time(ui: &mut Ui, Viewer { clock, world, .. }: &mut Viewer) {
    ui.horizontal(|ui| {
        if action(ui, "Pause (Space)", Key::Space, clock.is_paused()) {
            clock.set_paused(!clock.is_paused());
        }
        if action(ui, "Step one tick (S)", Key::S, false) {
            clock.set_paused(true);
            clock.run_ticks(Ticks::ONE, world);
        }
    });

    let current =
        SCALES.iter().position(|scale| *scale == clock.time_scale().as_f64()).unwrap_or(1);
    let mut chosen = current;
    ui.horizontal(|ui| {
        chosen -= usize::from(action(ui, "Slower (Left)", Key::ArrowLeft, false) && chosen > 0);
        chosen += usize::from(
            action(ui, "Faster (Right)", Key::ArrowRight, false) && chosen + 1 < SCALES.len(),
        );
    });
    ui.horizontal_wrapped(|ui| {
        for (index, scale) in SCALES.iter().enumerate() {
            ui.selectable_value(&mut chosen, index, format!("{scale}×"));
        }
    });
    clock.set_time_scale(TimeScale::of(SCALES[chosen]));

    let mission = world.resources_mut();
    let thrusting = mission.engine == Engine::Thrusting;
    if action(ui, "Burn the ship's engine (B)", Key::B, thrusting) {
        mission.engine = if thrusting { Engine::Off } else { Engine::Thrusting };
    }
    ui.weak("Under thrust the world cannot coast, so warp meets the step ceiling.");
}

fn status(ui: &mut Ui, status: ClockStatus) {
    let keeps_up = status.paused || status.achieved_time_scale == status.time_scale.as_f64();
    let secs = status.time.as_secs_f64() as u64;
    let rows = [
        ("requested", status.time_scale.to_string(), Color32::WHITE),
        (
            "achieved",
            format!("{:.2}×", status.achieved_time_scale),
            if keeps_up { RIGHT } else { WRONG },
        ),
        ("dropped ticks", status.dropped_ticks.to_string(), Color32::WHITE),
        ("tick", status.tick.to_string(), Color32::WHITE),
        (
            "time",
            format!(
                "{} d {:02}:{:02}:{:02}",
                secs / 86_400,
                secs / 3600 % 24,
                secs / 60 % 60,
                secs % 60
            ),
            Color32::WHITE,
        ),
    ];
    Grid::new("status").min_col_width(100.0).show(ui, |ui| {
        for (name, value, colour) in rows {
            ui.label(name);
            ui.label(RichText::new(value).monospace().color(colour));
            ui.end_row();
        }
        ui.label("alpha");
        ui.add(ProgressBar::new(status.alpha as f32).desired_width(140.0).desired_height(8.0));
    });
}
