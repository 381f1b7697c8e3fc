//! The time, as systems take it. Each kind can be read only in its own schedules.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use tickwarp::{PresentationInstant, SimTime, Step, TickRate, Ticks};

use crate::now::{Now, OpenStep, Phase, outside_a_step};

/// The simulation's time, in any schedule or observer: the step's time, a coast's start, or
/// otherwise the clock's.
///
/// It follows a `reset` or a `load` of the [`Clock`](crate::Clock) at once, even within one system.
///
/// ```
/// use bevy_ecs::{prelude::*, system::RunSystemOnce};
/// use bevy_tickwarp::prelude::*;
///
/// fn start_level_two(now: SimNow, mut clock: ResMut<Clock>) -> Tick {
///     clock.restore(Tick::new(600));
///     now.tick()
/// }
///
/// let mut app = bevy_app::App::new();
/// app.add_plugins(TickwarpPlugin::default());
/// assert_eq!(app.world_mut().run_system_once(start_level_two).unwrap(), Tick::new(600));
/// ```
#[derive(SystemParam, Debug)]
pub struct SimNow<'w>(Res<'w, Now>);

impl SimNow<'_> {
    /// The time, to give to a timer.
    pub fn now(&self) -> SimTime {
        **self
    }
}

impl Deref for SimNow<'_> {
    type Target = SimTime;

    fn deref(&self) -> &SimTime {
        self.0.latest()
    }
}

/// The [`Step`] that a fixed system runs in: its tick, its time and its delta.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Component)]
/// struct Gun { reload: Cooldown, shots: u32 }
///
/// fn fire(step: FixedStep, mut guns: Query<&mut Gun>) {
///     for mut gun in &mut guns {
///         gun.shots += u32::from(gun.reload.try_trigger(step.now()));
///     }
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// let gun = app.world_mut().spawn(Gun { reload: Cooldown::new(Ticks::new(4)), shots: 0 }).id();
/// app.add_systems(bevy_app::FixedUpdate, fire);
/// (0..10).for_each(|_| app.update());
/// assert_eq!(app.world().get::<Gun>(gun).unwrap().shots, 3);
/// ```
///
/// # Panics
/// If it is read outside the fixed schedules.
#[derive(SystemParam, Debug)]
pub struct FixedStep<'w>(Res<'w, Now>);

impl Deref for FixedStep<'_> {
    type Target = Step;

    #[track_caller]
    fn deref(&self) -> &Step {
        self.0.step("FixedStep")
    }
}

/// A [`FixedStep`] that can also take stamps and halt. Give the systems that take stamps an order,
/// or Bevy is free to hand them out differently in each run.
///
/// ```
/// use bevy_tickwarp::prelude::*;
///
/// fn game_over(mut step: FixedStepMut) {
///     step.halt();
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(5));
/// app.add_systems(bevy_app::FixedUpdate, game_over).update();
/// assert_eq!(app.world().resource::<Clock>().tick(), Tick::new(1));
/// ```
///
/// # Panics
/// If it is used outside the fixed schedules.
#[derive(SystemParam, Debug)]
pub struct FixedStepMut<'w>(ResMut<'w, OpenStep>);

impl Deref for FixedStepMut<'_> {
    type Target = Step;

    #[track_caller]
    fn deref(&self) -> &Step {
        let Some(step) = &self.0.0 else { outside_a_step("FixedStepMut") };
        step
    }
}

impl DerefMut for FixedStepMut<'_> {
    #[track_caller]
    fn deref_mut(&mut self) -> &mut Step {
        let Some(step) = &mut self.0.0 else { outside_a_step("FixedStepMut") };
        step
    }
}

/// The [`PresentationInstant`] that this frame shows. Before the frame's ticks have run, as in
/// `PreUpdate`, it is still that of the frame before.
///
/// ```
/// use {bevy_ecs::prelude::*, bevy_transform::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Component)]
/// struct Size(Interpolated<f32>);
///
/// fn draw(at: RenderTime, mut things: Query<(&Size, &mut Transform)>) {
///     for (size, mut transform) in &mut things {
///         transform.scale = [size.0.sample(*at); 3].into();
///     }
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// let thing = app.world_mut().spawn((Size(Interpolated::new(2.0)), Transform::default())).id();
/// app.add_systems(bevy_app::Update, draw).update();
/// assert_eq!(app.world().get::<Transform>(thing).unwrap().scale.x, 2.0);
/// ```
///
/// # Panics
/// If it is read in a fixed schedule.
#[derive(SystemParam, Debug)]
pub struct RenderTime<'w>(Res<'w, Now>);

impl Deref for RenderTime<'_> {
    type Target = PresentationInstant;

    #[track_caller]
    fn deref(&self) -> &PresentationInstant {
        assert!(
            !self.0.is_in_a_tick(),
            "`RenderTime` was used in a fixed schedule, where it would make the game depend on the \
             frame rate. Take a `FixedStep` there, or move the system to `Update`"
        );
        &self.0.at
    }
}

/// The ticks that a system in [`FixedCoast`](crate::FixedCoast) must make up for.
///
/// # Panics
/// If it is read in another schedule.
#[derive(SystemParam, Debug)]
pub struct Coast<'w>(Res<'w, Now>);

impl Coast<'_> {
    /// The time at which the coast begins.
    #[track_caller]
    pub fn from(&self) -> SimTime {
        self.span().0
    }

    /// How many ticks it jumps over.
    #[track_caller]
    pub fn ticks(&self) -> Ticks {
        self.span().1
    }

    #[track_caller]
    fn span(&self) -> (SimTime, Ticks) {
        let Phase::Coasting(ticks) = self.0.phase else {
            panic!("`Coast` was used outside a coast. Move the system to `FixedCoast`")
        };
        (self.0.time, ticks)
    }
}

/// A run condition that holds in each step in which a tick of a slower `rate` begins.
///
/// The system still sees the fixed step's own `Time` and [`FixedStep`]. For one that integrates over
/// its delta, use [`add_systems_at_rate`](crate::TickwarpAppExt::add_systems_at_rate). An app that
/// coasts must stop at [`SimTime::next_at_rate`].
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Resource, Default)]
/// struct Thoughts(u32);
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// let think = |mut thoughts: ResMut<Thoughts>| thoughts.0 += 1;
/// app.init_resource::<Thoughts>().add_systems(FixedUpdate, think.run_if(at_rate(TickRate::hz(10))));
/// (0..64).for_each(|_| app.update()); // a second
/// assert_eq!(app.world().resource::<Thoughts>().0, 10);
/// ```
pub fn at_rate(rate: TickRate) -> impl Fn(FixedStep) -> bool + Clone {
    move |step| step.now().next_at_rate(rate) == step.tick()
}
