//! One run of the program, on manual time: a title screen, a new game, and play to the last tick.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tickwarp::{ManualSource, Recording, SimulationClock, Tick, Ticks, TimeScale};

use crate::game::RATE;
use crate::game::state::Command;
use crate::hud::Hud;
use crate::outcome::Outcome;
use crate::player::Player;

pub const MAX_TICKS: u64 = 100_000_000;
const MAX_FRAMES: f64 = 1e8;

pub struct Session {
    pub seed: u64,
    pub end: Tick,
    /// Frame times, played round and round.
    pub frames: Vec<Duration>,
    pub warp: TimeScale,
    pub save_at: Option<Tick>,
    pub replay: Option<Recording<Command>>,
    pub records: bool,
}

impl Session {
    /// The bot at 60 fps and 1×.
    pub fn new(seed: u64, end: Tick) -> Self {
        let frames = vec![Duration::from_secs(1) / 60];
        Self {
            seed,
            end,
            frames,
            warp: TimeScale::REAL_TIME,
            save_at: None,
            replay: None,
            records: false,
        }
    }

    pub fn play(self) -> Result<Outcome> {
        self.check_limits()?;
        let time = ManualSource::new();
        let mut clock = SimulationClock::new(time.clone(), RATE);

        // A demo plays behind the title screen, and `reset` must leave no trace of it.
        clock.run_ticks(Ticks::new(120), &mut Player::bot(0, clock.time())?);
        clock.reset();
        let mut player = match self.replay {
            Some(recording) => Player::replay(self.seed, clock.time(), recording)?,
            None => Player::bot(self.seed, clock.time())?,
        };

        let (mut hud, mut coasted) = (Hud::default(), Ticks::ZERO);
        let mut frames = self.frames.iter().cycle();
        for (stop, saves) in
            self.save_at.map(|tick| (tick, true)).into_iter().chain([(self.end, false)])
        {
            clock.set_time_scale(self.warp);
            clock.pause_at(stop)?;
            while clock.tick() < stop {
                time.advance(*frames.next().context("there are no frames")?);
                coasted += clock.advance(&mut player).coasted;
                clock.present(player.game().view(), &mut hud);
                player.check()?;
            }
            if saves {
                let bytes = player.save(clock.save())?;
                clock = SimulationClock::new(time.clone(), RATE);
                clock.load(&player.load(&bytes)?)?;
            }
        }
        let recording = if self.records { player.recording()? } else { None };
        Ok(Outcome {
            game: player.into_game(),
            now: clock.time(),
            recording,
            hud,
            coasted: Some(coasted),
        })
    }

    fn check_limits(&self) -> Result<()> {
        let end = self.end;
        ensure!(end.get() <= MAX_TICKS, "{end} ticks is past the limit of {MAX_TICKS}");
        if let Some(save_at) = self.save_at {
            ensure!(save_at <= end, "--save-at {save_at} is after the last tick, {end}");
        }
        if let Some(last) = self.replay.as_ref().map(|recording| recording.end().tick()) {
            ensure!(end <= last, "--ticks {end} is after the recording's last tick, {last}");
        }
        ensure!(
            self.warp > TimeScale::ZERO,
            "--warp 0 holds time still, so the game would never end"
        );
        // What the stall guard drops from a long frame buys no ticks.
        let usable = self.frames.iter().map(|frame| {
            (frame.as_secs_f64() * self.warp.as_f64()).min(0.1 * self.warp.as_f64().max(1.0))
        });
        let frames = end.get() as f64 * RATE.tick_secs_f64() / usable.sum::<f64>()
            * self.frames.len() as f64;
        ensure!(
            frames <= MAX_FRAMES,
            "this would take {frames:.1e} frames, past the limit of {MAX_FRAMES:.0e}; raise --warp, or lower --fps or --ticks"
        );
        Ok(())
    }
}
