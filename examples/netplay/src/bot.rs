//! A player who turns and shoots by what is drawn, and notes how the game feels.

use std::collections::BTreeSet;
use std::ops::Range;

use tickwarp::prelude::*;

use crate::client::{Drawn, Player};
use crate::game::{SPEED, Shot, Stick, target_of};
use crate::viewing::Viewing;

/// In seconds.
const SHOOT_EVERY: f64 = 0.17;
const RECONNECTS_AFTER: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct Role {
    /// If not, it looks at its own runner in the snapshots, and asks for no compensation.
    pub predicts: bool,
    pub fps: u32,
    pub reconnects: bool,
}

/// All times are seconds on the server's source.
pub struct Bot {
    pub player: usize,
    pub role: Role,
    time: InstantSource,
    /// After this it only holds its stick.
    counted: Range<f64>,
    pub direction: i32,
    next_turn: f64,
    next_shot: f64,
    /// When it made the turn that is not yet drawn.
    turned: Option<f64>,
    /// The last frame's time, and where it drew the player.
    last: (f64, f64),
    pub viewing: Viewing,
    pub feel: Feel,
}

#[derive(Clone, Debug, Default)]
pub struct Feel {
    /// From each turn of the stick to the first frame that showed it, while the game ran at real time.
    pub answers: Vec<f64>,
    pub corrections: u32,
    pub joins: u32,
    /// In metres, beyond what running explains.
    pub largest_jump: f64,
    pub skids: Vec<u32>,
    pub knocks: Vec<Tick>,
}

impl Feel {
    pub fn heard_twice(&self) -> usize {
        self.sounds()
            - BTreeSet::from_iter(&self.skids).len()
            - BTreeSet::from_iter(&self.knocks).len()
    }

    pub fn sounds(&self) -> usize {
        self.skids.len() + self.knocks.len()
    }
}

impl Bot {
    pub fn new(player: usize, role: Role, time: InstantSource, counted: Range<f64>) -> Self {
        Self {
            player,
            role,
            time,
            counted,
            direction: 1,
            next_turn: 1.0,
            next_shot: 1.0,
            turned: None,
            last: (0.0, 0.0),
            viewing: Viewing::new(time),
            feel: Feel::default(),
        }
    }

    pub fn play(&mut self, drawn: &Drawn, player: &mut Player) {
        let (now, frame) = (self.time.now().as_secs_f64(), &drawn.frame);
        self.feel.joins += u32::from(frame.own_at.is_cut());
        if now < self.counted.end {
            self.note(now, drawn, player);
            if now >= self.next_turn {
                (self.direction, self.turned) = (-self.direction, Some(now));
                self.next_turn = now + 0.61 + 0.07 * self.player as f64;
            }
            if now >= self.next_shot {
                self.next_shot = now + SHOOT_EVERY;
                // It aims exactly at what it draws. A shot in a pause is refused.
                let aim = frame.view.places[target_of(self.player)];
                _ = player.client.input(Control::Event(Shot {
                    aim,
                    seen: self.role.predicts.then_some(frame.seen),
                }));
            }
        } else if self.role.reconnects && now > self.counted.end + RECONNECTS_AFTER {
            (*player, self.role.reconnects) = (Player::new(self.player), false);
        }
        player
            .client
            .input(Control::Axis(Stick, self.direction))
            .expect("a level is never refused");
    }

    fn note(&mut self, now: f64, drawn: &Drawn, player: &Player) {
        let frame = &drawn.frame;
        let (own, heading) = match self.role.predicts {
            true => (drawn.own, player.client.world().heading),
            false => (frame.view.places[self.player], frame.view.headings[self.player]),
        };
        let (then, was) = std::mem::replace(&mut self.last, (now, own));
        self.viewing.saw(frame.view_at.as_secs_f64());
        self.feel.skids.extend(&drawn.skids);
        self.feel.knocks.extend(drawn.knocks.iter().map(|time| time.tick()));
        let is_counted = self.counted.contains(&now);
        self.turned =
            self.turned.filter(|_| is_counted && player.client.speed() == TimeScale::REAL_TIME);
        if is_counted {
            let has_turned = heading.direction == self.direction;
            self.feel.answers.extend(self.turned.take_if(|_| has_turned).map(|at| now - at));
            self.feel.largest_jump =
                self.feel.largest_jump.max((own - was).abs() - SPEED * (now - then));
            self.feel.corrections += u32::from(frame.before.is_some());
        }
    }
}
