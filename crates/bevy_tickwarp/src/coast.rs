use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::BoxedSystem;
use tickwarp::{SimTime, Ticks};

/// The schedule that runs in place of the ticks that the clock jumps over.
///
/// Its systems take a [`Coast`](crate::Coast), and must leave exactly the state that so many steps
/// would. It runs only in an app that has a [limit](crate::TickwarpAppExt::add_coast_limit).
///
/// ```
/// use std::time::Duration;
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Resource, Default)]
/// struct Ore(u64);
///
/// let mut app = App::new();
/// app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()))
///     .init_resource::<Ore>()
///     .add_systems(FixedUpdate, |mut ore: ResMut<Ore>| ore.0 += 1)
///     .add_systems(FixedCoast, |mut ore: ResMut<Ore>, coast: Coast| ore.0 += coast.ticks().get())
///     .add_coast_limit(|_: In<SimTime>| Ticks::MAX);
///
/// app.insert_resource(bevy_time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
/// app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(100_000.0);
/// app.update(); // Bevy's first frame has no length
/// app.update();
/// assert_eq!(app.world().resource::<Ore>().0, 64_000);
/// ```
#[derive(ScheduleLabel, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FixedCoast;

type Limit = BoxedSystem<In<SimTime>, Ticks>;

#[derive(Resource, Default)]
struct Limits(Vec<Limit>);

pub(crate) fn add_limit(world: &mut World, mut limit: Limit) {
    limit.initialize(world);
    world.get_resource_or_init::<Limits>().0.push(limit);
}

/// The least of the app's limits. One that cannot run, as for want of a resource, allows no coast.
pub(crate) fn limit(world: &mut World, from: SimTime) -> Ticks {
    let Some(mut kept) = world.get_resource_mut::<Limits>() else { return Ticks::ZERO };
    let mut limits = std::mem::take(&mut kept.0);
    let least = limits.iter_mut().map(|limit| limit.run(from, world).unwrap_or(Ticks::ZERO)).min();
    world.resource_mut::<Limits>().0 = limits;
    least.unwrap_or(Ticks::ZERO)
}
