//! One frame: advance the clock, place the cameras, draw.

use std::time::Duration;

use eframe::egui::{self, Color32, Frame, Panel, Ui};
use tickwarp::{ClockBuilder, InstantSource, SimulationClock};

use crate::plots::History;
use crate::sky::Sky;
use crate::solar::camera::FollowCamera;
use crate::solar::terrain::TerrainStreamer;
use crate::solar::{self, Solar};
use crate::{controls, ground};

pub const RIGHT: Color32 = Color32::from_rgb(86, 180, 233);
pub const WRONG: Color32 = Color32::from_rgb(255, 150, 60);
pub const SPACE: Color32 = Color32::from_rgb(6, 8, 16);
const PANEL: Color32 = Color32::from_rgb(18, 22, 33);

pub struct Viewer {
    pub clock: SimulationClock<InstantSource>,
    pub world: Solar,
    pub camera: FollowCamera,
    /// The mistake that the library guards against, made on purpose.
    pub on_tick_time: bool,
    pub sky: Sky,
    ship_camera: FollowCamera,
    terrain: TerrainStreamer,
    history: History,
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

    // The budget keeps the window alive when a burn under warp asks more than the machine can step.
    let builder = ClockBuilder::new(solar::RATE).work_budget(Duration::from_millis(8));
    let clock = builder.build(InstantSource::new())?;
    let world = solar::new_world(clock.time());
    let phobos = world.resources().bodies[2];
    Ok(Box::new(Viewer {
        camera: FollowCamera::new(phobos),
        ship_camera: FollowCamera::new(world.resources().ship),
        clock,
        world,
        on_tick_time: false,
        sky: Sky::default(),
        terrain: TerrainStreamer::default(),
        history: History::default(),
    }))
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let frame = Frame::new().fill(PANEL).inner_margin(14);
        Panel::left("controls").frame(frame).resizable(false).exact_size(290.0).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| controls::show(ui, self));
        });

        // The first frames load fonts and shaders, which is no time that the world should pay for.
        if ui.ctx().cumulative_frame_nr() < 2 {
            self.clock.discard_wall_time();
        }
        let report = self.clock.advance(&mut self.world);

        let (view, at) = (self.world.view(), self.clock.render_time());
        for camera in [&mut self.camera, &mut self.ship_camera] {
            camera.smuggled_tick_time = self.on_tick_time.then(|| self.clock.time());
            self.clock.present(view, camera);
        }
        self.clock.present(&(view, &self.ship_camera), &mut self.terrain);
        let off_centre = self.camera.place(view, self.camera.target, at).length();
        self.history.record(report.real_delta, off_centre, self.clock.status());

        let colour = if self.on_tick_time { WRONG } else { RIGHT };
        Panel::bottom("plots")
            .frame(frame)
            .resizable(false)
            .exact_size(220.0)
            .show(ui, |ui| self.history.show(ui, colour));
        Panel::right("ground").frame(frame).resizable(false).exact_size(280.0).show(ui, |ui| {
            ground::show(ui, &self.terrain, view.resources().engine);
        });
        egui::CentralPanel::no_frame()
            .show(ui, |ui| self.sky.show(ui, view, &self.camera, at, colour));
        ui.ctx().request_repaint();
    }

    /// Lets the page read the clock's status.
    #[cfg(target_family = "wasm")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}
