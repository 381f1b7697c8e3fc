//! Running the game: its clock, its input, its past and its save file.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::sync::Moment;
use xxhash_rust::xxh3::xxh3_64;

use crate::game::{self, Button, Command, Game, RATE, View};

const REWIND_MEMORY: usize = 64_000_000;
const NOTICE_LASTS: Duration = Duration::from_secs(3);

pub struct Session<S> {
    clock: SimulationClock<S>,
    timeline: Timeline<Game, Command>,
    queue: ControlQueue<Button, Angle>,
    notice: (String, Duration),
    /// How fast time runs backwards, if it does.
    pub rewind: Option<TimeScale>,
    pub is_naive: bool,
}

/// What the picture needs to know of a frame.
#[derive(Clone, Copy)]
pub struct Frame {
    pub at: PresentationInstant,
}

fn timeline(game: Game, clock: &SimulationClock<impl TimeSource>) -> Timeline<Game, Command> {
    let keyframe = |game: &Game| {
        Keyframe::saved(game::to_bytes(game), |game, bytes| {
            *game = game::from_bytes(bytes).expect("a keyframe loads")
        })
    };
    let timeline = Timeline::new(game, clock, REWIND_MEMORY, keyframe).expect("a level is small");
    // A rewind seeks in every frame, so keyframes must be close.
    timeline.with_keyframe_spacing(Ticks::new(15))
}

impl<S: TimeSource> Session<S> {
    pub fn new(source: S) -> Self {
        let clock =
            ClockBuilder::new(RATE).smoothing(true).build(source).expect("no limit is zero");
        Self {
            timeline: timeline(game::new_game(), &clock),
            clock,
            queue: ControlQueue::new(),
            notice: Default::default(),
            rewind: None,
            is_naive: false,
        }
    }

    pub fn view(&self) -> &View {
        self.timeline.world().view()
    }

    pub fn run_frame(&mut self) -> Frame {
        let delta = if let Some(speed) = self.rewind {
            let delta = self.clock.measure_frame();
            self.go_back(delta.as_secs_f64() * speed.as_f64());
            delta
        } else {
            self.clock.advance(&mut self.queue.feed(&self.clock, &mut self.timeline)).smoothed_delta
        };
        self.notice.1 = self.notice.1.saturating_sub(delta);

        // The naive way draws the latest tick as it is. Motion judders, and shots stop short.
        let latest = self.clock.render_time_at(1.0).expect("1 is an alpha");
        let at = if self.is_naive { latest } else { self.clock.render_time() };
        Frame { at }
    }

    fn go_back(&mut self, secs: f64) {
        let start = self.timeline.start();
        let ticks =
            (self.clock.render_time().secs_since(start) - secs).max(0.0) / RATE.tick_secs_f64();
        let target = Moment::new(start.tick() + Ticks::new(ticks as u64), ticks.fract());
        self.timeline
            .seek_to_moment(&mut self.clock, target)
            .expect("the timeline holds its own past");
        self.timeline.branch();
    }

    pub fn send(&mut self, command: Command) {
        if !self.clock.is_paused() {
            self.queue.push(command).expect("each tick empties the queue");
        }
    }

    pub fn aim(&mut self, aim: Angle) {
        self.send(Control::Event(aim));
    }

    pub fn toggle_pause(&mut self) {
        self.clock.set_paused(!self.clock.is_paused());
    }

    pub fn new_game(&mut self) {
        self.clock.reset();
        self.start_on(game::new_game());
    }

    pub fn save(&mut self, path: &Path) {
        let contents = (self.clock.save(), game::to_bytes(self.timeline.world()));
        let write = || -> Result<()> {
            let bytes = postcard::to_stdvec(&contents)?;
            // A write that fails must not harm the last save.
            let draft = path.with_extension("draft");
            fs::write(&draft, [&xxh3_64(&bytes).to_le_bytes(), &bytes[..]].concat())?;
            Ok(fs::rename(draft, path)?)
        };
        self.tell("Saved", write().with_context(|| format!("Cannot save to {}", path.display())));
    }

    pub fn load(&mut self, path: &Path) {
        let mut read = || -> Result<()> {
            let file = fs::read(path)?;
            let (checksum, bytes) = file.split_first_chunk().unwrap_or((&[0; 8], &[]));
            ensure!(*checksum == xxh3_64(bytes).to_le_bytes(), "it is damaged, or is not a save");
            let (clock, game): (ClockSave, &[u8]) = postcard::from_bytes(bytes)?;
            let game = game::from_bytes(game)?;
            self.clock.load(&clock)?;
            self.start_on(game);
            Ok(())
        };
        let outcome = read().with_context(|| format!("Cannot load {}", path.display()));
        self.tell("Loaded", outcome);
    }

    /// What is special about this frame, in words.
    pub fn caption(&self) -> String {
        let parts = [
            (self.rewind.is_some(), "Rewinding"),
            (self.clock.is_paused(), "Paused"),
            (self.is_naive, "Drawing the naive way"),
            (!self.notice.1.is_zero(), &self.notice.0),
        ];
        parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join("  -  ")
    }

    fn start_on(&mut self, game: Game) {
        self.timeline = timeline(game, &self.clock);
    }

    fn tell(&mut self, success: &str, outcome: Result<()>) {
        self.notice =
            (outcome.map_or_else(|error| format!("{error:#}"), |()| success.into()), NOTICE_LASTS);
    }
}
