use std::ops::{Deref, DerefMut};

#[cfg(feature = "visibility")]
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use tickwarp::gameplay::{ChangeRate, Lifetime, RateChange};
use tickwarp::{SimTime, Ticks};

/// An entity's [`Lifetime`]. The entity is hidden until the picture reaches its birth and from when
/// it reaches its end. The plugin then despawns it, with its children.
///
/// So call `end` in place of despawning, and have your fixed systems skip what is not `is_alive`.
/// Hiding needs the `visibility` feature, which is on by default.
///
/// ```
/// use {bevy_camera::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// fn shoot(step: FixedStep, mut commands: Commands) {
///     commands.spawn((Life(Lifetime::new(step.now())), Visibility::default()));
/// }
///
/// fn hit(step: FixedStep, mut shots: Query<&mut Life>) {
///     shots.iter_mut().for_each(|mut life| life.end(step.now()));
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "visibility", require(HiddenFrom))]
pub struct Life(pub Lifetime);

impl Deref for Life {
    type Target = Lifetime;

    fn deref(&self) -> &Lifetime {
        &self.0
    }
}

impl DerefMut for Life {
    fn deref_mut(&mut self) -> &mut Lifetime {
        &mut self.0
    }
}

/// The visibility to go back to, while the plugin has the entity hidden.
#[cfg(feature = "visibility")]
#[derive(Component, Default)]
struct HiddenFrom(Option<Visibility>);

pub(crate) struct Lives {
    all: QueryState<(Entity, &'static Life)>,
    ended: Vec<Entity>,
    #[cfg(feature = "visibility")]
    shown: QueryState<(&'static Life, &'static mut HiddenFrom, &'static mut Visibility)>,
}

impl Lives {
    pub fn new(world: &mut World) -> Self {
        Self {
            all: world.query(),
            ended: Vec::new(),
            #[cfg(feature = "visibility")]
            shown: world.query(),
        }
    }

    pub fn despawn_ended(&mut self, world: &mut World, now: SimTime) {
        let ended = self.all.iter(world).filter(|(_, life)| life.is_removable(now));
        self.ended.extend(ended.map(|(entity, _)| entity));
        self.ended.sort_unstable();
        for entity in self.ended.drain(..) {
            // It may have gone with its parent.
            _ = world.try_despawn(entity);
        }
    }

    pub fn ticks_until_despawn(&mut self, world: &World, from: SimTime) -> Ticks {
        let first = self.all.iter(world).filter_map(|(_, life)| life.removable_at()).min();
        first.map_or(Ticks::MAX, |tick| from.tick().until(tick))
    }

    pub fn change_rate(&mut self, world: &mut World, change: RateChange) {
        world.query::<&mut Life>().iter_mut(world).for_each(|mut life| life.change_rate(change));
    }

    #[cfg(feature = "visibility")]
    pub fn show_and_hide(&mut self, world: &mut World, at: tickwarp::PresentationInstant) {
        for (life, mut hidden_from, mut visibility) in self.shown.iter_mut(world) {
            if !life.is_visible(at) {
                hidden_from.0 = visibility.replace_if_neq(Visibility::Hidden).or(hidden_from.0);
            } else if let Some(before) = hidden_from.0 {
                (*visibility, hidden_from.0) = (before, None);
            }
        }
    }
}
