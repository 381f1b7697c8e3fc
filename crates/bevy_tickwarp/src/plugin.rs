use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use bevy_app::{App, Plugin, PreStartup, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleCleanupPolicy;
use bevy_time::{Real, Time, run_fixed_main_schedule};
use tickwarp::{ClockBuilder, SimTime, Ticks};

use crate::clock::{Clock, Driver};
use crate::params::Now;
use crate::settings::{Configure, RateChanged};
use crate::{cues, frame, input};

/// Runs Bevy's fixed schedules from a tickwarp [`Clock`].
///
/// The rate follows `Time<Fixed>`. Pause, speed and the longest frame follow `Time<Virtual>`.
///
/// # Panics
/// When the app starts, if it has no `TimePlugin`. When it is added, if a limit is zero.
pub struct TickwarpPlugin(Configure);

impl TickwarpPlugin {
    /// A plugin whose clock has other settings. `configure` gets a builder with Bevy's rate, and
    /// with `max_steps` set from `Time<Virtual>::max_delta`. It is called again when either changes.
    ///
    /// ```
    /// use std::time::Duration;
    /// use bevy_app::prelude::*;
    /// use bevy_tickwarp::prelude::*;
    ///
    /// let plugin = TickwarpPlugin::new(|clock| clock.smoothing(true).work_budget(Duration::from_millis(8)));
    /// App::new().add_plugins((bevy_time::TimePlugin, plugin)).update();
    /// ```
    pub fn new(configure: impl Fn(ClockBuilder) -> ClockBuilder + Send + Sync + 'static) -> Self {
        Self(Arc::new(configure))
    }
}

impl Default for TickwarpPlugin {
    fn default() -> Self {
        Self::new(|builder| builder)
    }
}

impl fmt::Debug for TickwarpPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TickwarpPlugin").finish_non_exhaustive()
    }
}

impl Plugin for TickwarpPlugin {
    fn build(&self, app: &mut App) {
        let driver = Driver::new(self.0.clone(), app.world_mut());
        app.insert_resource(Now::new(driver.clock.render_time()))
            .insert_resource(Clock::new(driver))
            .add_message::<RateChanged>()
            .add_systems(PreStartup, take_over)
            .add_systems(
                RunFixedMainLoop,
                frame::run.in_set(RunFixedMainLoopSystems::FixedMainLoop),
            );
    }
}

/// This waits for startup so that plugins can be added in any order.
fn take_over(world: &mut World) {
    assert!(
        world.contains_resource::<Time<Real>>(),
        "`TickwarpPlugin` needs Bevy's `TimePlugin`: add it, or `MinimalPlugins` or `DefaultPlugins`"
    );
    world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        let policy = ScheduleCleanupPolicy::RemoveSystemsOnly;
        if let Err(error) = schedule.remove_systems_in_set(run_fixed_main_schedule, world, policy) {
            panic!(
                "`TickwarpPlugin` cannot replace the fixed loop of Bevy's `TimePlugin`: {error}"
            );
        }
    });
    Clock::lend(world, Driver::follow_bevy);
}

/// What the plugin adds to an `App`. Add the [`TickwarpPlugin`] before or after these.
pub trait TickwarpAppExt: sealed::Sealed {
    /// Lets the clock coast, which is to jump over ticks, as far as the least of these limits.
    ///
    /// **A coast skips all fixed systems, those of other plugins too.** So return
    /// [`Ticks::ZERO`] while any of them has work that [`FixedCoast`](crate::FixedCoast) does not
    /// do for it. An app with no limit never coasts. `FixedCoast` has an example.
    fn add_coast_limit<M>(
        &mut self,
        limit: impl IntoSystem<In<SimTime>, Ticks, M, System: ReadOnlySystem>,
    ) -> &mut Self;

    /// Adds the message `E`, for fixed systems to raise with a [`CueWriter`](crate::CueWriter).
    fn add_cue<E: Message + Clone + PartialEq>(&mut self) -> &mut Self;

    /// Carries `ButtonInput<B>` to fixed systems, which read it as a
    /// [`FixedInput`](crate::FixedInput).
    fn add_fixed_input<B: Clone + Eq + Hash + Send + Sync + 'static>(&mut self) -> &mut Self;
}

impl TickwarpAppExt for App {
    fn add_coast_limit<M>(
        &mut self,
        limit: impl IntoSystem<In<SimTime>, Ticks, M, System: ReadOnlySystem>,
    ) -> &mut Self {
        crate::coast::add_limit(self.world_mut(), Box::new(IntoSystem::into_system(limit)));
        self
    }

    fn add_cue<E: Message + Clone + PartialEq>(&mut self) -> &mut Self {
        if self.world().contains_resource::<cues::Raised<E>>() {
            return self;
        }
        let send = cues::send::<E>.after(frame::run).in_set(RunFixedMainLoopSystems::FixedMainLoop);
        self.add_message::<E>()
            .init_resource::<cues::Raised<E>>()
            .add_systems(RunFixedMainLoop, send)
    }

    fn add_fixed_input<B: Clone + Eq + Hash + Send + Sync + 'static>(&mut self) -> &mut Self {
        if self.world().contains_resource::<input::Buttons<B>>() {
            return self;
        }
        let gather =
            input::gather::<B>.before(frame::run).in_set(RunFixedMainLoopSystems::FixedMainLoop);
        self.init_resource::<input::Buttons<B>>().add_systems(RunFixedMainLoop, gather)
    }
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}
