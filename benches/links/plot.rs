//! Delay and playout over time.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::film::Film;
use crate::{Link, SETTLED};

const SECS: f64 = 30.0;

/// Draws the half minute around the link's longest delay.
pub fn write(path: &Path, link: &Link, films: [(&str, &Film); 2]) -> Result<()> {
    let delays: Vec<_> = (0..(link.secs * 20.0) as u64)
        .map(|packet| packet as f64 / 20.0)
        .filter_map(|sent| Some((sent, 1e3 * link.delay(sent)?)))
        .collect();
    let settled = delays.iter().filter(|point| point.0 >= SETTLED);
    let worst = settled.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |point| point.0);
    let start = (worst - SECS / 2.0).min(link.secs - SECS).max(SETTLED);
    let span = start..link.secs.min(start + SECS);

    let ages = |film: &Film| {
        film.frames
            .iter()
            .step_by(4)
            .map(|(now, shown)| (*now, 1e3 * (now - shown)))
            .collect::<Vec<_>>()
    };
    let mut lines = [
        ("a snapshot's delay", delays, RGBColor(150, 150, 150)),
        (films[1].0, ages(films[1].1), RGBColor(213, 94, 0)),
        (films[0].0, ages(films[0].1), RGBColor(0, 114, 178)),
    ];
    lines.iter_mut().for_each(|line| line.1.retain(|point| span.contains(&point.0)));
    let top = lines.iter().flat_map(|line| &line.1).map(|point| point.1).fold(1.0, f64::max);

    let (page, font) = (SVGBackend::new(path, (900, 360)).into_drawing_area(), ("sans-serif", 15));
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(
            format!("How far the picture is behind the server, on {}", link.name),
            ("sans-serif", 20),
        )
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(span, 0.0..top * 1.05)?;
    let whole = |number: &f64| format!("{number:.0}");
    (chart.configure_mesh().max_light_lines(0).label_style(font))
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .x_desc("time (s)")
        .y_desc("ms")
        .draw()?;
    for (name, points, colour) in lines {
        let style = colour.stroke_width(2);
        chart
            .draw_series(LineSeries::new(points, style))?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart
        .configure_series_labels()
        .label_font(font)
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE)
        .draw()?;
    Ok(page.present()?)
}
