//! A corner of the factory, halfway between two ticks.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use tickwarp::prelude::*;

use crate::factory::Factory;
use crate::things::{Kind, LINE, Thing};

const COLUMNS: u32 = 4;
const SHOWN: u32 = 12 * COLUMNS * LINE;
const COLOURS: [(&str, RGBColor); 4] = [
    ("mine", RGBColor(213, 94, 0)),
    ("assembler", RGBColor(0, 114, 178)),
    ("chest", RGBColor(0, 158, 115)),
    ("carrier, filled when loaded", BLACK),
];

pub fn write(path: &Path, mut factory: Factory, mut clock: crate::Clock) -> Result<()> {
    // A tick in which a few of these are awake has more to show.
    let mut awake = Vec::new();
    (factory.never_sleeps, factory.sleepers) = (false, Default::default());
    for tick in 0..2000 {
        awake.clear();
        let mut note = |id| awake.extend((id < SHOWN).then_some(id));
        clock.run_ticks(Ticks::ONE, &mut step_fn(|step| factory.run(step.now(), &mut note)));
        if tick > 0 && awake.len() >= 6 {
            break;
        }
    }
    let at = clock.render_time_at(0.5)?;

    let page = SVGBackend::new(path, (900, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let shown = factory.things.len().min(SHOWN as usize);
    let title = format!("At {at:.3}, {} of these {shown} things are awake", awake.len());
    page.draw(&Text::new(title, (20, 12), ("sans-serif", 20)))?;
    for (id, thing) in (0..SHOWN).zip(&factory.things) {
        let (line, strength) = (id / LINE, if awake.contains(&id) { 1.0 } else { 0.22 });
        let (x, y) = (30 + 220 * (line % COLUMNS) + 40 * (id % LINE), 60 + 26 * (line / COLUMNS));
        let (x, y) = (x as i32, y as i32);
        match thing {
            Thing::Gap => {}
            Thing::Machine(machine) => {
                let kinds = [Kind::Mine, Kind::Assembler, Kind::Chest];
                let colour =
                    COLOURS[kinds.iter().position(|kind| *kind == machine.kind).unwrap_or(0)].1;
                page.draw(&Rectangle::new(
                    [(x - 9, y - 9), (x + 9, y + 9)],
                    colour.mix(strength).filled(),
                ))?;
            }
            Thing::Carrier(trip) => {
                let trip = trip.sample_discrete(at);
                let style = ShapeStyle {
                    color: BLACK.mix(strength),
                    filled: trip.is_loaded,
                    stroke_width: 2,
                };
                page.draw(&PathElement::new([(x - 31, y), (x + 31, y)], BLACK.mix(0.1)))?;
                page.draw(&Circle::new((x - 25 + (50.0 * trip.along(at)) as i32, y), 5, style))?;
            }
        }
    }
    for (x, (name, colour)) in (20..).step_by(130).zip(COLOURS) {
        page.draw(&Text::new(name, (x, 375), ("sans-serif", 16).into_font().color(&colour)))?;
    }
    Ok(page.present()?)
}
