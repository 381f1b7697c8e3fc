//! A player who turns and shoots by what is drawn, and notes how the game feels.

use std::ops::Range;

use tickwarp::prelude::*;

use crate::game::{Action, SPEED, Shot, target_of};
use crate::session::Drawn;
use crate::viewing::Viewing;

/// In seconds.
const SHOOT_EVERY: f64 = 0.17;

/// All times are seconds on the server's source.
pub struct Bot {
    player: usize,
    time: InstantSource,
    counted: Range<f64>,
    turns: u32,
    next_turn: f64,
    next_shot: f64,
    /// When the turn was pressed that is not yet drawn.
    pressed: Option<f64>,
    /// The last frame's time, and where it drew the player.
    last: (f64, f64),
    pub viewing: Viewing,
    pub feel: Feel,
}

#[derive(Clone, Debug, Default)]
pub struct Feel {
    /// From each press to the first frame that showed it, while the game ran at real time.
    pub answers: Vec<f64>,
    pub corrections: u32,
    /// In metres, beyond what running explains.
    pub largest_jump: f64,
    pub skids: Vec<u32>,
}

impl Feel {
    pub fn heard_twice(&self) -> usize {
        self.skids.len() - std::collections::BTreeSet::from_iter(&self.skids).len()
    }
}

impl Bot {
    pub fn new(player: usize, time: InstantSource, counted: Range<f64>) -> Self {
        Self {
            player,
            time,
            counted,
            turns: 0,
            next_turn: 1.0,
            next_shot: 1.0,
            pressed: None,
            last: (0.0, 0.0),
            viewing: Viewing::new(time),
            feel: Feel::default(),
        }
    }

    pub fn look_at(&mut self, drawn: &Drawn) -> Option<Action> {
        let now = self.time.now().as_secs_f64();
        self.note(now, drawn);
        if now >= self.next_turn && drawn.is_at_real_time {
            (self.turns, self.pressed) = (self.turns + 1, Some(now));
            self.next_turn = now + 0.61 + 0.07 * self.player as f64;
            Some(Action::Turn)
        } else if now >= self.next_shot && drawn.has_ticked {
            self.next_shot = now + SHOOT_EVERY;
            // It aims exactly at what it draws.
            Some(Action::Shoot(Shot {
                aim: drawn.others[target_of(self.player)],
                seen: drawn.seen,
            }))
        } else {
            None
        }
    }

    fn note(&mut self, now: f64, drawn: &Drawn) {
        let (then, was) = std::mem::replace(&mut self.last, (now, drawn.own));
        self.viewing.saw(drawn.others_at.as_secs_f64());
        self.feel.skids.extend(&drawn.skids);
        if !self.counted.contains(&now) {
            self.pressed = None;
            return;
        }
        let (moved, has_turned) = (drawn.own - was, drawn.turns == self.turns);
        self.pressed = self.pressed.filter(|_| drawn.is_at_real_time);
        self.feel.answers.extend(self.pressed.take_if(|_| has_turned).map(|at| now - at));
        self.feel.largest_jump = self.feel.largest_jump.max(moved.abs() - SPEED * (now - then));
        self.feel.corrections = drawn.corrections;
    }
}
