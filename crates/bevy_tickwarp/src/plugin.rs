use std::fmt;
use std::sync::Arc;

use bevy_app::{App, First, FixedMain, MainScheduleOrder, Plugin, PreStartup, RunFixedMainLoop};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_time::{Fixed, Real, Time, TimeSystems, run_fixed_main_schedule};
use tickwarp::{ClockBuilder, TickRate};

use crate::clock::Clock;
use crate::follow::{Configure, Followed, RateChanged, follow};
use crate::life::Lives;
use crate::now::{Moves, Now, OpenStep, Phase};
use crate::parts::Parts;
use crate::rate::{rate_of, timestep_of};
use crate::times::{self, Times};
use crate::transform::Transforms;
use crate::{app_ext, frame, stand_in, tick};

/// Runs Bevy's fixed schedules from a tickwarp [`Clock`].
///
/// The rate follows `Time<Fixed>`. Pause, speed and the longest frame follow `Time<Virtual>`.
///
/// # Panics
/// When the app starts, if it has no `TimePlugin`. When it is added, if a limit is zero.
pub struct TickwarpPlugin(Configure);

impl TickwarpPlugin {
    /// A plugin whose clock has other settings. `configure` gets a builder with Bevy's rate, and
    /// with `Time<Virtual>`'s `max_delta`. It is called again when either changes.
    ///
    /// ```
    /// use std::time::Duration;
    /// use bevy_tickwarp::prelude::*;
    ///
    /// let mut app = bevy_app::App::new();
    /// app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::new(|clock| clock.catch_up(Duration::MAX))));
    /// app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(64)).update();
    /// app.update(); // a stall of a second
    /// assert_eq!(app.world().resource::<Clock>().status().owed_ticks, Ticks::new(48));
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
        let world = app.world_mut();
        let given = world.get_resource::<Time<Fixed>>().map(Time::timestep);
        let given = given.and_then(|timestep| Some((timestep, rate_of(timestep).ok()?)));
        let (timestep, rate) = given.unwrap_or((timestep_of(TickRate::HZ_64), TickRate::HZ_64));
        let (followed, clock) = Followed::new(self.0.clone(), rate);
        let (lives, transforms, moves) =
            (Lives::new(world), Transforms::new(world), Moves::default());
        // Poses come first, since the observers of a despawn may read them.
        Parts::add_first(world, lives);
        Parts::add_first(world, transforms);
        world.resource_mut::<MainScheduleOrder>().startup_labels.insert(0, TakeOver.intern());

        let phase = Phase::Drawing(clock.render_time());
        app.insert_resource(followed)
            .insert_resource(Times::new(&clock, timestep))
            .insert_resource(Now { phase, time: clock.time(), moves: moves.clone() })
            .insert_resource(Clock::new(clock, moves))
            .init_resource::<OpenStep>()
            .add_message::<RateChanged>()
            .add_systems(TakeOver, take_over)
            .add_systems(PreStartup, take_settings)
            .add_systems(First, times::limit_the_estimate.after(TimeSystems).ambiguous_with_all());
        stand_in::replace(app, RunFixedMainLoop, run_fixed_main_schedule, frame::run);
        stand_in::replace(app, FixedMain, FixedMain::run_fixed_main, tick::run_fixed_main);
        #[cfg(feature = "reflect")]
        app.register_type::<crate::Life>().register_type::<crate::InterpolatedTransform>();
    }
}

/// The first of the startup schedules: after every plugin was added, and before any `OnEnter`.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct TakeOver;

fn take_over(world: &mut World) {
    assert!(
        world.contains_resource::<Time<Real>>(),
        "`TickwarpPlugin` needs Bevy's `TimePlugin`: add it, or `MinimalPlugins` or `DefaultPlugins`"
    );
    app_ext::check_the_timeline(world);
    take_settings(world);
}

fn take_settings(world: &mut World) {
    follow(world);
    let mut clock = Clock::take(world);
    Times::take_settings(world, &mut clock);
    Clock::put_back(world, clock);
}
