//! The buttons, what they do, and the clock's status.

use eframe::egui::{Button, Color32, Grid, ProgressBar, RichText, Ui, vec2};
use hecs::Entity;
use tickwarp::{ClockStatus, PresentationInstant, Ticks, TimeScale};

use crate::app::{RIGHT, Viewer, WRONG};
use crate::dial;
use crate::solar::{Body, Engine, component};

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    TogglePause,
    Step,
    Slower,
    Faster,
    Scale(TimeScale),
    ToggleTickTime,
    ToggleEngine,
    Follow(Entity),
    ZoomIn,
    ZoomOut,
}

const SCALES: [f64; 8] = [0.05, 1.0, 5.0, 25.0, 100.0, 1e3, 1e4, 1e5];

pub fn show(ui: &mut Ui, viewer: &mut Viewer) {
    section(ui, "Follow");
    camera(ui, viewer);
    section(ui, "Time");
    time(ui, viewer);
    section(ui, "Clock");
    status(ui, viewer.clock.status(), viewer.clock.render_time());
}

pub fn obey(viewer: &mut Viewer, order: Order) {
    let Viewer { clock, world, sky, .. } = viewer;
    let (scale, mut scales) = (clock.time_scale(), SCALES.into_iter().map(TimeScale::of));
    match order {
        Order::TogglePause => clock.set_paused(!clock.is_paused()),
        Order::Step => {
            clock.set_paused(true);
            // `run_ticks` would also bring the picture up to the latest tick, and so move it by more.
            clock.run_for(clock.rate().duration_of(Ticks::ONE), world);
        }
        Order::Slower => clock.set_time_scale(scales.rfind(|next| *next < scale).unwrap_or(scale)),
        Order::Faster => clock.set_time_scale(scales.find(|next| *next > scale).unwrap_or(scale)),
        Order::Scale(scale) => clock.set_time_scale(scale),
        Order::ToggleTickTime => {
            viewer.on_tick_time ^= true;
            sky.forget_afterimages();
        }
        Order::ToggleEngine => {
            let engine = &mut world.resources_mut().engine;
            *engine = if *engine == Engine::Off { Engine::Thrusting } else { Engine::Off };
        }
        Order::Follow(body) => {
            (viewer.camera.target, sky.zoom.out) = (body, 1.0);
            sky.forget_afterimages();
        }
        Order::ZoomIn => sky.zoom.out /= 2.0,
        Order::ZoomOut => sky.zoom.out *= 2.0,
    }
}

/// Pause, step and speed, with the names of their keys if `has_room`.
pub fn transport(ui: &mut Ui, viewer: &mut Viewer, has_room: bool) {
    let is_paused = viewer.clock.is_paused();
    let buttons = [
        (if is_paused { "Resume" } else { "Pause" }, "Space", Order::TogglePause),
        ("Step", "S", Order::Step),
        ("Slower", "Left", Order::Slower),
        ("Faster", "Right", Order::Faster),
    ];
    for (label, key, order) in buttons {
        let label = if has_room { format!("{label} ({key})") } else { label.into() };
        let size = vec2(if has_room { 124.0 } else { 66.0 }, 0.0);
        let button = Button::new(label).min_size(size);
        if ui.add(button.selected(order == Order::TogglePause && is_paused)).clicked() {
            viewer.orders.push(order);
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
            let name = component::<Body>(view, body).name;
            if ui.selectable_label(viewer.camera.target == body, name).clicked() {
                viewer.orders.push(Order::Follow(body));
            }
        }
    });
    viewer.sky.zoom.slider(ui);
    let label = RichText::new("Put the camera on tick time (T)").color(WRONG);
    if ui.checkbox(&mut { viewer.on_tick_time }, label).clicked() {
        viewer.orders.push(Order::ToggleTickTime);
    }
}

fn time(ui: &mut Ui, viewer: &mut Viewer) {
    ui.horizontal_wrapped(|ui| {
        for scale in SCALES.map(TimeScale::of) {
            if ui.selectable_label(viewer.clock.time_scale() == scale, scale.to_string()).clicked()
            {
                viewer.orders.push(Order::Scale(scale));
            }
        }
    });
    let is_thrusting = viewer.world.resources().engine == Engine::Thrusting;
    if ui.add(Button::new("Burn the ship's engine (B)").selected(is_thrusting)).clicked() {
        viewer.orders.push(Order::ToggleEngine);
    }
    ui.weak("Under thrust the world cannot coast, so warp meets the step ceiling.");
}

/// The tick and the time are the picture's. Those of `status` are up to a tick ahead of it.
fn status(ui: &mut Ui, status: ClockStatus, at: PresentationInstant) {
    let keeps_up = status.paused || status.average_time_scale == status.time_scale.as_f64();
    let secs = at.as_secs_f64() as u64;
    let rows = [
        ("requested", status.time_scale.to_string(), Color32::WHITE),
        (
            "achieved",
            format!("{:.2}×", status.average_time_scale),
            if keeps_up { RIGHT } else { WRONG },
        ),
        ("dropped ticks", status.dropped_ticks.to_string(), Color32::WHITE),
        ("tick", dial::tick_shown(at), Color32::WHITE),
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
