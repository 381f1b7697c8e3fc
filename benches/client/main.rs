//! Scores `Client` and `Seat` beside the parts wired by hand. `benches/README.md` has the method.

#[path = "../../examples/common/exit.rs"]
mod exit;
#[allow(dead_code, reason = "the links benchmark uses the rest")]
#[path = "../links/film.rs"]
mod film;
#[path = "../../examples/common/folder.rs"]
mod folder;
mod hero;
#[path = "../links/link.rs"]
mod link;
#[path = "../../examples/common/table.rs"]
mod table;
mod wirings;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use film::{FRAME, Film, SETTLED};
use hero::Hero;
use link::Link;
use tickwarp::prelude::*;
use wirings::{ByHand, Composed, Wiring};

/// Scores a predicting client.
#[derive(Parser)]
#[command(name = "client")]
struct Args {
    /// A folder of CSV files with `sent_ms` and `delay_ms` columns, to add to the mock links
    folder: Option<PathBuf>,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

/// One way of a link, which starts `shift` seconds into it.
struct Wire<'a, P> {
    link: &'a Link,
    shift: f64,
    travelling: BTreeMap<(Duration, u64), P>,
    sent: u64,
}

impl<'a, P> Wire<'a, P> {
    fn new(link: &'a Link, shift: f64) -> Self {
        Self { link, shift, travelling: BTreeMap::new(), sent: 0 }
    }

    fn send(&mut self, now: f64, packet: P) {
        self.sent += 1;
        if let Some(delay) = self.link.delay((now + self.shift) % self.link.secs) {
            self.travelling.insert((Duration::from_secs_f64(now + delay), self.sent), packet);
        }
    }

    fn receive(&mut self, now: f64) -> Option<P> {
        Some(
            self.travelling
                .first_entry()
                .filter(|first| first.key().0.as_secs_f64() <= now)?
                .remove(),
        )
    }
}

struct Score {
    answer_ms: f64,
    late_percent: f64,
    playout: f64,
}

/// The server wakes every millisecond, and the client draws at 144 fps on a clock that is 50 ppm fast.
fn play<W: Wiring>(link: &Link) -> Score {
    let mut server = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    let (time, mut hero) = (ManualSource::new(), Hero::default());
    let mut wiring = W::new(time.clone());
    let (mut up, mut down) = (Wire::new(link, link.secs / 2.0), Wire::new(link, 0.0));
    let (mut reader, mut dice) =
        (CueReader::with_tolerance(Ticks::new(120)), fastrand::Rng::with_seed(1));
    let (mut shot_at, mut answers, mut frames, mut late_at_first) =
        (Vec::new(), 0.0, Vec::new(), 0);
    let mut next_frame = 0.0;
    for millis in 1..(1000.0 * link.secs) as u64 {
        let now = millis as f64 / 1000.0;
        server.source().advance(Duration::from_millis(1));
        while let Some(packet) = up.receive(now) {
            wiring
                .server_takes(packet, &server)
                .into_iter()
                .for_each(|answer| down.send(now, answer));
        }
        server.advance(&mut step_fn(|step| {
            while let Some(input) = wiring.pop_due(step.tick()) {
                hero.handle(input, step);
            }
            hero.step(step);
        }));
        if millis % 50 == 0 {
            down.send(now, wiring.snapshot(&server, hero.state));
        }
        if now < SETTLED {
            late_at_first = wiring.late();
        } else if dice.u8(..50) == 0 {
            wiring.shoot(shot_at.len() as u32);
            shot_at.push(now);
        }
        if next_frame < now + 0.001 {
            let now = next_frame;
            next_frame += FRAME;
            time.advance(Duration::from_secs_f64(FRAME * (1.0 + 50e-6)));
            while let Some(message) = down.receive(now) {
                wiring.client_takes(message);
            }
            if let Some((hero, own_at, view_at)) = wiring.frame() {
                answers += reader
                    .read(&hero.sounds, own_at)
                    .map(|shot| now - shot_at[shot as usize])
                    .sum::<f64>();
                frames.push((now, view_at.as_secs_f64()));
            }
            while let Some(packet) = wiring.packet() {
                up.send(now, packet);
            }
        }
    }
    let least_delay =
        (0..link.secs as u64 * 20).filter_map(|packet| link.delay(packet as f64 / 20.0));
    Score {
        answer_ms: 1e3 * answers / shot_at.len() as f64,
        late_percent: 100.0 * (wiring.late() - late_at_first) as f64 / shot_at.len() as f64,
        playout: Film { frames, least_delay: least_delay.fold(f64::INFINITY, f64::min) }
            .cost()
            .total,
    }
}

fn main() -> ExitCode {
    exit::report(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let mut links = Link::mocks();
    for path in args.folder.as_deref().map_or(Ok(Vec::new()), folder::csv_files)? {
        links.push(Link::read(&path)?);
    }
    let rows = links.iter().map(|link| {
        let (ours, theirs) = (play::<Composed>(link), play::<ByHand>(link));
        [
            link.name.clone(),
            format!("{:.1}, {:.1}", ours.answer_ms, theirs.answer_ms),
            format!("{:.2}, {:.2}", ours.late_percent, theirs.late_percent),
            format!("{:.1}, {:.1}", ours.playout, theirs.playout),
        ]
    });
    println!("Each cell has a client's figure, and then that of the parts.\n");
    println!(
        "{}",
        table::table(["Link", "Press to picture, ms", "Late inputs, %", "Playout's cost"], rows)
    );
    Ok(())
}
