use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use tickwarp::gameplay::RateChange;
use tickwarp::{
    ClockSave, Error, FrameReport, InstantSource, SimulationClock, Tick, TickRate, Ticks,
};

use crate::now::Moves;

/// The app's [`SimulationClock`], as a resource: its status, speed, `pause_at`, saves and the rest.
///
/// Changes to pause, speed and rate reach Bevy's `Time` resources in the next frame.
///
/// **Its `advance`, `run_ticks` and `commit` methods move the tick past the fixed schedules**, which
/// do not run for those ticks. To run the app's ticks, call [`request_ticks`](Self::request_ticks).
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
///
/// fn single_step(mut clock: ResMut<Clock>) {
///     clock.set_paused(true);
///     clock.request_ticks(Ticks::ONE);
/// }
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// app.world_mut().run_system_cached(single_step).unwrap();
/// (0..5).for_each(|_| app.update());
/// assert_eq!(app.world().resource::<Clock>().tick(), Tick::new(1));
/// ```
///
/// # Panics
/// If it is used in a fixed system, whose state must not depend on how time is delivered.
#[derive(Resource)]
pub struct Clock {
    /// `None` while it runs ticks.
    clock: Option<Box<SimulationClock<InstantSource>>>,
    pub(crate) requested: Ticks,
    pub(crate) report: FrameReport,
    moves: Moves,
}

const IN_A_FIXED_SYSTEM: &str = "`Clock` was used in a fixed system, while it is running that \
     system. Take a `FixedStep` or a `SimNow` there, or move the system to `Update`";

impl Clock {
    pub(crate) fn new(clock: SimulationClock<InstantSource>, moves: Moves) -> Self {
        let (requested, report) = Default::default();
        Self { clock: Some(Box::new(clock)), requested, report, moves }
    }

    /// Runs `ticks` more in the next frame, also while paused. One is a single step. A halt ends them.
    #[doc(alias = "single_step", alias = "run_ticks")]
    pub fn request_ticks(&mut self, ticks: Ticks) {
        assert!(self.clock.is_some(), "{IN_A_FIXED_SYSTEM}");
        self.requested += ticks;
    }

    /// What the latest frame did, with the ticks that were requested.
    pub fn report(&self) -> FrameReport {
        assert!(self.clock.is_some(), "{IN_A_FIXED_SYSTEM}");
        self.report
    }

    /// Takes the clock out of the world, so that it can run that world.
    pub(crate) fn take(world: &mut World) -> Box<SimulationClock<InstantSource>> {
        world.resource_mut::<Self>().clock.take().expect(IN_A_FIXED_SYSTEM)
    }

    pub(crate) fn put_back(
        world: &mut World,
        clock: Box<SimulationClock<InstantSource>>,
    ) -> Mut<'_, Self> {
        let mut resource = world.resource_mut::<Self>();
        resource.clock = Some(clock);
        resource
    }

    fn moving<R>(&mut self, call: impl FnOnce(&mut SimulationClock<InstantSource>) -> R) -> R {
        let result = call(self);
        let time = self.time();
        self.moves.push(time);
        result
    }
}

/// # Moving the tick
///
/// These are the clock's own methods, which a [`SimNow`](crate::SimNow) follows at once.
impl Clock {
    /// [`SimulationClock::reset`]: a new game, at tick 0.
    pub fn reset(&mut self) {
        self.moving(SimulationClock::reset);
    }

    /// [`SimulationClock::restore`]: a jump to `tick`.
    pub fn restore(&mut self, tick: Tick) {
        self.moving(|clock| clock.restore(tick));
    }

    /// [`SimulationClock::load`]: a jump to a save.
    ///
    /// # Errors
    /// If the save has another tick rate.
    pub fn load(&mut self, save: &ClockSave) -> Result<(), Error> {
        self.moving(|clock| clock.load(save))
    }

    /// [`SimulationClock::rewind`]: back to `tick`, to run those ticks again.
    pub fn rewind(&mut self, tick: Tick) {
        self.moving(|clock| clock.rewind(tick));
    }

    /// [`SimulationClock::set_rate`]. [`RateChanged`](crate::RateChanged) follows before the next
    /// frame's ticks, so do not save in between.
    pub fn set_rate(&mut self, rate: TickRate) -> RateChange {
        self.moving(|clock| clock.set_rate(rate))
    }
}

impl Deref for Clock {
    type Target = SimulationClock<InstantSource>;

    fn deref(&self) -> &Self::Target {
        self.clock.as_ref().expect(IN_A_FIXED_SYSTEM)
    }
}

impl DerefMut for Clock {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.clock.as_mut().expect(IN_A_FIXED_SYSTEM)
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.clock.as_ref().map(|clock| clock.status())).finish()
    }
}
