//! The time, as the plugin shows it to systems. They only read it, so all parameters combine.

use std::sync::{Arc, OnceLock};

use bevy_ecs::prelude::*;
use tickwarp::{PresentationInstant, SimTime, Step, Ticks};

#[derive(Resource, Debug)]
pub(crate) struct Now {
    pub phase: Phase,
    /// The step's time, a coast's start, or where the plugin left the clock.
    pub time: SimTime,
    pub moves: Moves,
}

#[derive(Debug)]
pub(crate) enum Phase {
    Drawing(PresentationInstant),
    /// A twin of the [`OpenStep`], for the systems that only read.
    Stepping(Step),
    Coasting(Ticks),
    BetweenSteps,
}

/// The step that takes stamps and halts.
#[derive(Resource, Debug, Default)]
pub(crate) struct OpenStep(pub Option<Step>);

/// Where the clock has been moved since some point, as a list that only grows. So a system can have
/// a reference to the latest time while it also moves the clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves(Arc<OnceLock<(SimTime, Moves)>>);

impl Moves {
    /// Adds a move, and goes on from the new end of the list.
    pub fn push(&mut self, time: SimTime) {
        *self = self.0.get_or_init(|| (time, Self::default())).1.clone();
    }

    pub fn skip_to_the_end(&mut self) {
        while let Some((_, rest)) = self.0.get() {
            *self = rest.clone();
        }
    }
}

impl Now {
    pub fn latest(&self) -> &SimTime {
        let (mut time, mut moves) = (&self.time, &self.moves);
        while let Some(next) = moves.0.get() {
            (time, moves) = (&next.0, &next.1);
        }
        time
    }

    pub fn set(&mut self, phase: Phase, time: SimTime) -> Phase {
        self.moves.skip_to_the_end();
        self.time = time;
        std::mem::replace(&mut self.phase, phase)
    }

    pub fn is_in_a_tick(&self) -> bool {
        matches!(self.phase, Phase::Stepping(_) | Phase::Coasting(_))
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
