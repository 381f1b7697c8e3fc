//! The sawtooth beside the flat line.

use std::path::Path;

use anyhow::{Context, Result};
use plotters::prelude::*;

use crate::shake::Shakes;

const BODY: &str = "Phobos";
const FRAMES: usize = 60;

pub fn write(path: &Path, shakes: &Shakes) -> Result<()> {
    let mut svg = String::new();
    draw(&SVGBackend::with_string(&mut svg, (900, 320)).into_drawing_area(), shakes)?;
    std::fs::write(path, svg)
        .with_context(|| format!("cannot write the plot to {}", path.display()))
}

fn draw(page: &DrawingArea<SVGBackend, plotters::coord::Shift>, shakes: &Shakes) -> Result<()> {
    page.fill(&WHITE)?;
    let takes = [
        ("Camera at tick time", &shakes.by_tick, RGBColor(213, 94, 0)),
        ("Camera at the presentation instant", &shakes.by_instant, RGBColor(0, 114, 178)),
    ];
    for (panel, (title, take, colour)) in page.split_evenly((1, 2)).iter().zip(takes) {
        let (_, errors) =
            take.bodies.iter().find(|(body, _)| body.name == BODY).context("no such body")?;
        let points = shakes.frame_times.iter().zip(&errors.0).take(FRAMES);
        let points: Vec<_> =
            points.map(|(time, error)| (time.as_secs_f64() * 1e3, error.length())).collect();
        let last_millis = points.last().map_or(1.0, |point| point.0);

        let mut chart = ChartBuilder::on(panel)
            .caption(title, ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d(0.0..last_millis, -20.0..460.0)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_labels(6)
            .y_labels(6)
            .x_label_formatter(&|millis| format!("{millis:.0}"))
            .y_label_formatter(&|metres| format!("{metres:.0}"))
            .label_style(("sans-serif", 15))
            .x_desc("wall time (ms)")
            .y_desc(format!("{BODY} off centre (m)"))
            .draw()?;
        chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?;
    }
    Ok(page.present()?)
}
