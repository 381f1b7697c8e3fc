use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::BoxedSystem;
use tickwarp::{SimTime, Ticks};

use crate::parts::{Part, Parts};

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

struct Limit(BoxedSystem<In<SimTime>, Ticks>);

/// An app with no limit never coasts.
#[derive(Resource)]
struct HasALimit;

pub(crate) fn add_limit(world: &mut World, mut limit: BoxedSystem<In<SimTime>, Ticks>) {
    limit.initialize(world);
    world.insert_resource(HasALimit);
    Parts::add(world, Limit(limit));
}

pub(crate) fn is_allowed(world: &World) -> bool {
    world.contains_resource::<HasALimit>()
}

impl Part for Limit {
    /// One that cannot run, as for want of a resource, allows no coast.
    fn coast_limit(&mut self, world: &mut World, from: SimTime) -> Ticks {
        self.0.run(from, world).unwrap_or(Ticks::ZERO)
    }
}
