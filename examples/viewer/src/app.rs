//! One frame: advance the clock, obey the player, place the cameras, and only then draw.

use std::time::Duration;

use eframe::egui::{self, Color32, Ui};
use tickwarp::{ClockBuilder, InstantSource, SimulationClock};

use crate::controls::Order;
use crate::keys::Keys;
use crate::layout::Tab;
use crate::plots::History;
use crate::sky::Sky;
use crate::solar::camera::FollowCamera;
use crate::solar::terrain::TerrainStreamer;
use crate::solar::{self, Solar};
use crate::{controls, layout};

pub const RIGHT: Color32 = Color32::from_rgb(86, 180, 233);
pub const WRONG: Color32 = Color32::from_rgb(255, 150, 60);
pub const SPACE: Color32 = Color32::from_rgb(6, 8, 16);

pub struct Viewer {
    pub clock: SimulationClock<InstantSource>,
    pub world: Solar,
    pub camera: FollowCamera,
    /// The mistake that the library guards against, made on purpose.
    pub on_tick_time: bool,
    pub sky: Sky,
    pub terrain: TerrainStreamer,
    pub history: History,
    /// The panel that is unfolded, on a small screen.
    pub tab: Option<Tab>,
    /// For the next frame, since this one is half drawn when a button is pressed.
    pub orders: Vec<Order>,
    ship_camera: FollowCamera,
    keys: Keys,
}

pub fn camera_colour(on_tick_time: bool) -> Color32 {
    if on_tick_time { WRONG } else { RIGHT }
}

pub fn create(
    context: &eframe::CreationContext,
) -> Result<Box<dyn eframe::App>, Box<dyn std::error::Error + Send + Sync>> {
    context.egui_ctx.set_theme(egui::Theme::Dark);
    context.egui_ctx.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 6.0);
        style.spacing.button_padding = egui::vec2(8.0, 4.0);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
    });

    Ok(Box::new(Viewer::new()))
}

impl Viewer {
    pub fn new() -> Self {
        // The budget keeps the window alive when a burn under warp asks more than the machine can step.
        let builder = ClockBuilder::new(solar::RATE).work_budget(Duration::from_millis(8));
        let clock = builder.build(InstantSource::new()).expect("no limit is zero");
        let world = solar::new_world(clock.time());
        let phobos = world.resources().bodies[2];
        Self {
            camera: FollowCamera::new(phobos),
            ship_camera: FollowCamera::new(world.resources().ship),
            clock,
            world,
            on_tick_time: false,
            sky: Sky::default(),
            terrain: TerrainStreamer::default(),
            history: History::default(),
            tab: None,
            orders: Vec::new(),
            keys: Keys::default(),
        }
    }

    pub fn run_frame(&mut self, ui: &mut Ui, real_delta: Duration) {
        self.clock.advance_by(real_delta, &mut self.world);
        for order in std::mem::take(&mut self.orders) {
            controls::obey(self, order);
        }

        let (view, at) = (self.world.view(), self.clock.render_time());
        for camera in [&mut self.camera, &mut self.ship_camera] {
            camera.smuggled_tick_time = self.on_tick_time.then(|| self.clock.time());
            self.clock.present(view, camera);
        }
        self.clock.present(&(view, &self.ship_camera), &mut self.terrain);
        if !self.clock.is_paused() {
            let off_centre = self.camera.place(view, self.camera.target, at).length();
            self.history.record(real_delta, off_centre, self.on_tick_time, self.clock.status());
        }

        layout::show_panels(ui, self);
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.sky.show(ui, self.world.view(), &self.camera, at));
    }
}

impl eframe::App for Viewer {
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        self.keys.take_from(input, &mut self.orders);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        // The first frames load fonts and shaders, which is no time that the world should pay for.
        if ui.ctx().cumulative_frame_nr() < 2 {
            self.clock.discard_wall_time();
        }
        let real_delta = self.clock.measure_frame();
        self.run_frame(ui, real_delta);
        ui.ctx().request_repaint();
    }

    /// Lets the page read the clock's status.
    #[cfg(target_family = "wasm")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}
