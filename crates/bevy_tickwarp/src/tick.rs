//! The one scope of a tick, for a frame, a rollback and a seek alike.

use bevy_app::FixedMain;
use bevy_ecs::prelude::*;
use tickwarp::{GameClock, SimTime, Step, Ticks, step_fn};

use crate::coast::{self, FixedCoast};
use crate::now::{Now, OpenStep, Phase};
use crate::parts::{Change, Parts};
use crate::times;

/// Runs the fixed schedules for `step`.
pub(crate) fn step(world: &mut World, step: &mut Step) {
    times::enter_fixed_time(world, step.now(), Ticks::ONE);
    in_scope(world, step, |world| world.run_schedule(FixedMain));
}

fn in_scope(world: &mut World, step: &mut Step, mut run_schedules: impl FnMut(&mut World)) {
    let now = step.now();
    step.lend(|open| {
        world.resource_mut::<OpenStep>().0 = Some(open);
        GameClock::starting_at(now).step(&mut step_fn(|twin| {
            twin.lend(|twin| {
                world.resource_mut::<Now>().set(Phase::Stepping(twin), now);
                Parts::each(world, |part, world| part.begin_tick(world, now));
                run_schedules(world);
                match world.resource_mut::<Now>().set(Phase::BetweenSteps, now + Ticks::ONE) {
                    Phase::Stepping(twin) => twin,
                    _ => unreachable!("only the plugin changes the phase"),
                }
            });
        }));
        world.resource_mut::<OpenStep>().0.take().expect("only the plugin closes the step")
    });
    Parts::each(world, |part, world| part.end_tick(world, step));
}

/// Coasts as far as the app and every part allow.
pub(crate) fn coast(world: &mut World, from: SimTime, limit: Ticks) -> Ticks {
    let mut ticks = if coast::is_allowed(world) { limit } else { return Ticks::ZERO };
    Parts::each(world, |part, world| {
        if ticks > Ticks::ZERO {
            ticks = ticks.min(part.coast_limit(world, from));
        }
    });
    if ticks > Ticks::ZERO {
        times::enter_fixed_time(world, from, ticks);
        world.resource_mut::<Now>().set(Phase::Coasting(ticks), from);
        // An app with nothing to bring up to date has no such schedule.
        _ = world.try_run_schedule(FixedCoast);
        world.resource_mut::<Now>().set(Phase::BetweenSteps, from + ticks);
    }
    ticks
}

/// Stands in for Bevy's system in `FixedMain`, which another plugin may run by hand to roll back.
pub(crate) fn run_fixed_main(world: &mut World) {
    if world.resource::<Now>().is_in_a_tick() {
        return FixedMain::run_fixed_main(world);
    }
    let repeated = times::tick_run_by_hand(world);
    let mut now = world.resource_mut::<Now>();
    let time = *now.latest();
    let phase = now.set(Phase::BetweenSteps, repeated);
    Parts::tell(world, Change::Rollback(repeated));
    GameClock::starting_at(repeated)
        .step(&mut step_fn(|step| in_scope(world, step, FixedMain::run_fixed_main)));
    world.resource_mut::<Now>().set(phase, time);
}
