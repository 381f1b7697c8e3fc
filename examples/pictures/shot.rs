//! A shot flies at a wall, drawn at 100 fps by a 10 Hz game: once removed in the step that hits,
//! and once with a `Lifetime` and a cue.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use plotters::prelude::*;
use tickwarp::prelude::*;

const WALL: f64 = 30.0;
const FRAME: Duration = Duration::from_millis(10);

struct Game {
    shot: Interpolated<f64>,
    life: Lifetime,
    impacts: Cues<()>,
}

impl FixedStepper for Game {
    fn step(&mut self, step: &mut Step) {
        let now = step.now();
        if self.life.is_alive() {
            self.shot.set(now, self.shot.get(now) + 10.0);
            if *self.shot.get(now) >= WALL {
                self.life.end(now);
                self.impacts.raise(now, ());
            }
        }
    }
}

/// What a player saw, in milliseconds and metres.
#[derive(Default)]
pub struct Film {
    shot: Vec<(f64, f64)>,
    impact: Option<f64>,
}

/// The film by the simulation's latest state, and the one by the presentation instant.
pub fn play() -> [Film; 2] {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
    let mut game =
        Game { shot: Interpolated::new(0.0), life: Lifetime::existing(), impacts: Cues::new() };
    let (mut early, mut exact, mut sparks) = (Film::default(), Film::default(), CueReader::new());
    for millis in (10..=450).step_by(10).map(f64::from) {
        clock.advance_by(FRAME, &mut game);
        let at = clock.render_time();
        let drawn = (millis, game.shot.sample(at));

        if game.life.is_alive() {
            early.shot.push(drawn);
        } else {
            early.impact.get_or_insert(millis);
        }

        if game.life.is_visible(at) {
            exact.shot.push(drawn);
        }
        for () in sparks.read(&game.impacts, at) {
            exact.impact = Some(millis);
        }
    }
    [early, exact]
}

const TITLES: [&str; 2] = ["Removed in the step that hits", "With a Lifetime and a cue"];

pub fn describe(films: &[Film; 2]) {
    for (title, film) in TITLES.iter().zip(films) {
        if let (Some((_, metres)), Some(impact)) = (film.shot.last(), film.impact) {
            println!("{title}: last drawn at {metres:.0} m of {WALL}, impact at {impact} ms");
        }
    }
}

pub fn plot(path: &Path, films: &[Film; 2]) -> Result<()> {
    let page = SVGBackend::new(path, (900, 320)).into_drawing_area();
    page.fill(&WHITE)?;
    for (index, panel) in page.split_evenly((1, 2)).iter().enumerate() {
        let (film, colour, font) = (&films[index], crate::COLOURS[index], ("sans-serif", 15));
        let mut chart = ChartBuilder::on(panel)
            .caption(TITLES[index], ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(50)
            .build_cartesian_2d(90.0..450.0, -2.0..36.0)?;
        let whole = |number: &f64| format!("{number:.0}");
        (chart.configure_mesh().max_light_lines(0).label_style(font))
            .x_labels(5)
            .y_labels(4)
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .x_desc("time (ms), one dot a frame")
            .y_desc("shot drawn at (m)")
            .draw()?;
        chart.draw_series(LineSeries::new([(90.0, WALL), (450.0, WALL)], BLACK.stroke_width(3)))?;
        chart.draw_series([Text::new("the wall", (100.0, WALL + 4.0), font)])?;
        let flight = film.shot.iter().filter(|point| point.0 >= 100.0);
        chart.draw_series(flight.map(|point| Circle::new(*point, 3, colour.filled())))?;
        chart.draw_series(film.impact.map(|millis| {
            EmptyElement::at((millis, WALL))
                + Cross::new((0, 0), 7, colour.stroke_width(3))
                + Text::new("impact", (-22, -26), font)
        }))?;
    }
    Ok(page.present()?)
}
