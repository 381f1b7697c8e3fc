//! Bevy's delayed commands, which outlive the tick that issued them and are in no save.

use bevy_ecs::prelude::*;
use bevy_time::DelayedCommandQueue;
use tickwarp::Tick;

use crate::now::Now;

/// The tick that issued the command. A tick that is played again counts as the last of all.
#[derive(Component)]
pub(crate) struct Delayed(Tick);

#[derive(Resource, Default)]
struct IsWatched;

impl Delayed {
    pub fn watch(world: &mut World) {
        if !world.contains_resource::<IsWatched>() {
            world.init_resource::<IsWatched>();
            world.add_observer(
                |added: On<Add<DelayedCommandQueue>>, now: Res<Now>, mut commands: Commands| {
                    let tick =
                        now.detour.map(|_| Tick::MAX).or(now.cause().map(|step| step.tick()));
                    tick.into_iter()
                        .for_each(|tick| _ = commands.entity(added.entity).try_insert(Self(tick)));
                },
            );
        }
    }

    pub fn drop_from(world: &mut World, first: Tick) {
        let mut dropped = Vec::new();
        for (entity, issued, mut delayed) in
            world.query::<(Entity, &Self, &mut DelayedCommandQueue)>().iter_mut(world)
        {
            if issued.0 >= first {
                delayed.queue.silence_drop_warning();
                dropped.push(entity);
            }
        }
        dropped.into_iter().for_each(|entity| _ = world.despawn(entity));
    }
}
