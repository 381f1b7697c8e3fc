//! The one scope of a tick, for a frame, a rollback and a seek alike.

use bevy_app::FixedMain;
use bevy_ecs::prelude::*;
use tickwarp::{GameClock, SimTime, Step, Ticks, step_fn};

use crate::clock::Clock;
use crate::coast::{self, FixedCoast};
use crate::now::{Now, OpenStep, Phase};
use crate::parts::{Change, Parts};
use crate::states::GameStates;
use crate::times;

/// Runs the fixed schedules for `step`, and then the changes of state that they ask for.
pub(crate) fn step(world: &mut World, step: &mut Step) {
    times::enter_fixed_time(world, step.now(), Ticks::ONE);
    GameStates::around(world, step, Ticks::ONE, |world, step| {
        run_schedules(world, step, |world| world.run_schedule(FixedMain));
    });
}

/// Runs an input's handlers, and then the changes of state that they ask for.
pub(crate) fn handle(world: &mut World, step: &mut Step, run_handlers: impl FnMut(&mut World)) {
    Parts::each(world, |part, world| part.begin_handling(world));
    times::with_the_delta_of(world, step.now().rate(), |world| {
        GameStates::around(world, step, Ticks::ZERO, |world, step| lend(world, step, run_handlers));
    });
}

fn run_schedules(world: &mut World, step: &mut Step, run: fn(&mut World)) {
    let now = step.now();
    lend(world, step, |world| {
        Parts::each(world, |part, world| part.begin_tick(world, now));
        run(world);
    });
    world.resource_mut::<Now>().time = now + Ticks::ONE;
    if Parts::used(world).input {
        Parts::each(world, |part, world| part.end_tick(world));
    }
}

/// Puts `step` where systems find it, while `run` lasts.
pub(crate) fn lend(world: &mut World, step: &mut Step, mut run: impl FnMut(&mut World)) {
    let now = step.now();
    step.lend(|open| {
        world.resource_mut::<OpenStep>().0 = Some(open);
        GameClock::starting_at(now).step(&mut step_fn(|twin| {
            twin.lend(|twin| {
                let mut shown = world.resource_mut::<Now>();
                let (time, phase) = (shown.time, shown.set(Phase::Stepping(twin), now));
                run(world);
                match world.resource_mut::<Now>().set(phase, time) {
                    Phase::Stepping(twin) => twin,
                    _ => unreachable!("only the plugin changes the phase"),
                }
            });
        }));
        world.resource_mut::<OpenStep>().0.take().expect("only the plugin closes the step")
    });
}

/// Coasts as far as the app and every part allow.
pub(crate) fn coast(world: &mut World, from: SimTime, limit: Ticks) -> Ticks {
    let mut ticks = if coast::is_allowed(world) { limit } else { return Ticks::ZERO };
    world.resource_mut::<Now>().set(Phase::Coasting(Ticks::ZERO), from);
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
    }
    world.resource_mut::<Now>().set(Phase::OutsideTicks, from + ticks);
    ticks
}

/// Stands in for Bevy's system in `FixedMain`, which another plugin may run by hand to roll back.
pub(crate) fn run_fixed_main(world: &mut World) {
    if world.resource::<Now>().is_in_a_tick() {
        return FixedMain::run_fixed_main(world);
    }
    let repeated = times::tick_run_by_hand(world);
    let time = *world.resource::<Now>().latest();
    Clock::tell_the_time(world, repeated);
    Parts::tell(world, Change::Rollback(repeated));
    GameClock::starting_at(repeated)
        .step(&mut step_fn(|step| run_schedules(world, step, FixedMain::run_fixed_main)));
    Clock::tell_the_time(world, time);
}
