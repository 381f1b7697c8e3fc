use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use tickwarp::{FrameReport, InstantSource, SimulationClock, Ticks};

use crate::bevy_times::BevyTimes;
use crate::life::Lives;
use crate::settings::{Agreed, Configure};
use crate::transform::Transforms;

/// The app's [`SimulationClock`], as a resource: its status, speed, `pause_at` and the rest.
///
/// The plugin advances it, so do not do that yourself. Changes to pause, speed and rate reach
/// Bevy's `Time` resources in the next frame.
///
/// ```
/// use {bevy_ecs::prelude::*, bevy_input::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// fn debug_keys(keys: Res<ButtonInput<KeyCode>>, mut clock: ResMut<Clock>) {
///     if keys.just_pressed(KeyCode::Period) {
///         clock.set_paused(true);
///         clock.request_ticks(Ticks::ONE);
///     }
///     println!("{}× of {}", clock.achieved_time_scale(), clock.time_scale());
/// }
/// ```
///
/// # Panics
/// If it is used in a fixed system, whose state must not depend on how time is delivered.
#[derive(Resource)]
pub struct Clock(Option<Box<Driver>>);

/// All that the plugin keeps from frame to frame.
pub(crate) struct Driver {
    pub clock: SimulationClock<InstantSource>,
    pub configure: Configure,
    pub agreed: Agreed,
    pub times: BevyTimes,
    pub requested: Ticks,
    pub report: FrameReport,
    pub lives: Lives,
    pub transforms: Transforms,
}

const IN_A_FIXED_SYSTEM: &str = "`Clock` was used in a fixed system, while it is running that \
     system. Take a `FixedStep` there, or move the system to `Update`";

impl Clock {
    pub(crate) fn new(driver: Driver) -> Self {
        Self(Some(Box::new(driver)))
    }

    /// Runs `ticks` more in the next frame, also while paused. One is a single step.
    #[doc(alias = "single_step", alias = "run_ticks")]
    pub fn request_ticks(&mut self, ticks: Ticks) {
        self.0.as_mut().expect(IN_A_FIXED_SYSTEM).requested += ticks;
    }

    /// What the latest frame did, with the ticks that were requested.
    pub fn report(&self) -> FrameReport {
        self.0.as_ref().expect(IN_A_FIXED_SYSTEM).report
    }

    /// Takes the driver out of the world, so that both can be changed.
    pub(crate) fn lend(world: &mut World, work: impl FnOnce(&mut Driver, &mut World)) {
        let mut driver = world.resource_mut::<Self>().0.take().expect(IN_A_FIXED_SYSTEM);
        work(&mut driver, world);
        world.resource_mut::<Self>().0 = Some(driver);
    }
}

impl Deref for Clock {
    type Target = SimulationClock<InstantSource>;

    fn deref(&self) -> &Self::Target {
        &self.0.as_ref().expect(IN_A_FIXED_SYSTEM).clock
    }
}

impl DerefMut for Clock {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0.as_mut().expect(IN_A_FIXED_SYSTEM).clock
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.0.as_ref().map(|driver| driver.clock.status())).finish()
    }
}
