use std::ops::Deref;
use std::{fmt, mem};

use bevy_ecs::prelude::*;
use tickwarp::gameplay::RateChange;
use tickwarp::sync::InputLead;
use tickwarp::{
    ClockBuilder, ClockSave, Error, FrameReport, InstantSource, SimTime, SimulationClock, Slew,
    Tick, TickRate, Ticks, TimeScale,
};

use crate::now::{Moves, Now, Phase};
use crate::past::Errands;

pub(crate) type AppClock = SimulationClock<InstantSource>;

/// The app's clock, as a resource. It reads as a [`SimulationClock`], and has those of its setters
/// that are safe in an app. Only the plugin runs ticks.
///
/// Changes to pause, speed and rate reach Bevy's `Time` resources in the next frame. A change in the
/// `OnEnter` of a state that a tick has asked for ends the frame at that tick. A seek or a load that
/// runs the same `OnEnter` changes nothing here.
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
/// Its own ticks would pass the fixed schedules by, so this does not compile:
///
/// ```compile_fail,E0596
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
///
/// fn single_step(mut clock: ResMut<Clock>) {
///     clock.run_ticks(Ticks::ONE, &mut step_fn(|_| {}));
/// }
/// ```
///
/// # Panics
/// If it is used in a fixed system, whose state must not depend on how time is delivered.
#[derive(Resource)]
pub struct Clock {
    clock: Box<AppClock>,
    /// Room for the copy that is lent.
    spare: Option<Box<AppClock>>,
    access: Access,
    /// Changes that wait for the ticks to end, since those run on a copy.
    asked: Vec<Request>,
    pub(crate) errands: Errands,
    pub(crate) requested: Ticks,
    pub(crate) report: FrameReport,
    pub(crate) has_own_limits: bool,
    moves: Moves,
}

type Request = Box<dyn FnOnce(&mut Clock) + Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Free,
    BetweenTicks,
    Barred,
}

impl Clock {
    /// Runs `ticks` more in the next frame, also while paused. One is a single step. A halt ends them.
    #[doc(alias = "single_step", alias = "run_ticks")]
    pub fn request_ticks(&mut self, ticks: Ticks) {
        self.require_access();
        match self.access {
            Access::Free => self.requested += ticks,
            _ => self.asked.push(Box::new(move |clock| clock.request_ticks(ticks))),
        }
    }

    /// What the latest frame did, with the ticks that were requested.
    pub fn report(&self) -> FrameReport {
        self.require_access();
        self.report
    }

    /// [`SimulationClock::set_paused`].
    pub fn set_paused(&mut self, paused: bool) {
        self.change(move |clock| clock.set_paused(paused));
    }

    /// [`SimulationClock::pause_at`].
    ///
    /// # Errors
    /// If `target` has passed.
    pub fn pause_at(&mut self, target: Tick) -> Result<(), Error> {
        self.change(move |clock| clock.pause_at(target))
    }

    /// [`SimulationClock::cancel_pause_at`].
    pub fn cancel_pause_at(&mut self) {
        self.change(AppClock::cancel_pause_at);
    }

    /// [`SimulationClock::show_latest`].
    pub fn show_latest(&mut self) {
        self.change(AppClock::show_latest);
    }

    /// [`SimulationClock::set_time_scale`].
    pub fn set_time_scale(&mut self, scale: TimeScale) {
        self.change(move |clock| clock.set_time_scale(scale));
    }

    /// [`SimulationClock::set_slew`].
    pub fn set_slew(&mut self, slew: Slew) {
        self.change(move |clock| clock.set_slew(slew));
    }

    /// [`SimulationClock::owe`].
    pub fn owe(&mut self, ticks: Ticks) {
        self.change(move |clock| clock.owe(ticks));
    }

    /// [`SimulationClock::forgive_owed`].
    pub fn forgive_owed(&mut self) {
        self.change(AppClock::forgive_owed);
    }

    /// [`SimulationClock::discard_wall_time`].
    pub fn discard_wall_time(&mut self) {
        self.change(AppClock::discard_wall_time);
    }

    /// [`SimulationClock::set_limits`]. They stay through a change of rate.
    ///
    /// # Errors
    /// If a limit is zero.
    pub fn set_limits(&mut self, builder: ClockBuilder) -> Result<(), Error> {
        self.change(move |clock| clock.set_limits(builder))?;
        self.has_own_limits = true;
        Ok(())
    }

    /// Has `lead` [steer](InputLead::steer) the clock. Call it once in each frame, in `PreUpdate`.
    pub fn steer(&mut self, lead: &mut InputLead) {
        self.require_access();
        lead.steer(&mut self.clock);
    }

    /// [`SimulationClock::reset`]: a new game, at tick 0.
    pub fn reset(&mut self) {
        self.change(AppClock::reset);
    }

    /// [`SimulationClock::restore`]: a jump to `tick`.
    pub fn restore(&mut self, tick: Tick) {
        self.change(move |clock| clock.restore(tick));
    }

    /// [`SimulationClock::load`]: a jump to a save.
    ///
    /// # Errors
    /// If the save has another tick rate.
    pub fn load(&mut self, save: &ClockSave) -> Result<(), Error> {
        let save = *save;
        self.change(move |clock| clock.load(&save))
    }

    /// [`SimulationClock::rewind`]: back to `tick`, to run those ticks again.
    pub fn rewind(&mut self, tick: Tick) {
        self.change(move |clock| clock.rewind(tick));
    }

    /// [`SimulationClock::set_rate`]. [`RateChanged`](crate::RateChanged) follows before the next
    /// frame's ticks, so do not save in between.
    pub fn set_rate(&mut self, rate: TickRate) -> RateChange {
        self.change(move |clock| clock.set_rate(rate))
    }

    fn change<R>(&mut self, change: impl Fn(&mut AppClock) -> R + Send + Sync + 'static) -> R {
        let before = self.time();
        let result = change(&mut self.clock);
        if self.time() != before {
            self.moves.push(self.time());
        }
        if self.access == Access::BetweenTicks {
            self.asked.push(Box::new(move |clock| _ = clock.change(change)));
        }
        result
    }

    fn require_access(&self) {
        assert!(
            self.access != Access::Barred,
            "`Clock` was used in a fixed system, while it is running that system. Take a \
             `FixedStep` or a `SimNow` there, or move the system to `Update`"
        );
    }
}

impl Clock {
    pub(crate) fn new(clock: AppClock, moves: Moves) -> Self {
        let (asked, errands, requested, report) = Default::default();
        Self {
            clock: Box::new(clock),
            spare: None,
            access: Access::Free,
            asked,
            errands,
            requested,
            report,
            has_own_limits: false,
            moves,
        }
    }

    /// A copy to run the world with. Until that is given back, no system may use this one.
    pub(crate) fn lend(&mut self) -> Box<AppClock> {
        self.require_access();
        self.access = Access::Barred;
        let mut copy = self.spare.take().unwrap_or_else(|| self.clock.clone());
        copy.clone_from(&self.clock);
        copy
    }

    pub(crate) fn give_back(&mut self, clock: Box<AppClock>) {
        (self.spare, self.access) = (Some(mem::replace(&mut self.clock, clock)), Access::Free);
    }

    pub(crate) fn is_lent(&self) -> bool {
        self.require_access();
        self.access != Access::Free
    }

    pub(crate) fn has_been_asked(&self) -> bool {
        !self.asked.is_empty() || !self.errands.0.is_empty()
    }

    pub(crate) fn do_as_asked(&mut self) {
        mem::take(&mut self.asked).into_iter().for_each(|change| change(self));
    }

    pub(crate) fn forget_what_was_asked(&mut self) {
        self.asked.clear();
    }

    /// Runs the user's code between two ticks, such as a save or an `OnEnter`, which may use the clock.
    pub(crate) fn between_ticks<R>(
        world: &mut World,
        phase: Phase,
        now: SimTime,
        call: impl FnOnce(&mut World) -> R,
    ) -> R {
        let mut clock = world.resource_mut::<Self>();
        let access = mem::replace(&mut clock.access, Access::BetweenTicks);
        if clock.tick() != now.tick() {
            clock.clock.rewind(now.tick());
        }
        world.resource_mut::<Now>().set(phase, now);
        let result = call(world);
        world.flush();
        world.resource_mut::<Self>().access = access;
        Self::tell_the_time(world, now);
        result
    }

    /// Has [`SimNow`](crate::SimNow) go on from `time`.
    pub(crate) fn tell_the_time(world: &mut World, time: SimTime) {
        let mut now = world.resource_mut::<Now>();
        now.set(Phase::OutsideTicks, time);
        if !now.moves.is_empty() {
            now.moves = Moves::default();
            world.resource_mut::<Self>().moves = now.moves.clone();
        }
    }
}

impl Deref for Clock {
    type Target = SimulationClock<InstantSource>;

    fn deref(&self) -> &Self::Target {
        self.require_access();
        &self.clock
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.clock.status()).finish()
    }
}
