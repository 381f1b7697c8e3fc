//! Scores `FrameSmoother` on a folder of captures. `benches/README.md` defines the score.

#[path = "../examples/common/capture.rs"]
mod capture;
#[path = "../examples/common/exit.rs"]
mod exit;
#[path = "../examples/common/folder.rs"]
mod folder;
#[path = "../examples/common/table.rs"]
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use plotters::prelude::*;
use tickwarp::FrameSmoother;

/// Scores frame smoothing on real captures.
#[derive(Parser)]
#[command(name = "smoothing")]
struct Args {
    /// A folder of captures, or of CSV files with `delta_ns` and `shown_at_ns` columns
    folder: Option<PathBuf>,
    /// The program to take from a capture of PresentMon or CapFrameX
    #[arg(long, value_name = "NAME")]
    app: Option<String>,
    /// Write a before-and-after plot of the capture that gains most, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

/// One capture, in milliseconds.
struct Trial {
    name: String,
    raw: Vec<f64>,
    smoothed: Vec<f64>,
    shown_at: Vec<Option<f64>>,
}

impl Trial {
    fn run(path: &Path, app: Option<&str>) -> Result<Self> {
        let (frames, mut smoother) = (capture::read(path, app, true)?, FrameSmoother::new());
        let millis = |duration: Duration| duration.as_secs_f64() * 1e3;
        let trial = Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            raw: frames.iter().map(|frame| millis(frame.0)).collect(),
            smoothed: frames.iter().map(|frame| millis(smoother.smooth(frame.0))).collect(),
            shown_at: frames.iter().map(|frame| frame.1.map(millis)).collect(),
        };
        ensure!(
            trial.error(&trial.raw) > 0.0,
            "{} has no error to score: it needs two shown frames, and some noise",
            path.display()
        );
        Ok(trial)
    }

    /// The mean difference between game time and screen time, from one shown frame to the next.
    fn error(&self, deltas: &[f64]) -> f64 {
        let offsets = running_sum(deltas)
            .zip(&self.shown_at)
            .filter_map(|(game, shown)| Some(game - (*shown)?));
        let offsets: Vec<_> = offsets.collect();
        offsets.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>()
            / (offsets.len() as f64 - 1.0)
    }

    fn ratio(&self) -> f64 {
        self.error(&self.smoothed) / self.error(&self.raw)
    }

    fn lag(&self) -> f64 {
        running_sum(&self.raw)
            .zip(running_sum(&self.smoothed))
            .map(|(raw, smoothed)| (raw - smoothed).abs())
            .fold(0.0, f64::max)
    }
}

fn running_sum(deltas: &[f64]) -> impl Iterator<Item = f64> {
    deltas.iter().scan(0.0, |sum, delta| {
        *sum += delta;
        Some(*sum)
    })
}

fn main() -> ExitCode {
    exit::report(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let Some(folder) = args.folder else {
        println!(
            "To score smoothing, name a folder of captures: cargo bench --bench smoothing -- FOLDER"
        );
        return Ok(());
    };
    let paths = folder::csv_files(&folder)?;
    let trials = paths
        .iter()
        .map(|path| Trial::run(path, args.app.as_deref()))
        .collect::<Result<Vec<_>>>()?;
    let best = trials.iter().min_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let best = best.expect("there is a file");

    let rows = trials.iter().map(|trial| {
        let [raw, smoothed, ratio, lag] =
            [trial.error(&trial.raw), trial.error(&trial.smoothed), trial.ratio(), trial.lag()]
                .map(|figure| format!("{figure:.3}"));
        [trial.name.clone(), raw, smoothed, ratio, lag]
    });
    println!(
        "{}",
        table::table(["Capture", "Raw error, ms", "Smoothed, ms", "Ratio", "Lag, ms"], rows)
    );
    let score =
        (trials.iter().map(|trial| trial.ratio().ln()).sum::<f64>() / trials.len() as f64).exp();
    let most = |figure: fn(&Trial) -> f64| trials.iter().map(figure).fold(0.0, f64::max);
    println!(
        "\nscore {score:.3}, worst file {:.3}, lag {:.3} ms",
        most(Trial::ratio),
        most(Trial::lag)
    );

    args.plot.map_or(Ok(()), |path| {
        plot(&path, best).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn plot(path: &Path, trial: &Trial) -> Result<()> {
    let frames = trial.raw.len().min(200);
    let [least, most] = [f64::min, f64::max]
        .map(|pick| trial.raw[..frames].iter().copied().fold(trial.raw[0], pick));
    let page = SVGBackend::new(path, (900, 320)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .caption(format!("Frame deltas of {}", trial.name), ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(56)
        .build_cartesian_2d(0.0..frames as f64, least - 0.2..most + 0.2)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|frame| format!("{frame:.0}"))
        .x_desc("frame")
        .y_desc("ms")
        .draw()?;
    for (name, deltas, colour) in [
        ("as measured", &trial.raw, RGBColor(213, 94, 0)),
        ("smoothed", &trial.smoothed, RGBColor(0, 114, 178)),
    ] {
        let line = LineSeries::new(
            (0..frames).map(|frame| (frame as f64, deltas[frame])),
            colour.stroke_width(2),
        );
        chart
            .draw_series(line)?
            .label(name)
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2)));
    }
    chart
        .configure_series_labels()
        .label_font(("sans-serif", 15))
        .position(SeriesLabelPosition::LowerRight)
        .background_style(WHITE)
        .draw()?;
    Ok(page.present()?)
}
