//! The time, as the plugin shows it to systems. They only read it, so all parameters combine.

use std::mem;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use tickwarp::{ClockSave, PresentationInstant, SimTime, Step, Ticks};

/// Where the user has moved the clock since the plugin last looked. It only grows, so a system can
/// have a reference to the latest time while it also moves the clock.
pub(crate) type Moves = Arc<boxcar::Vec<SimTime>>;

#[derive(Resource, Debug)]
pub(crate) struct Now {
    pub phase: Phase,
    /// The step's time, a coast's start, or where the plugin left the clock.
    pub time: SimTime,
    pub moves: Moves,
    /// That of the latest picture.
    pub at: PresentationInstant,
    pub detour: Option<Detour>,
}

#[derive(Debug)]
pub(crate) enum Phase {
    OutsideTicks,
    /// A twin of the [`OpenStep`], for the systems that only read.
    Stepping(Step),
    /// It has no ticks while the limits are asked.
    Coasting(Ticks),
    /// The change of state that the step of this time has asked for.
    Transition(SimTime),
    /// One that an input's handler has asked for, in a tick that is yet to be stepped.
    EarlyTransition(ClockSave),
}

/// Why the game is being changed outside a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detour {
    /// A seek, a rewind or a load.
    Travel,
    /// It comes back to where it was, and must leave no trace.
    Recording,
}

/// The step that takes stamps and halts.
#[derive(Resource, Debug, Default)]
pub(crate) struct OpenStep(pub Option<Step>);

impl Now {
    pub fn latest(&self) -> &SimTime {
        self.moves
            .count()
            .checked_sub(1)
            .and_then(|last| self.moves.get(last))
            .unwrap_or(&self.time)
    }

    pub fn set(&mut self, phase: Phase, time: SimTime) -> Phase {
        self.time = time;
        mem::replace(&mut self.phase, phase)
    }

    pub fn is_in_a_tick(&self) -> bool {
        matches!(self.phase, Phase::Stepping(_) | Phase::Coasting(_))
    }

    /// The time of the step or the coast that what happens now is part of.
    pub fn cause(&self) -> Option<SimTime> {
        match self.phase {
            Phase::OutsideTicks => None,
            Phase::Stepping(_) | Phase::Coasting(_) => Some(self.time),
            Phase::Transition(step) => Some(step),
            Phase::EarlyTransition(clock) => Some(clock.time()),
        }
    }

    #[track_caller]
    pub fn step(&self, user: &str) -> &Step {
        let Phase::Stepping(step) = &self.phase else { outside_a_step(user) };
        step
    }
}

#[track_caller]
pub(crate) fn outside_a_step(user: &str) -> ! {
    panic!(
        "`{user}` was used outside the fixed schedules, where there is no tick. Move the system to \
         `FixedUpdate`, or take a `SimNow`, which works anywhere. To draw, take a `RenderTime`; in \
         `FixedCoast`, take a `Coast`"
    )
}
