//! Who plays the game: the bot, or a recording.

use anyhow::{Context, Result};
use tickwarp::{
    ClockSave, FixedStepper, InputHandler, InputQueue, Recorder, Recording, Replay, SimTime, Step,
    Tick, Ticks,
};

use crate::bot::Bot;
use crate::game::state::Command;
use crate::game::{self, Game, GameSave};

pub enum Player {
    Bot { bot: Bot, queue: InputQueue<Command>, recorder: Recorder<Game, Command> },
    Replay(Replay<Game, Command>),
}

impl Player {
    pub fn bot(seed: u64, now: SimTime) -> Result<Self> {
        let recorder =
            Recorder::new(game::new_game(seed, now)?, now, Ticks::new(60), game::digest)?;
        Ok(Self::Bot { bot: Bot::new(seed), queue: InputQueue::new(), recorder })
    }

    pub fn replay(seed: u64, now: SimTime, recording: Recording<Command>) -> Result<Self> {
        Ok(Self::Replay(Replay::new(game::new_game(seed, now)?, now, recording, game::digest)?))
    }

    pub fn game(&self) -> &Game {
        match self {
            Self::Bot { recorder, .. } => recorder.world(),
            Self::Replay(replay) => replay.world(),
        }
    }

    pub fn into_game(self) -> Game {
        match self {
            Self::Bot { recorder, .. } => recorder.into_world(),
            Self::Replay(replay) => replay.into_world(),
        }
    }

    /// What the bot has played.
    pub fn recording(&self) -> Result<Option<Recording<Command>>> {
        let Self::Bot { recorder, .. } = self else { return Ok(None) };
        Ok(Some(recorder.to_recording()?))
    }

    /// The error of a replay that has gone wrong.
    pub fn check(&self) -> Result<()> {
        if let Self::Replay(replay) = self {
            replay.outcome().transpose()?;
        }
        Ok(())
    }

    /// The clock, the game and the bot as bytes. Between ticks the queue is empty.
    pub fn save(&self, clock: ClockSave) -> Result<Vec<u8>> {
        let bot = if let Self::Bot { bot, .. } = self { Some(bot) } else { None };
        Ok(postcard::to_stdvec(&(clock, GameSave::of(self.game())?, bot))?)
    }

    /// Puts a new game and bot, made from `bytes` alone, in place of these.
    pub fn load(&mut self, bytes: &[u8]) -> Result<ClockSave> {
        let (clock, game, saved_bot): (ClockSave, GameSave, Option<Bot>) =
            postcard::from_bytes(bytes)?;
        match self {
            Self::Bot { bot, recorder, .. } => {
                *bot = saved_bot.context("the save has no bot")?;
                *recorder.world_mut() = game.into_game();
            }
            Self::Replay(replay) => *replay.world_mut() = game.into_game(),
        }
        Ok(clock)
    }
}

impl FixedStepper for Player {
    fn step(&mut self, step: &mut Step) {
        match self {
            Self::Bot { bot, queue, recorder } => {
                for command in bot.decide(recorder.world(), step.now()).into_iter().flatten() {
                    queue.push(command).expect("each step empties the queue");
                }
                while let Some(input) = queue.pop_due(step.tick()) {
                    recorder.handle(input, step);
                }
                recorder.step(step);
            }
            Self::Replay(replay) => replay.step(step),
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        match self {
            Self::Bot { bot, recorder, .. } => {
                recorder.coast(from, limit.min(from.tick().until(bot.next_look)))
            }
            Self::Replay(replay) => replay.coast(from, limit),
        }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        match self {
            Self::Bot { recorder, .. } => recorder.is_ready(tick),
            Self::Replay(replay) => replay.is_ready(tick),
        }
    }
}
