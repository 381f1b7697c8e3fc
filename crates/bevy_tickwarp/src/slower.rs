//! Systems that run at a tick rate of their own.

use bevy_app::{App, FixedMainScheduleOrder, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use tickwarp::TickRate;

use crate::now::OpenStep;
use crate::{tick, times};

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AtRate(pub TickRate);

/// It comes after `FixedUpdate`.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct OtherRates;

/// In the order in which they run.
#[derive(Resource, Default)]
pub(crate) struct Rates(pub Vec<TickRate>);

pub(crate) fn schedule_for(app: &mut App, rate: TickRate) -> AtRate {
    if !app.world().contains_resource::<Rates>() {
        app.init_resource::<Rates>().add_systems(OtherRates, run_each);
        app.world_mut()
            .resource_mut::<FixedMainScheduleOrder>()
            .insert_after(FixedUpdate, OtherRates);
    }
    let mut rates = app.world_mut().resource_mut::<Rates>();
    if !rates.0.contains(&rate) {
        rates.0.push(rate);
    }
    AtRate(rate)
}

fn run_each(world: &mut World) {
    let mut step = world.resource_mut::<OpenStep>().0.take().expect("it runs in a tick");
    for index in 0..world.resource::<Rates>().0.len() {
        let rate = world.resource::<Rates>().0[index];
        step.at_rate(rate, |step| {
            times::with_the_delta_of(world, rate, |world| {
                tick::lend(world, step, |world| world.run_schedule(AtRate(rate)))
            });
        });
    }
    world.resource_mut::<OpenStep>().0 = Some(step);
}
