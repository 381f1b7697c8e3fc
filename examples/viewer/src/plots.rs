//! The last few seconds, as live plots.

use std::time::Duration;

use eframe::egui::{Color32, Sense, Ui};
use egui_plot::{Line, LineStyle, Plot, PlotPoints, uniform_grid_spacer};
use tickwarp::ClockStatus;

use crate::app::{RIGHT, camera_colour};

const SPAN: Duration = Duration::from_secs(5);

struct Sample {
    wall: Duration,
    off_centre: f64,
    on_tick_time: bool,
    status: ClockStatus,
}

#[derive(Default)]
pub struct History {
    wall: Duration,
    samples: Vec<Sample>,
}

impl History {
    pub fn record(
        &mut self,
        real_delta: Duration,
        off_centre: f64,
        on_tick_time: bool,
        status: ClockStatus,
    ) {
        self.wall += real_delta;
        self.samples.push(Sample { wall: self.wall, off_centre, on_tick_time, status });
        self.samples.retain(|sample| self.wall - sample.wall <= SPAN);
    }

    pub fn show(&self, ui: &mut Ui) {
        if ui.available_width() > 640.0 {
            let height = ui.available_height() - 24.0;
            ui.columns(2, |columns| {
                self.show_shake(&mut columns[0], height);
                self.show_scale(&mut columns[1], height);
            });
        } else {
            self.show_shake(ui, 160.0);
            self.show_scale(ui, 160.0);
        }
    }

    fn show_shake(&self, ui: &mut Ui, height: f32) {
        ui.label("The followed body's distance from the centre");
        plot("shake", -25.0, 550.0, height)
            .y_grid_spacer(uniform_grid_spacer(|_| [100.0, 200.0, 400.0]))
            .y_axis_formatter(|mark, _| format!("{} m", mark.value))
            .show(ui, |plot| {
                for run in self.samples.chunk_by(|a, b| a.on_tick_time == b.on_tick_time) {
                    let line = self.line(run, |sample| sample.off_centre);
                    plot.line(line.color(camera_colour(run[0].on_tick_time)));
                }
            });
    }

    fn show_scale(&self, ui: &mut Ui, height: f32) {
        let decades = |scale: f64| scale.max(0.01).log10();
        ui.label("Time scale: requested (dashed) and achieved");
        plot("scale", -2.2, 5.6, height)
            .y_grid_spacer(uniform_grid_spacer(|_| [1.0, 2.0, 4.0]))
            .y_axis_formatter(|mark, _| format!("{}×", 10_f64.powi(mark.value as i32)))
            .show(ui, |plot| {
                plot.line(
                    self.line(&self.samples, |sample| decades(sample.status.achieved_time_scale))
                        .color(RIGHT),
                );
                let requested =
                    self.line(&self.samples, |sample| decades(sample.status.time_scale.as_f64()));
                plot.line(requested.color(Color32::WHITE).style(LineStyle::dashed_loose()));
            });
    }

    fn line(&self, samples: &[Sample], value: impl Fn(&Sample) -> f64) -> Line<'static> {
        let points =
            samples.iter().map(|sample| [-(self.wall - sample.wall).as_secs_f64(), value(sample)]);
        Line::new("", points.collect::<PlotPoints>()).width(1.5)
    }
}

fn plot(id: &str, bottom: f64, top: f64, height: f32) -> Plot<'static> {
    Plot::new(id)
        .height(height)
        .sense(Sense::hover())
        .x_grid_spacer(uniform_grid_spacer(|_| [1.0, 2.0, 4.0]))
        .default_x_bounds(-SPAN.as_secs_f64(), 0.0)
        .default_y_bounds(bottom, top)
        .x_axis_formatter(|mark, _| format!("{} s", mark.value))
        .y_axis_min_width(52.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}
