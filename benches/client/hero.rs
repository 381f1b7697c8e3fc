//! The player that is predicted.

use tickwarp::prelude::*;

/// Its events are numbered shots.
pub type Event = Control<char, u32>;

/// It runs while `d` is held. The stick `x` and the mouse move it too, and `j` jumps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hero {
    pub controls: Controls<char>,
    pub state: State,
    pub sounds: Cues<u32>,
}

/// All that a snapshot has of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub place: i64,
    pub jumps: u32,
}

impl InputHandler<Event> for Hero {
    fn handle(&mut self, input: Input<Event>, step: &mut Step) {
        if let Some(shot) = self.controls.apply(step.now(), input.into_event()) {
            self.sounds.raise(step.now(), shot);
        }
    }
}

impl Hero {
    fn speed(&self) -> i64 {
        100 * i64::from(self.controls.is_held(&'d')) + i64::from(self.controls.axis(&'x'))
    }
}

impl FixedStepper for Hero {
    fn step(&mut self, step: &mut Step) {
        self.state.place += self.speed() + i64::from(self.controls.motion(step.now())[0]);
        self.state.jumps += u32::from(self.controls.was_pressed(step.now(), &'j'));
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        if self.speed() == 0 { limit } else { Ticks::ZERO }
    }
}
