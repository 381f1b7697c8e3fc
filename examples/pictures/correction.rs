//! A runner is stopped by the server, and learns of it six ticks late: how that is drawn, with and
//! without a `Correction`.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use plotters::prelude::*;
use tickwarp::prelude::*;
use tickwarp::present::Correction;
use tickwarp::sync::{Inbox, Prediction};

const STOPPED: Tick = Tick::new(12);
const LEARNT: Tick = Tick::new(18);
const TITLES: [&str; 2] = ["Drawn as predicted", "Through a Correction of 60 ms"];

#[derive(Clone, PartialEq)]
struct Runner {
    place: Interpolated<f64>,
    speed: f64,
}

impl FixedStepper for Runner {
    fn step(&mut self, step: &mut Step) {
        self.place.set(step.now(), self.place.get(step.now()) + self.speed * step.delta_secs_f64());
    }
}

impl InputHandler<()> for Runner {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

/// Each frame's milliseconds and metres.
pub type Film = Vec<(f64, f64)>;

pub fn play() -> [Film; 2] {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    let runner = Runner { place: Interpolated::new(0.0), speed: 6.0 };
    let mut me = Prediction::<_, ()>::new(runner, clock.time(), Ticks::new(60));
    let mut correction = Correction::new(Duration::from_millis(60));
    let (frame, mut films) = (Duration::from_secs(1) / 144, [Film::new(), Film::new()]);
    for index in 1..=90 {
        clock.advance_by(frame, &mut me);
        let (at, receipt) = (clock.render_time(), Inbox::<()>::new().receipt(STOPPED));
        if clock.tick() == LEARNT
            && let Some(before) = me.correct(receipt, |runner| runner.speed = 0.0)
        {
            correction.absorb(before.place.sample(at), me.world().place.sample(at));
        }
        let (millis, place) = (1e3 * (frame * index).as_secs_f64(), me.world().place.sample(at));
        films[0].push((millis, place));
        films[1].push((millis, correction.apply(place, frame)));
    }
    films
}

pub fn describe(films: &[Film; 2]) {
    for (title, film) in TITLES.iter().zip(films) {
        let back = film.windows(2).map(|pair| pair[0].1 - pair[1].1).fold(0.0, f64::max);
        println!("{title}: at most {back:.2} m back in a frame");
    }
}

pub fn plot(path: &Path, films: &[Film; 2]) -> Result<()> {
    let page = SVGBackend::new(path, (900, 320)).into_drawing_area();
    page.fill(&WHITE)?;
    for (index, panel) in page.split_evenly((1, 2)).iter().enumerate() {
        let mut chart = ChartBuilder::on(panel)
            .caption(TITLES[index], ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(50)
            .build_cartesian_2d(0.0..630.0, 0.0..2.0)?;
        (chart.configure_mesh().max_light_lines(0).label_style(("sans-serif", 15)))
            .x_labels(7)
            .y_labels(5)
            .x_label_formatter(&|millis| format!("{millis:.0}"))
            .x_desc("time (ms), one dot a frame")
            .y_desc("runner drawn at (m)")
            .draw()?;
        let dots =
            films[index].iter().map(|point| Circle::new(*point, 2, crate::COLOURS[index].filled()));
        chart.draw_series(dots)?;
    }
    Ok(page.present()?)
}
