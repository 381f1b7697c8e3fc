//! Telling the app what has happened to the clock since the plugin last looked.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};
use tickwarp::gameplay::RateChange;
use tickwarp::present::Era;
use tickwarp::{ClockBuilder, InstantSource, SimTime, SimulationClock, TickRate};

use crate::clock::Clock;
use crate::parts::{Change, Parts};
use crate::times::Times;

pub(crate) type Configure = Arc<dyn Fn(ClockBuilder) -> ClockBuilder + Send + Sync>;

/// Says that the tick rate has changed, so that you can convert your timers with
/// [`ChangeRate`](tickwarp::gameplay::ChangeRate). The plugin converts its own components.
///
/// Observe it. An observer runs before the next tick and also in a pause, so a game that is saved
/// from a menu is converted too. It is sent as a message as well.
///
/// It comes only for a change since the last jump, since a loaded world has the clock's rate already,
/// and never before the app's first tick.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
/// use bevy_tickwarp::tickwarp::gameplay::ChangeRate;
///
/// #[derive(Resource)]
/// struct Gun(Cooldown);
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// app.insert_resource(Gun(Cooldown::new(Ticks::new(64))));
/// app.add_observer(|changed: On<RateChanged>, mut gun: ResMut<Gun>| gun.0.change_rate(changed.0));
/// app.update();
/// app.world_mut().resource_mut::<Clock>().set_rate(TickRate::hz(30));
/// app.update();
/// assert_eq!(app.world().resource::<Gun>().0.duration(), Ticks::new(30));
/// ```
#[derive(Event, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateChanged(pub RateChange);

/// The clock as the plugin left it.
#[derive(Resource)]
pub(crate) struct Followed {
    configure: Configure,
    max_delta: Duration,
    /// Whether Bevy's frames have set lengths, as in a test.
    is_manual: bool,
    pub era: Era,
    pub time: SimTime,
    /// Whether any tick has run, or the clock has been moved.
    pub has_begun: bool,
    /// Whether it has been moved since a timeline last looked.
    pub has_moved: bool,
}

impl Followed {
    pub fn new(configure: Configure, rate: TickRate) -> (Self, SimulationClock<InstantSource>) {
        let max_delta = Time::<Virtual>::default().max_delta();
        let clock =
            configure(ClockBuilder::new(rate).max_delta(max_delta)).build(InstantSource::new());
        let clock =
            clock.unwrap_or_else(|error| panic!("`TickwarpPlugin` has a bad setting: {error}"));
        // If `configure` chose another rate, that is a change for Bevy's times to follow.
        let time = SimTime::new(clock.tick(), rate);
        (
            Self {
                configure,
                max_delta,
                is_manual: false,
                era: clock.era(),
                time,
                has_begun: false,
                has_moved: true,
            },
            clock,
        )
    }

    fn builder(&self, rate: TickRate) -> ClockBuilder {
        let builder = ClockBuilder::new(rate).max_delta(self.max_delta);
        // The default budget is real time, which would make a test depend on the machine.
        (self.configure)(if self.is_manual { builder.work_budget(Duration::MAX) } else { builder })
    }
}

/// Takes the rate and the limit that Bevy's times ask for, and follows any move of the clock.
/// Says whether it has moved since a timeline last looked.
pub(crate) fn follow(world: &mut World) -> bool {
    let max_delta = world.resource::<Time<Virtual>>().max_delta();
    let is_manual = !matches!(world.resource(), TimeUpdateStrategy::Automatic);
    let rate = Times::take_rate(world);
    let (clock, followed) = (world.resource::<Clock>(), world.resource::<Followed>());
    let has_moved = (clock.era(), clock.time()) != (followed.era, followed.time);
    let (has_new_limit, has_new_strategy) =
        (max_delta != followed.max_delta, is_manual != followed.is_manual);
    if !has_moved && rate.is_none() && !has_new_limit && !has_new_strategy {
        return followed.has_moved;
    }

    let (old_era, old_time) = (followed.era, followed.time);
    let has_own_limits = clock.has_own_limits;
    let mut clock = world.resource_mut::<Clock>().lend();
    let mut followed = world.resource_mut::<Followed>();
    followed.has_begun |= clock.era() != old_era || has_moved && clock.rate() == old_time.rate();
    let has_begun = followed.has_begun;
    (followed.max_delta, followed.is_manual) = (max_delta, is_manual);
    match rate {
        Some(rate) if !has_begun && !has_own_limits && rate != clock.rate() => {
            start_at(&mut clock, followed.builder(rate), rate)
        }
        Some(rate) => _ = clock.set_rate(rate),
        None => {}
    }
    let limits = match has_own_limits {
        true => has_new_limit.then(|| clock.limits().max_delta(max_delta)),
        false => (has_new_limit || has_new_strategy || clock.rate() != old_time.rate())
            .then(|| followed.builder(clock.rate())),
    };
    if let Some(Err(error)) = limits.map(|limits| clock.set_limits(limits)) {
        log::error!(
            "`TickwarpPlugin` has a bad setting at {}, and keeps its limits: {error}",
            clock.rate()
        );
    }
    let (era, time) = (clock.era(), clock.time());
    (followed.era, followed.time) = (era, time);
    let has_moved = (era, time) != (old_era, old_time);
    followed.has_moved |= has_moved;
    if has_moved {
        Times::renumber(world, &clock);
    }
    world.resource_mut::<Clock>().give_back(clock);
    Clock::tell_the_time(world, time);

    if has_begun && era != old_era {
        Parts::tell(world, Change::Jump { start: era.start() });
    } else if time.secs_since(old_time) < 0.0 {
        Parts::tell(world, Change::Rollback(time));
    }
    let old_rate = if era == old_era { old_time.rate() } else { era.start().rate() };
    if has_begun && old_rate != time.rate() {
        let changed = RateChanged(RateChange::new(old_rate, time.rate()));
        Parts::tell(world, Change::Rate(changed.0));
        world.write_message(changed);
        world.trigger(changed);
        world.flush();
    }
    world.resource::<Followed>().has_moved
}

/// Ticks that were named before the first one ran were meant at the rate of that tick.
fn start_at(clock: &mut SimulationClock<InstantSource>, builder: ClockBuilder, rate: TickRate) {
    let old = clock.status();
    let new = builder.start_tick(old.tick).build(*clock.source()).ok();
    let Some(new) = new.filter(|new| new.rate() == rate) else {
        _ = clock.set_rate(rate);
        return;
    };
    *clock = new;
    clock.set_paused(old.paused);
    clock.set_time_scale(old.time_scale);
    clock.set_slew(old.slew);
    clock.owe(old.owed_ticks);
    if let Some(target) = old.pause_at {
        clock.pause_at(target).expect("no tick has passed");
    }
}
