use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(feature = "visibility")]
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use tickwarp::gameplay::{ChangeRate, Lifetime};
use tickwarp::{SimTime, Ticks};

use crate::parts::{Change, Part};

/// An entity's [`Lifetime`]. The entity is hidden until the picture reaches its birth and from when
/// it reaches its end. The plugin then despawns it, with its children. Those that end in one tick
/// go in the order in which they were spawned.
///
/// So call `end` in place of despawning, and have your fixed systems skip what is not `is_alive`.
/// Hiding needs the `visibility` feature, which is on by default.
///
/// After a `reset`, a `restore` or a `load`, a birth or an end that is still to come counts as past.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// fn hit(step: FixedStep, mut shots: Query<&mut Life>) {
///     shots.iter_mut().for_each(|mut life| life.end(step.now()));
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// let shot = app.world_mut().spawn(Life(Lifetime::existing())).id();
/// app.add_systems(FixedUpdate, hit).update();
/// assert!(app.world().get_entity(shot).is_ok()); // the picture has yet to see it hit
/// app.update();
/// assert!(app.world().get_entity(shot).is_err());
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Arrival)]
#[cfg_attr(feature = "visibility", require(HiddenFrom))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)
)]
pub struct Life(
    #[cfg_attr(feature = "reflect", reflect(remote = crate::reflect::RemoteLifetime))] pub Lifetime,
);

impl Life {
    /// The life of an entity that is spawned at `now`, in a tick or an input handler.
    pub fn new(now: SimTime) -> Self {
        Self(Lifetime::new(now))
    }
}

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

/// Orders the lives by when they were made. Entity ids would depend on all else that the app spawns.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[component(clone_behavior = Ignore)]
struct Arrival(u64);

impl Default for Arrival {
    fn default() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A load makes lives in another order, but keeps their numbers.
fn turn_of(world: &World, entity: Entity) -> impl Ord + use<> {
    #[cfg(feature = "serde")]
    let number = world.get::<crate::Saved>(entity).copied();
    #[cfg(not(feature = "serde"))]
    let number = ();
    (number, world.get::<Arrival>(entity).copied())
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
}

impl Part for Lives {
    fn begin_tick(&mut self, world: &mut World, now: SimTime) {
        let ended = self.all.iter(world).filter(|(_, life)| life.is_removable(now));
        self.ended.extend(ended.map(|(entity, _)| entity));
        self.ended.sort_by_cached_key(|entity| turn_of(world, *entity));
        for entity in self.ended.drain(..) {
            // It may have gone with its parent.
            _ = world.try_despawn(entity);
        }
    }

    fn coast_limit(&mut self, world: &mut World, from: SimTime) -> Ticks {
        self.all.iter(world).map(|(_, life)| life.coast_limit(from)).min().unwrap_or(Ticks::MAX)
    }

    fn follow(&mut self, world: &mut World, change: Change) {
        let mut edit = |edit: &dyn Fn(&mut Lifetime)| {
            world.query::<&mut Life>().iter_mut(world).for_each(|mut life| edit(&mut life));
        };
        match change {
            Change::Jump { start } => edit(&|life| life.make_past(start)),
            Change::Rate(change) => edit(&|life| life.change_rate(change)),
            _ => {}
        }
    }

    #[cfg(feature = "visibility")]
    fn draw(&mut self, world: &mut World, at: tickwarp::PresentationInstant) {
        for (life, mut hidden_from, mut visibility) in self.shown.iter_mut(world) {
            if !life.is_visible(at) {
                hidden_from.0 = visibility.replace_if_neq(Visibility::Hidden).or(hidden_from.0);
            } else if let Some(before) = hidden_from.0 {
                (*visibility, hidden_from.0) = (before, None);
            }
        }
    }
}
