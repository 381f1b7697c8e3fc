//! `Prediction`, `Inputs` and `Inbox`, on a world with keys, a mouse, cues, lives, halts and coasts.

mod cases;
mod connections;
mod packets;
mod promise;

use std::cell::Cell;

use tickwarp::gameplay::Lifetime;
use tickwarp::input::{Control, Controls};
use tickwarp::prelude::*;

/// Its own events are numbered shots.
pub type Event = Control<char, u32>;

thread_local! {
    /// The steps that any runner has run in this test.
    pub static STEPS: Cell<u64> = const { Cell::new(0) };
}

/// It runs at 6 m/s at 60 Hz while `d` is held, and the mouse moves it too.
#[derive(Clone, Debug, PartialEq)]
pub struct Runner {
    pub controls: Controls<char>,
    pub millimetres: i64,
    pub place: Interpolated<f64>,
    pub shot: Option<Lifetime>,
    pub sounds: Cues<u32>,
}

impl Runner {
    pub fn new() -> Self {
        let (controls, place, sounds) = (Controls::new(), Interpolated::new(0.0), Cues::new());
        Self { controls, millimetres: 0, place, shot: None, sounds }
    }

    pub fn put_at(&mut self, millimetres: i64) {
        if std::mem::replace(&mut self.millimetres, millimetres) != millimetres {
            self.place.teleport(millimetres as f64 / 1000.0);
        }
    }

    /// All that a snapshot has. The controls are the client's own business.
    pub fn take_from(&mut self, server: &Self) {
        self.put_at(server.millimetres);
        self.shot = server.shot;
    }
}

impl InputHandler<Event> for Runner {
    fn handle(&mut self, input: Input<Event>, step: &mut Step) {
        if let Some(number) = self.controls.apply(step.now(), input.into_event()) {
            let mut life = Lifetime::new(step.now());
            life.end(step.now() + Ticks::new(5));
            self.shot = Some(life);
            self.sounds.raise(step.now(), number);
            step.halt();
        }
    }
}

impl FixedStepper for Runner {
    fn step(&mut self, step: &mut Step) {
        STEPS.set(STEPS.get() + 1);
        self.shot.take_if(|life| life.is_removable(step.now()));
        self.millimetres += i64::from(self.controls.motion(step.now())[0]);
        self.millimetres += 100 * i64::from(self.controls.is_held(&'d'));
        self.place.set(step.now(), self.millimetres as f64 / 1000.0);
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if self.controls.is_held(&'d') || self.shot.is_some() { Ticks::ZERO } else { limit }
    }
}
