//! Entities that have a [`Lifetime`].

use ::hecs::{Entity, World};

use super::order::by_entity;
use crate::gameplay::Lifetime;
use crate::sim::Step;
use crate::time::{SimTime, Ticks};

/// A system that despawns each entity whose [`Lifetime`] is over and can no longer be seen.
///
/// It goes in order of [`Entity`], so later spawns get the same ids in every run.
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
    let lives = world.query_mut::<(Entity, &Lifetime)>().into_iter();
    let ended =
        lives.filter_map(|(entity, life)| life.is_removable(step.now()).then_some((entity, ())));
    for (entity, ()) in by_entity(ended) {
        world.despawn(entity).expect("it was just found");
    }
}

/// How far a world may coast `from` a time, before [`despawn_ended`] has something to do.
pub fn ticks_until_despawn(world: &World, from: SimTime) -> Ticks {
    let first = world.query::<&Lifetime>().iter().filter_map(|life| life.removal(from)).min();
    first.map_or(Ticks::MAX, |tick| from.tick().until(tick))
}
