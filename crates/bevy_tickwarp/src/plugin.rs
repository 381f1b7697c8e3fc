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
use crate::{frame, stand_in, tick};

/// Runs Bevy's fixed schedules from a tickwarp [`Clock`].
///
/// The rate follows `Time<Fixed>`. Pause, speed and the longest frame follow `Time<Virtual>`.
///
/// # What differs from stock Bevy
///
/// Messages, `Res<Time>` and every `TimeUpdateStrategy` work as they do without it.
///
/// - The rate is the simplest one within 2 ns of the timestep, so `from_hz(60.0)` is exactly 60 Hz.
///   `Time<Fixed>`'s delta is the timestep, but its elapsed time does not drift with the rounding.
/// - Above 1×, a frame is not capped at `max_delta`. A speed above 10⁹, or a timestep under a
///   microsecond, is logged as an error and undone.
/// - Above 1×, a frame steps for at most 100 ms of real time. With a manual `TimeUpdateStrategy` it
///   has no such budget unless you set one, so a test is the same on every machine.
/// - `Time<Virtual>` moves by the time that was delivered, which is known only after the frame's ticks.
///   Before them it holds Bevy's estimate, cut to 250 ms or the real delta.
/// - A change of pause or speed in `PreUpdate` counts in the same frame. A change of timestep or
///   overstep in a fixed system counts from the next.
/// - A change of timestep rounds the time up to a tick of the new rate, and sends [`RateChanged`].
/// - Bevy's times never jump, even at a load, since delayed commands hold absolute times. So a tick
///   must not read `elapsed`. `Time<Fixed>` is at most one timestep behind `Time<Virtual>`, and you
///   cannot set its elapsed time.
/// - `accumulate_overstep` moves `Time<Virtual>` on too, and `discard_overstep` does nothing.
/// - Another plugin may run `FixedMain` itself to roll back, as lightyear 0.31 does. Such a tick takes
///   its number from `Time<Fixed>`. It sends no cue twice, and sees no tick input and no new press.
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
        #[cfg(feature = "serde")]
        crate::save::set_up(world);
        let given = world.get_resource::<Time<Fixed>>().map(Time::timestep);
        let given = given.and_then(|timestep| Some((timestep, rate_of(timestep).ok()?)));
        let (timestep, rate) = given.unwrap_or((timestep_of(TickRate::HZ_64), TickRate::HZ_64));
        let (followed, clock) = Followed::new(self.0.clone(), rate);
        let (lives, transforms, moves) =
            (Lives::new(world), Transforms::new(world), Moves::default());
        // Poses come first, since the observers of a despawn may read them.
        Parts::add_first(world, lives);
        Parts::add_first(world, transforms);
        // It must see new entities before any part has changed them.
        #[cfg(feature = "serde")]
        Parts::add_first(world, crate::save::Births);
        world.resource_mut::<MainScheduleOrder>().startup_labels.insert(0, TakeOver.intern());

        let (phase, time, at) = (Phase::OutsideTicks, clock.time(), clock.render_time());
        app.insert_resource(followed)
            .insert_resource(Times::new(&clock, timestep))
            .insert_resource(Now { phase, time, moves: moves.clone(), at, detour: None })
            .insert_resource(Clock::new(clock, moves))
            .init_resource::<OpenStep>()
            .add_message::<RateChanged>()
            .add_systems(TakeOver, take_over)
            .add_systems(PreStartup, take_settings)
            .add_systems(First, times::limit_the_estimate.after(TimeSystems).ambiguous_with_all());
        stand_in::replace(app, RunFixedMainLoop, run_fixed_main_schedule, frame::run);
        stand_in::replace(app, FixedMain, FixedMain::run_fixed_main, tick::run_fixed_main);
        #[cfg(feature = "serde")]
        keep_an_early_load(app);
        #[cfg(feature = "reflect")]
        app.register_type::<crate::Life>().register_type::<crate::InterpolatedTransform>();
    }
}

/// The first of the startup schedules: after every plugin was added, and before any `OnEnter`.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct TakeOver;

#[cfg(feature = "serde")]
fn keep_an_early_load(app: &mut App) {
    use crate::save::EarlyLoad;

    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct AfterStartup;

    app.world_mut().resource_mut::<MainScheduleOrder>().startup_labels.push(AfterStartup.intern());
    app.add_systems(TakeOver, EarlyLoad::set_aside.after(take_over))
        .add_systems(AfterStartup, EarlyLoad::put_back);
}

fn take_over(world: &mut World) {
    assert!(
        world.contains_resource::<Time<Real>>(),
        "`TickwarpPlugin` needs Bevy's `TimePlugin`: add it, or `MinimalPlugins` or `DefaultPlugins`"
    );
    take_settings(world);
}

fn take_settings(world: &mut World) {
    follow(world);
    let mut clock = world.resource_mut::<Clock>().lend();
    Times::take_settings(world, &mut clock);
    world.resource_mut::<Clock>().give_back(clock);
}
