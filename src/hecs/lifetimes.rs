//! Entities that have a [`Lifetime`].

use alloc::vec;

use ::hecs::{Entity, World};

use crate::gameplay::Lifetime;
use crate::sim::Step;
use crate::time::{SimTime, Ticks};

/// A system that despawns each entity whose [`Lifetime`] is over and can no longer be seen.
///
/// It goes in order of [`Entity`], so later spawns get the same ids in every run. It allocates
/// only in a tick in which over 1,024 go at once.
///
/// ```
/// use tickwarp::hecs::{HecsStepper, despawn_ended};
/// use tickwarp::prelude::*;
///
/// let mut clock = GameClock::new(TickRate::HZ_60);
/// let mut life = Lifetime::existing();
/// life.end(clock.now());
///
/// let mut stepper = HecsStepper::new(hecs::World::new(), ()).with_system(despawn_ended);
/// let shot = stepper.world_mut().spawn((life,));
/// clock.step(&mut stepper);
/// assert!(stepper.world().contains(shot));
/// clock.step(&mut stepper);
/// assert!(!stepper.world().contains(shot));
/// ```
pub fn despawn_ended<R>(world: &mut World, _: &mut R, step: &mut Step) {
    const ON_THE_STACK: usize = 1024;
    match ended(world, step.now()).count() {
        0 => {}
        count @ ..=ON_THE_STACK => {
            despawn_in_order(world, step.now(), &mut [Entity::DANGLING; ON_THE_STACK][..count]);
        }
        count => despawn_in_order(world, step.now(), &mut vec![Entity::DANGLING; count]),
    }
}

fn ended(world: &mut World, now: SimTime) -> impl Iterator<Item = Entity> {
    let lives = world.query_mut::<(Entity, &Lifetime)>().into_iter();
    lives.filter_map(move |(entity, life)| life.is_removable(now).then_some(entity))
}

fn despawn_in_order(world: &mut World, now: SimTime, list: &mut [Entity]) {
    list.iter_mut().zip(ended(world, now)).for_each(|(place, entity)| *place = entity);
    list.sort_unstable();
    for &mut entity in list {
        world.despawn(entity).expect("it was just found");
    }
}

/// How far a world may coast `from` a time, before [`despawn_ended`] has something to do.
pub fn ticks_until_despawn(world: &World, from: SimTime) -> Ticks {
    world.query::<&Lifetime>().iter().map(|life| life.coast_limit(from)).min().unwrap_or(Ticks::MAX)
}
