//! A headless loop that sleeps until each tick is due, beside the two loops that people write.

#[path = "../examples/common/table.rs"]
mod table;

use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use tickwarp::{InstantSource, SimulationClock, TickRate, Ticks, TimeSource, step_fn};

/// Prints the wake-up error and drift of a server loop.
#[derive(Parser)]
#[command(name = "wake_ups")]
struct Args {
    /// The tick rates to run, one after another, such as 60 or 60000/1001
    #[arg(long, num_args = 1.., default_values = ["64", "1000"])]
    hz: Vec<TickRate>,
    /// How long to run each, from 1 to 3600
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=3600))]
    seconds: u64,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

type Sleep = fn(Duration);
type Loop = fn(TickRate, Ticks, Sleep) -> Outcome;

struct Outcome {
    ticks: Ticks,
    elapsed: Duration,
    /// How long after its tick was due each wake-up came.
    late: Vec<Duration>,
}

/// The manual's loop.
fn paced(rate: TickRate, ticks: Ticks, sleep: Sleep) -> Outcome {
    let source = InstantSource::new();
    let mut clock = SimulationClock::new(source, rate);
    let started = source.now();
    let mut world = step_fn(|_| { /* the game */ });

    let (mut ran, mut dropped, mut late) = (Ticks::ZERO, Ticks::ZERO, Vec::new());
    while let Some(wait) = clock.time_until_next_tick().filter(|_| ran < ticks) {
        sleep(wait);
        late.push(
            source.now().saturating_sub(started + rate.duration_of(ran + dropped + Ticks::ONE)),
        );
        let report = clock.advance(&mut world);
        ran += report.ran();
        dropped += report.dropped;
    }
    Outcome { ticks: ran, elapsed: source.now() - started, late }
}

/// It does not drift either, apart from the rounding of its period.
fn next_plus_period(rate: TickRate, ticks: Ticks, sleep: Sleep) -> Outcome {
    let (started, period) = (Instant::now(), rate.duration_of(Ticks::ONE));
    let mut next = started;
    let wait = |_| {
        next += period;
        sleep(next.saturating_duration_since(Instant::now()));
        next.elapsed()
    };
    let late = (0..ticks.get()).map(wait).collect();
    Outcome { ticks, elapsed: started.elapsed(), late }
}

/// Every sleep runs a little over, and the overruns add up.
fn one_period(rate: TickRate, ticks: Ticks, sleep: Sleep) -> Outcome {
    let (started, period) = (Instant::now(), rate.duration_of(Ticks::ONE));
    let overrun = |_| {
        let slept_at = Instant::now();
        sleep(period);
        slept_at.elapsed().saturating_sub(period)
    };
    let late = (0..ticks.get()).map(overrun).collect();
    Outcome { ticks, elapsed: started.elapsed(), late }
}

fn row(name: &str, rate: TickRate, mut run: Outcome) -> [String; 8] {
    run.late.sort_unstable();
    let late =
        |percentile: usize| format!("{:.1?}", run.late[(run.late.len() - 1) * percentile / 100]);
    let due = run.elapsed.as_secs_f64() / rate.tick_secs_f64();
    let drift = due - run.ticks.get() as f64;
    let (ticks, share) = (run.ticks.to_string(), format!("{:.2}%", 100.0 * drift / due));
    [
        name.to_owned(),
        rate.to_string(),
        ticks,
        late(50),
        late(99),
        late(100),
        format!("{drift:.3}"),
        share,
    ]
}

fn main() {
    let args = Args::parse();
    let span = Duration::from_secs(args.seconds);
    let mut rows = Vec::new();
    for rate in args.hz {
        if rate.duration_of(Ticks::ONE) > span {
            eprintln!("error: one tick at {rate} is longer than --seconds {}", args.seconds);
            std::process::exit(2);
        }
        let loops: [(_, Loop); 3] = [
            ("until the next tick", paced),
            ("next += period", next_plus_period),
            ("one period a tick", one_period),
        ];
        let sleeps: [(_, Sleep); 2] =
            [("thread::sleep", thread::sleep), ("spin_sleep", spin_sleep::sleep)];
        for (sleep_name, sleep) in sleeps {
            eprintln!("running at {rate} for {span:?}, with {sleep_name}");
            let threads = loops.map(|(name, run)| {
                (name, thread::spawn(move || run(rate, rate.ticks_in(span), sleep)))
            });
            for (name, thread) in threads {
                rows.push(row(
                    &format!("{sleep_name}, {name}"),
                    rate,
                    thread.join().expect("a loop only sleeps"),
                ));
            }
        }
    }
    let header = [
        "Sleeping",
        "Rate",
        "Ticks",
        "Wake-up error: median",
        "99%",
        "worst",
        "Drift: ticks",
        "share",
    ];
    println!("{}", table::table(header, rows));
}
