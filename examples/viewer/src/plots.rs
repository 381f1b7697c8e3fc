//! The last few seconds, as live plots.

use std::collections::VecDeque;
use std::time::Duration;

use eframe::egui::{Color32, Ui};
use egui_plot::{Line, LineStyle, Plot, PlotPoints, uniform_grid_spacer};
use tickwarp::ClockStatus;

use crate::app::RIGHT;

const SPAN: Duration = Duration::from_secs(5);

struct Sample {
    wall: Duration,
    off_centre: f64,
    status: ClockStatus,
}

#[derive(Default)]
pub struct History {
    wall: Duration,
    samples: VecDeque<Sample>,
}

impl History {
    pub fn record(&mut self, real_delta: Duration, off_centre: f64, status: ClockStatus) {
        self.wall += real_delta;
        self.samples.push_back(Sample { wall: self.wall, off_centre, status });
        self.samples.retain(|sample| self.wall - sample.wall <= SPAN);
    }

    pub fn show(&self, ui: &mut Ui, camera_colour: Color32) {
        let decades = |scale: f64| scale.max(0.01).log10();
        ui.columns(2, |columns| {
            columns[0].label("The followed body's distance from the centre of the frame");
            plot("shake", -25.0, 550.0)
                .y_axis_formatter(|mark, _| format!("{} m", mark.value))
                .show(&mut columns[0], |plot| {
                    plot.line(
                        self.line("off centre", |sample| sample.off_centre).color(camera_colour),
                    );
                });

            columns[1].label("Time scale: requested (dashed) and achieved");
            plot("scale", -2.2, 5.6)
                .y_grid_spacer(uniform_grid_spacer(|_| [1.0, 2.0, 4.0]))
                .y_axis_formatter(|mark, _| format!("{}×", 10_f64.powi(mark.value as i32)))
                .show(&mut columns[1], |plot| {
                    plot.line(
                        self.line("achieved", |sample| decades(sample.status.achieved_time_scale))
                            .color(RIGHT),
                    );
                    let requested =
                        self.line("requested", |sample| decades(sample.status.time_scale.as_f64()));
                    plot.line(requested.color(Color32::WHITE).style(LineStyle::dashed_loose()));
                });
        });
    }

    fn line(&self, name: &str, value: impl Fn(&Sample) -> f64) -> Line<'static> {
        let points = self
            .samples
            .iter()
            .map(|sample| [-(self.wall - sample.wall).as_secs_f64(), value(sample)]);
        Line::new(name, points.collect::<PlotPoints>()).width(1.5)
    }
}

fn plot(id: &str, bottom: f64, top: f64) -> Plot<'static> {
    Plot::new(id)
        .default_x_bounds(-SPAN.as_secs_f64(), 0.0)
        .default_y_bounds(bottom, top)
        .x_axis_formatter(|mark, _| format!("{} s", mark.value))
        .y_axis_min_width(52.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
}
