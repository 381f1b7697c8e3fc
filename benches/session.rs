//! What a session's past costs, beside a ring that saves the world in each tick. `README.md` here
//! has the method.

#[path = "../examples/arena/bot.rs"]
mod bot;
#[path = "../examples/arena/game/mod.rs"]
#[expect(dead_code, reason = "a session takes its own keyframes and digests")]
mod game;
#[path = "../examples/common/table.rs"]
mod table;

use std::collections::VecDeque;
use std::error::Error;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use game::state::{Command, State};
use game::{GameSave, RATE};
use tickwarp::hecs::{HecsStepper, SaveWithWorld};
use tickwarp::prelude::*;

const MEMORY: usize = 64_000_000;
const FRAME: Duration = Duration::from_nanos(16_666_667);

fn main() -> Result<()> {
    let mut rows = Vec::new();
    for (name, bytes) in [("1 KB", 1000), ("100 KB", 100_000), ("10 MB", 10_000_000)] {
        for (format, is_serde) in [("copied", false), ("postcard", true)] {
            rows.push(race(format!("{name}, {format}"), Cells::new(bytes, is_serde))?);
        }
    }
    let header = [
        "World",
        "A bare frame",
        "Session adds",
        "Ring adds",
        "Session, under warp",
        "Worst frame",
        "Past held",
    ];
    println!("{}\n", table::table(header, rows));
    seek_in_the_arena()
}

/// Each step changes every cell.
#[derive(Clone)]
struct Cells {
    cells: Vec<u64>,
    stick: i32,
    is_serde: bool,
}

impl Cells {
    fn new(bytes: u64, is_serde: bool) -> Self {
        Self { cells: (0..bytes / 8).map(|cell| !cell).collect(), stick: 0, is_serde }
    }
}

impl InputHandler<Control<()>> for Cells {
    fn handle(&mut self, input: Input<Control<()>>, _: &mut Step) {
        if let Control::Axis((), value) = input.into_event() {
            self.stick = value;
        }
    }
}

impl FixedStepper for Cells {
    #[inline(never)]
    fn step(&mut self, _: &mut Step) {
        for cell in &mut self.cells {
            *cell = (*cell ^ *cell >> 29)
                .wrapping_mul(0xbf58_476d_1ce4_e5b9)
                .wrapping_add(self.stick as u64);
        }
    }
}

impl Save for Cells {
    fn save(&self) -> Vec<u8> {
        if self.is_serde {
            return postcard::to_stdvec(&(self.stick, &self.cells)).unwrap();
        }
        let words = self.cells.iter().copied().chain([self.stick as u64]);
        words.map(u64::to_le_bytes).collect::<Vec<_>>().into_flattened()
    }

    fn load(&self, _: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Err("these worlds only go forwards".into())
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The three take turns. A frame is one tick, and a stick moves in every tenth.
fn race(name: String, world: Cells) -> Result<[String; 7]> {
    let ring_holds = MEMORY / world.save().len();
    let (ticks, turn) = ((60 * ring_holds).max(2400), (ring_holds / 50).max(10));
    let stick = |frame: usize| (frame % 10 == 0).then_some(Control::Axis((), frame as i32 % 999));

    let by_hand = |keeps: usize| {
        let clock = ClockBuilder::new(RATE).smoothing(true).build(ManualSource::new());
        let (mut clock, mut world) = (clock.unwrap(), world.clone());
        let (mut queue, mut ring) = (ControlQueue::new(), VecDeque::new());
        move |frame| {
            stick(frame).into_iter().for_each(|control| queue.push(control).unwrap());
            clock.source().advance(FRAME);
            clock.advance(&mut queue.feed(&clock, &mut world));
            if keeps > 0 {
                ring.truncate(keeps - 1);
                ring.push_front(world.save());
            }
            world.cells[0]
        }
    };
    let (mut bare, mut ring, time) = (by_hand(0), by_hand(ring_holds), ManualSource::new());
    let mut session = Session::new(world.clone(), time.clone(), RATE);
    let mut on_a_session = |frame| {
        stick(frame).into_iter().for_each(|control| session.input(control).unwrap());
        time.advance(FRAME);
        session.advance().unwrap();
        session.world().cells[0]
    };

    let (mut totals, mut last) = ([Duration::ZERO; 3], [0; 3]);
    let racers: [&mut dyn FnMut(usize) -> u64; 3] = [&mut bare, &mut on_a_session, &mut ring];
    for start in (0..ticks).step_by(turn) {
        // The ring leaves the caches cold for whichever comes next.
        for which in if start / turn % 2 == 0 { [0, 1, 2] } else { [1, 0, 2] } {
            totals[which] += timed(|| {
                (start..start + turn).for_each(|frame| last[which] = racers[which](frame))
            });
        }
    }
    ensure!(last == [last[0]; 3], "the worlds differ");
    let worst = (0..2000).map(|frame| timed(|| _ = on_a_session(frame))).max().unwrap_or_default();

    let [bare, with_a_session, with_a_ring] =
        totals.map(|total| total.as_secs_f64() / ticks as f64);
    let added =
        |time: f64| format!("{:.0} ns, {:.1}%", 1e9 * (time - bare), 100.0 * (time / bare - 1.0));
    let held = session.held().start().until(*session.held().end()).get() as usize;
    let all = if held >= ticks { "all, " } else { "" };
    let bare_frame = format!("{:.1?}", Duration::from_secs_f64(bare));
    Ok([
        name,
        bare_frame,
        added(with_a_session),
        added(with_a_ring),
        format!("{:.1}%", added_under_warp(&world, Ticks::new((2.0 / bare) as u64))),
        format!("{worst:.1?}"),
        format!("{all}{}× the ring's", held / ring_holds),
    ])
}

/// In percent, on the real clock, by which a session spaces what is costly. It is the best of three.
fn added_under_warp(world: &Cells, ticks: Ticks) -> f64 {
    let rounds = [(); 3].map(|()| {
        let mut session = Session::<_, ()>::new(world.clone(), InstantSource::new(), RATE);
        let mut bare = world.clone();
        session.warp_to(Tick::ZERO + ticks, TimeScale::MAX);
        let warped = timed(|| while !session.advance().unwrap().arrived {});
        [warped, timed(|| GameClock::new(RATE).run_until(Tick::ZERO + ticks, &mut bare))]
    });
    let [warped, bare] =
        [0, 1].map(|which| rounds.map(|round| round[which]).into_iter().min().unwrap());
    100.0 * (warped.div_duration_f64(bare) - 1.0)
}

impl InputHandler<Control<(), Command>> for State {
    fn handle(&mut self, input: Input<Control<(), Command>>, step: &mut Step) {
        if let Control::Event(command) = *input.event() {
            self.handle(Input::new(input.tick(), command), step);
        }
    }
}

impl SaveWithWorld for State {
    fn save_with(&self, world: &hecs::World) -> Vec<u8> {
        postcard::to_stdvec(&GameSave::of_parts(world, self).unwrap()).unwrap()
    }

    fn load_with(&self, bytes: &[u8]) -> Result<(hecs::World, Self), Box<dyn Error + Send + Sync>> {
        Ok(postcard::from_bytes::<GameSave>(bytes)?.into_parts())
    }
}

fn seek_in_the_arena() -> Result<()> {
    let (time, end) = (ManualSource::new(), 10 * 3600 * 60);
    let game: HecsStepper<State> = game::new_game(7, SimTime::new(Tick::ZERO, RATE))?;
    let (mut session, mut bot) =
        (Session::<_, (), Command, _>::new(game, time.clone(), RATE), bot::Bot::new(7));
    while session.time().tick().get() < end {
        for command in bot.decide(session.world(), session.time()).into_iter().flatten() {
            session.input(Control::Event(command))?;
        }
        time.advance(FRAME);
        session.advance()?;
    }
    let replay = session.save_replay();

    let mut rng = fastrand::Rng::with_seed(1);
    let mut seeks = Vec::new();
    for _ in 0..5000 {
        session.seek(Tick::new(rng.u64(..=end)));
        seeks.push(timed(|| assert!(session.advance().unwrap().arrived)));
    }
    seeks.sort();
    println!(
        "Ten hours of the arena, held from {}: a seek takes {:.2?}, and {:.2?} at worst. The replay has {:.1} MB.",
        session.held().start(),
        seeks[seeks.len() / 2],
        seeks[seeks.len() - 1],
        replay.len() as f64 / 1e6,
    );
    Ok(())
}
