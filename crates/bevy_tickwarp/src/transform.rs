use bevy_ecs::change_detection::Tick as ChangeTick;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use bevy_transform::components::Transform;
use tickwarp::{Interpolate, Interpolated, PresentationInstant, SimTime, Ticks};

use crate::parts::{Change, Part};

/// Where an entity is in the simulation. In each frame the plugin sets its `Transform` to the place
/// between the last two ticks.
///
/// Fixed systems write this in place of `Transform`. They may read `Transform`, as a
/// `TransformHelper` does: in a tick it holds the true pose at the tick's start. `GlobalTransform` is
/// only ever the drawn one. A write to `Transform` is undone, and logged once as an error. To move a
/// plain `Transform`, use bevy_transform_interpolation.
///
/// With `serde` it is saved as its latest `Transform`.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
///
/// fn fall(step: FixedStep, mut things: Query<&mut InterpolatedTransform>) {
///     for mut thing in &mut things {
///         let mut place = thing.get(step.now());
///         place.translation.y -= step.delta_secs_f32();
///         thing.set(step.now(), place);
///     }
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// let thing = app.world_mut().spawn(InterpolatedTransform::new(Default::default())).id();
/// app.add_systems(bevy_app::FixedUpdate, fall);
/// (0..65).for_each(|_| app.update()); // the picture is a tick behind
/// assert_eq!(app.world().get::<bevy_transform::prelude::Transform>(thing).unwrap().translation.y, -1.0);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_insert = place_at_once)]
#[require(Transform)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Component, Clone, Debug, PartialEq, Serialize, Deserialize)
)]
pub struct InterpolatedTransform(Interpolated<Pose>);

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct Pose(Transform);

impl Interpolate for Pose {
    fn interpolate(&self, next: &Self, alpha: f64) -> Self {
        let [from, to] =
            [self, next].map(|Self(pose)| (pose.translation, pose.rotation, pose.scale));
        let (translation, rotation, scale) = from.interpolate(&to, alpha);
        Self(Transform { translation, rotation, scale })
    }
}

impl InterpolatedTransform {
    /// At rest at `transform`.
    pub fn new(transform: Transform) -> Self {
        Self(Interpolated::new(Pose(transform)))
    }

    /// The simulation's value, as in [`Interpolated::get`].
    pub fn get(&self, now: SimTime) -> Transform {
        self.0.get(now).0
    }

    /// Moves to `transform` over the tick that leaves `now`. Call it in a fixed system.
    pub fn set(&mut self, now: SimTime, transform: Transform) {
        self.0.set(now, Pose(transform));
    }

    /// Jumps to `transform`, with no streak from where it was. Call this one in a coast.
    pub fn teleport(&mut self, transform: Transform) {
        self.0.teleport(Pose(transform));
    }

    fn latest(&self) -> Transform {
        self.get(SimTime::new(tickwarp::Tick::ZERO, tickwarp::TickRate::HZ_64))
    }
}

/// An entity that is spawned after the frame's ticks would otherwise be drawn once at the origin.
fn place_at_once(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let place = world.get::<InterpolatedTransform>(entity).map(InterpolatedTransform::latest);
    if let Some((place, mut transform)) = place.zip(world.get_mut::<Transform>(entity)) {
        *transform = place;
    }
}

pub(crate) struct Transforms {
    all: QueryState<(Entity, &'static InterpolatedTransform, &'static mut Transform)>,
    /// When it last wrote them, until it has complained of another writer.
    written: Option<ChangeTick>,
    are_true: bool,
}

impl Transforms {
    pub fn new(world: &mut World) -> Self {
        Self { all: world.query(), written: Some(world.change_tick()), are_true: false }
    }

    fn place(&mut self, world: &mut World, pose: impl Fn(&InterpolatedTransform) -> Transform) {
        let (now, mut overwritten) = (world.change_tick(), None);
        let is_new =
            |tick: ChangeTick| self.written.is_some_and(|written| tick.is_newer_than(written, now));
        for (entity, place, mut transform) in self.all.iter_mut(world) {
            let pose = pose(place);
            // What rests is not marked as changed, so that Bevy need not propagate it.
            if *transform != pose {
                if is_new(transform.last_changed())
                    && !is_new(transform.added())
                    && *transform != place.latest()
                {
                    overwritten = Some(entity);
                }
                *transform = pose;
            }
        }
        let is_older = |entity: &Entity| {
            world
                .entity(*entity)
                .get_ref::<InterpolatedTransform>()
                .is_some_and(|place| !is_new(place.added()))
        };
        if let Some(entity) = overwritten.filter(is_older) {
            log::error!(
                "the `Transform` of {entity} was written, and that is lost, since the plugin sets it \
                 from the entity's `InterpolatedTransform`. Call `set` or `teleport` on that instead"
            );
            self.written = None;
        }
        self.written = self.written.map(|_| world.increment_change_tick());
        self.are_true = false;
    }
}

impl Part for Transforms {
    fn begin_handling(&mut self, world: &mut World) {
        if !self.are_true {
            self.place(world, InterpolatedTransform::latest);
            self.are_true = true;
        }
    }

    fn begin_tick(&mut self, world: &mut World, _: SimTime) {
        self.place(world, InterpolatedTransform::latest);
    }

    /// The app's limits and its coast see the true poses too.
    fn coast_limit(&mut self, world: &mut World, _: SimTime) -> Ticks {
        self.place(world, InterpolatedTransform::latest);
        Ticks::MAX
    }

    /// The ticks of their last moves have lost their meaning, or will come again.
    fn follow(&mut self, world: &mut World, _: Change) {
        for mut place in world.query::<&mut InterpolatedTransform>().iter_mut(world) {
            let latest = place.latest();
            place.bypass_change_detection().teleport(latest);
        }
        self.are_true = false;
    }

    fn draw(&mut self, world: &mut World, at: PresentationInstant) {
        self.place(world, |place| place.0.sample(at).0);
    }
}
