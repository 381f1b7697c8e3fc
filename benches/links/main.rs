//! Scores `Playout` and `InputLead` on network links. `benches/README.md` defines the scores.

mod engines;
#[path = "../../examples/common/exit.rs"]
mod exit;
mod film;
#[path = "../../examples/common/folder.rs"]
mod folder;
mod lead;
mod link;
mod playout;
mod plot;
#[path = "../../examples/common/table.rs"]
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;
use engines::{Lightyear, Mirror, Unity};
use film::{FRAME, Film, SETTLED};
use lead::Inputs;
use link::Link;
use playout::WithReadings;
use tickwarp::prelude::*;
use tickwarp::sync::{Playout, Reading};

const TICK: f64 = 1.0 / 60.0;

/// The client's clock has its own origin, and runs 50 ppm fast.
fn local(now: f64) -> f64 {
    1000.0 + now * (1.0 + 50e-6)
}

/// The reading of a server that has run steadily since time 0.
fn reading_at(now: f64) -> Reading {
    let now = Duration::from_secs_f64(now);
    // Its clones have one era.
    thread_local!(static SERVER: SimulationClock<ManualSource> = SimulationClock::new(ManualSource::new(), TickRate::HZ_60));
    let mut server = SERVER.with(Clone::clone);
    *server.source_mut() = ManualSource::new();
    let ticks = Ticks::new((now.as_secs_f64() / TICK) as u64);
    server.commit_ticks(ticks);
    server.source().advance(TickRate::HZ_60.duration_of(ticks).min(now));
    server.discard_wall_time();
    server.source().advance(now - server.source().now());
    server.reading()
}

/// Scores following a server's clock, beside models of three engines.
#[derive(Parser)]
#[command(name = "links")]
struct Args {
    /// A folder of CSV files with `sent_ms` and `delay_ms` columns [default: mock links]
    folder: Option<PathBuf>,
    /// Plot the link on which the best engine does worst, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

impl Link {
    /// Ours, and then the three engines'.
    fn films(&self, every: usize, has_readings: bool) -> [Film; 4] {
        let (interval, playout) = (every as f64 * TICK, Playout::new(TickRate::HZ_60));
        [
            if has_readings {
                Film::of(WithReadings(playout), self, every)
            } else {
                Film::of(playout, self, every)
            },
            Film::of(Mirror::new(interval), self, every),
            Film::of(Lightyear::new(interval), self, every),
            Film::of(Unity::new(interval), self, every),
        ]
    }
}

const NAMES: [&str; 4] = ["Playout", "Mirror", "lightyear", "Unity"];

fn main() -> ExitCode {
    exit::report(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let links = match &args.folder {
        Some(folder) => {
            folder::csv_files(folder)?.iter().map(|path| Link::read(path)).collect::<Result<_>>()?
        }
        None => Link::mocks(),
    };
    for (title, has_readings) in [("With bare ticks", false), ("With readings", true)] {
        println!("{title}\n");
        score(&links, has_readings);
    }
    args.plot.map_or(Ok(()), |path| {
        plot_the_hardest(&path, &links).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn score(links: &[Link], has_readings: bool) {
    let runs = links.iter().flat_map(|link| [(link, 3), (link, 1)]);
    report(
        ["Link", "Hz", NAMES[1], NAMES[2], NAMES[3], NAMES[0], "Age, ms", "Rough, %", "Ratio"],
        runs.map(|(link, every)| {
            let [ours, mirror, lightyear, unity] =
                link.films(every, has_readings).map(|film| film.cost());
            let figures = [
                (60 / every) as f64,
                mirror.total,
                lightyear.total,
                unity.total,
                ours.total,
                ours.age_ms,
            ]
            .map(|figure| format!("{figure:.0}"));
            let cells = figures.into_iter().chain([format!("{:.2}", ours.rough_percent)]).collect();
            (link, cells, ours.total / mirror.total.min(lightyear.total).min(unity.total))
        }),
    );
    report(
        ["Link", "Best constant", "InputLead", "Lead, ms", "Late, %", "Ratio"],
        links.iter().map(|link| {
            let inputs = Inputs::steered(link, has_readings);
            let (best, ours) = (inputs.best_constant_cost(), inputs.cost());
            (
                link,
                [best, ours, inputs.lead_ms(), inputs.late_percent()]
                    .map(|figure| format!("{figure:.1}"))
                    .into(),
                ours / best,
            )
        }),
    );
}

/// Prints a table, and the geometric mean and the worst of its ratios.
fn report<'a, const N: usize>(
    header: [&str; N],
    rows: impl Iterator<Item = (&'a Link, Vec<String>, f64)>,
) {
    let rows: Vec<_> = rows.collect();
    let cells = rows.iter().map(|(link, cells, ratio)| {
        let mut cells = [link.name.clone()]
            .into_iter()
            .chain(cells.iter().cloned())
            .chain([format!("{ratio:.2}")]);
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    });
    let score = (rows.iter().map(|row| row.2.ln()).sum::<f64>() / rows.len() as f64).exp();
    let worst = rows.iter().map(|row| row.2).fold(0.0, f64::max);
    println!("{}\n\nscore {score:.3}, worst {worst:.2}\n", table::table(header, cells));
}

fn plot_the_hardest(path: &Path, links: &[Link]) -> Result<()> {
    let contests = links.iter().map(|link| {
        let films = link.films(3, false);
        let costs = films.each_ref().map(|film| film.cost().total);
        let best = (1..4).min_by(|a, b| costs[*a].total_cmp(&costs[*b])).unwrap_or(1);
        (link, films, best, costs[best])
    });
    let (link, films, best, _) =
        contests.max_by(|a, b| a.3.total_cmp(&b.3)).context("there is no link")?;
    plot::write(path, link, [(NAMES[0], &films[0]), (NAMES[best], &films[best])])
}
