//! The buttons, their keys, and the clock's status.

use eframe::egui::{Button, Color32, Grid, Key, ProgressBar, RichText, Slider, Ui, vec2};
use tickwarp::{ClockStatus, Ticks, TimeScale};

use crate::app::{RIGHT, Viewer, WRONG};
use crate::solar::{Body, Engine, component};

const SCALES: [f64; 8] = [0.05, 1.0, 5.0, 25.0, 100.0, 1e3, 1e4, 1e5];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Follow");
    camera(ui, viewer);
    section(ui, "Time");
    time(ui, viewer);
    section(ui, "Clock");
    status(ui, viewer.clock.status());
}

/// Does what `key` stands for. Each button is one of these keys too.
pub fn act(viewer: &mut Viewer, key: Key) {
    let Viewer { clock, world, .. } = viewer;
    let scale = clock.time_scale().as_f64();
    let next_scale = match key {
        Key::ArrowLeft => SCALES.into_iter().rfind(|slower| *slower < scale),
        Key::ArrowRight => SCALES.into_iter().find(|faster| *faster > scale),
        _ => None,
    };
    clock.set_time_scale(TimeScale::of(next_scale.unwrap_or(scale)));
    match key {
        Key::Space => clock.set_paused(!clock.is_paused()),
        Key::S => {
            clock.set_paused(true);
            clock.run_ticks(Ticks::ONE, world);
        }
        Key::T => viewer.on_tick_time ^= true,
        Key::B => {
            let engine = &mut world.resources_mut().engine;
            *engine = if *engine == Engine::Off { Engine::Thrusting } else { Engine::Off };
        }
        _ => {}
    }
}

/// Pause, step and speed, with the names of their keys if `has_room`.
pub fn transport(ui: &mut Ui, viewer: &mut Viewer, has_room: bool) {
    let is_paused = viewer.clock.is_paused();
    let buttons = [
        (if is_paused { "Resume" } else { "Pause" }, Key::Space),
        ("Step", Key::S),
        ("Slower", Key::ArrowLeft),
        ("Faster", Key::ArrowRight),
    ];
    for (label, key) in buttons {
        let label = if has_room { format!("{label} ({})", key.name()) } else { label.into() };
        let size = vec2(if has_room { 124.0 } else { 66.0 }, 0.0);
        if ui
            .add(Button::new(label).min_size(size).selected(key == Key::Space && is_paused))
            .clicked()
        {
            act(viewer, key);
        }
    }
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(
        RichText::new(title.to_uppercase()).size(12.0).color(Color32::from_rgb(130, 145, 175)),
    );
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
    let farthest = viewer.sky.farthest;
    ui.add(
        Slider::new(&mut viewer.sky.zoom_out, 1.0..=farthest)
            .logarithmic(true)
            .show_value(false)
            .text("zoom out, or scroll"),
    );
    ui.checkbox(
        &mut viewer.on_tick_time,
        RichText::new("Put the camera on tick time (T)").color(WRONG),
    );
}

fn time(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal_wrapped(|ui| {
        for scale in SCALES.map(TimeScale::of) {
            if ui.selectable_label(viewer.clock.time_scale() == scale, scale.to_string()).clicked()
            {
                viewer.clock.set_time_scale(scale);
            }
        }
    });
    let is_thrusting = viewer.world.resources().engine == Engine::Thrusting;
    if ui.add(Button::new("Burn the ship's engine (B)").selected(is_thrusting)).clicked() {
        act(viewer, Key::B);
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
