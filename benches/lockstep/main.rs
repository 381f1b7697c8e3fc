//! Measures a lockstep game on mock time, at 60 Hz and 144 fps. `benches/README.md` has the method.

#[path = "../../examples/common/exit.rs"]
mod exit;
#[path = "../../examples/common/folder.rs"]
mod folder;
#[path = "../../examples/common/link.rs"]
mod link;
#[allow(dead_code, reason = "the tests use the rest")]
mod room;
#[path = "../../examples/common/table.rs"]
mod table;
mod village;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use link::RecordedLink;
use room::{Link, Room};
use tickwarp::lockstep::PlayerId;
use tickwarp::prelude::*;
use tickwarp::testing::MockLink;
use village::{Machine, Order};

const GUEST: PlayerId = PlayerId(1);
const SECOND: Duration = Duration::from_secs(1);
const ONE_WAY: Duration = Duration::from_millis(40);

/// Measures a lockstep host and its guests.
#[derive(Parser)]
#[command(name = "lockstep")]
struct Args {
    /// A folder of CSV files with `sent_ms` and `delay_ms` columns, to add to the mock links
    folder: Option<PathBuf>,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

struct Network {
    name: String,
    /// Gives a link for each seed.
    link: Box<dyn Fn(u64) -> Link>,
}

impl Network {
    fn mock(name: &str, loss: f64) -> Self {
        let link = move |seed| room::mock(MockLink::steady(ONE_WAY, seed).lossy(loss));
        Self { name: name.into(), link: Box::new(link) }
    }

    /// Each seed starts at another place in the file, which repeats.
    fn recorded(path: &Path) -> Result<Self> {
        let file = Rc::new(RecordedLink::read(path)?);
        let link = move |seed: u64| -> Link {
            let (file, length) = (file.clone(), file.length().as_micros() as u64 + 1);
            Rc::new(move |sent| {
                let place =
                    Duration::from_micros((sent.as_micros() as u64 + seed * 7_300_000) % length);
                file.delay(place).map(|delay| sent + delay).into_iter().collect()
            })
        };
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, link: Box::new(link) })
    }

    fn invite(&self, room: &mut Room, player: PlayerId) {
        let seed = 2 * u64::from(player.0);
        room.invite(player, (self.link)(seed), (self.link)(seed + 1));
    }

    /// A room whose guest has joined and learnt its link.
    fn room(&self, machine: Machine) -> Room {
        let mut room = Room::new(machine);
        self.invite(&mut room, GUEST);
        room.run_until(60 * SECOND, Room::all_play);
        room.run(5 * SECOND);
        room
    }

    /// From a guest's actions to their sounds there, in order.
    fn answers(&self, speed: f64) -> Vec<Duration> {
        let mut room = self.room(Machine { coasts: speed > 100.0, ..Machine::default() });
        room.session().set_time_scale(TimeScale::of(speed));
        room.run(SECOND);
        let mut acted_at = Vec::new();
        for _ in 0..200 {
            let order = Order::Build(acted_at.len() as u32);
            acted_at.extend(room.visitor(GUEST).guest.act(order).ok().map(|()| room.now));
            room.run(Duration::from_millis(293));
        }
        room.run(20 * SECOND);
        let heard = room.visitors[&GUEST].screen.heard.iter();
        let mut answers: Vec<_> =
            heard.map(|(_, house, at)| *at - acted_at[*house as usize]).collect();
        answers.sort();
        answers
    }

    /// The share of still frames, and the bytes a second down.
    fn idle(&self) -> (f64, f64) {
        let mut room = self.room(Machine::default());
        let visitor = room.visitor(GUEST);
        (visitor.screen.frames, visitor.screen.still_frames, visitor.down.bytes) = (0, 0, 0);
        room.run(60 * SECOND);
        let visitor = room.visitor(GUEST);
        let still = f64::from(visitor.screen.still_frames) / f64::from(visitor.screen.frames);
        (still, visitor.down.bytes as f64 / 60.0)
    }

    fn slowest_join(&self) -> Duration {
        let mut room = self.room(Machine { ballast: 1_000_000, ..Machine::default() });
        let joins = (2..7).map(|player| {
            self.invite(&mut room, PlayerId(player));
            room.run_until(60 * SECOND, Room::all_play).unwrap_or(60 * SECOND)
        });
        joins.max().unwrap_or_default()
    }

    /// The speed that 100× gives with a player whose steps would fill a second at 8×, and how often
    /// that one joins again.
    fn slowed(&self) -> (f64, u32) {
        let mut room = self.room(Machine::default());
        room.restart(GUEST, |machine| machine.step_cost = SECOND / 480);
        room.run_until(60 * SECOND, Room::all_play);
        room.run(2 * SECOND);
        room.session().set_time_scale(TimeScale::of(100.0));
        let start = room.session().time().as_secs_f64();
        room.run(30 * SECOND);
        let guest = &room.visitors[&GUEST].guest;
        ((guest.time().as_secs_f64() - start) / 30.0, guest.status().joins - 1)
    }

    fn row(&self) -> [String; 11] {
        let millis =
            |time: Option<&Duration>| format!("{} ms", time.map_or(0, Duration::as_millis));
        let [real, fast, coasting, paused] =
            [1.0, 100.0, 1e5, 0.0].map(|speed| self.answers(speed));
        let ((still, bytes), (speed, joins)) = (self.idle(), self.slowed());
        [
            self.name.clone(),
            millis(real.get(real.len() / 2)),
            millis(real.last()),
            millis(fast.last()),
            millis(coasting.last()),
            millis(paused.last()),
            format!("{:.2}%", 100.0 * still),
            format!("{bytes:.0}"),
            format!("{:.2} s", self.slowest_join().as_secs_f64()),
            format!("{speed:.1}×"),
            joins.to_string(),
        ]
    }
}

/// The real time of a host's frame, with each guest acting twice a second.
fn host_frame(guests: u32) -> Duration {
    let (mut room, network) = (Room::new(Machine::default()), Network::mock("", 0.05));
    (1..=guests).for_each(|player| network.invite(&mut room, PlayerId(player)));
    room.run(5 * SECOND);
    (room.host_work, room.screen.frames) = (Duration::ZERO, 0);
    for _ in 0..120 {
        for visitor in room.visitors.values_mut() {
            visitor.guest.act(Order::Say(vec![0; 8])).expect("it has joined");
        }
        room.run(SECOND / 2);
    }
    room.host_work / room.screen.frames
}

fn main() -> ExitCode {
    exit::report(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let mut networks = vec![Network::mock("40 ms", 0.0), Network::mock("40 ms, 5% loss", 0.05)];
    for path in args.folder.as_deref().map_or(Ok(Vec::new()), folder::csv_files)? {
        networks.push(Network::recorded(&path)?);
    }
    let header = [
        "Link",
        "Median answer",
        "Worst at 1×",
        "At 100×",
        "At 100,000×",
        "In a pause",
        "Still frames",
        "Idle B/s",
        "1 MB join",
        "With an 8× player",
        "Joins again",
    ];
    println!("{}\n", table::table(header, networks.iter().map(Network::row)));
    let frames =
        [0, 4, 32, 320].map(|guests| [guests.to_string(), format!("{:.1?}", host_frame(guests))]);
    println!("{}", table::table(["Guests", "A host's frame"], frames));
    Ok(())
}
