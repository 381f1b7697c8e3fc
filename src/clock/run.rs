//! Run: the steps and coasts of a plan.

use super::FramePlan;
use crate::pacing::WorkWatch;
use crate::sim::{FixedStepper, GameClock, offer_coast};
use crate::source::TimeSource;
use crate::time::{Tick, Ticks};

/// What was run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub stepped: Ticks,
    pub coasted: Ticks,
    pub halted: bool,
}

impl Run {
    pub fn ticks(self) -> Ticks {
        self.stepped + self.coasted
    }
}

/// Runs `plan`, which must not lead past `Tick::MAX`, for as long as `watch` allows.
#[inline]
pub(super) fn run<W: FixedStepper + ?Sized>(
    plan: FramePlan,
    game: &mut GameClock,
    world: &mut W,
    mut watch: Option<&mut WorkWatch<'_, impl TimeSource>>,
) -> Run {
    // Bare counts, because nothing here can saturate and this loop runs for every tick.
    let (mut left, mut stepped, mut halted) = (plan.wanted.get(), 0, false);
    while left > 0
        && stepped < plan.budget.get()
        && !halted
        && watch.as_deref_mut().is_none_or(WorkWatch::allows_a_step)
        && world.is_ready(game.now().tick())
    {
        let coasted = offer_coast(world, game.now(), Ticks::new(left - 1));
        game.skip(coasted);
        halted = game.step_until_halt(world);
        left -= coasted.get() + 1;
        stepped += 1;
    }
    let coasted = Ticks::new(plan.wanted.get() - left - stepped);
    Run { stepped: Ticks::new(stepped), coasted, halted }
}

/// Runs towards `target` through any halt, for at most `steps` and while the world is ready.
pub(crate) fn run_towards(
    world: &mut impl FixedStepper,
    game: &mut GameClock,
    target: Tick,
    mut steps: Ticks,
) {
    loop {
        let plan = FramePlan { wanted: game.now().tick().until(target), budget: steps };
        let ran = run(plan, game, world, None::<&mut WorkWatch<&dyn TimeSource>>);
        steps -= ran.stepped;
        if !ran.halted {
            return;
        }
    }
}
