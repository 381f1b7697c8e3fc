//! Keeping the clock's settings and Bevy's alike. Whichever side has changed wins, Bevy's first.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, Virtual};
use tickwarp::gameplay::RateChange;
use tickwarp::{
    ClockBuilder, FrameReport, InstantSource, SimTime, Tick, TickRate, Ticks, TimeScale,
};

use crate::bevy_times::BevyTimes;
use crate::clock::Driver;
use crate::life::Lives;
use crate::params::Now;
use crate::rate::{rate_of, timestep_of};
use crate::transform::Transforms;

pub(crate) type Configure = Arc<dyn Fn(ClockBuilder) -> ClockBuilder + Send + Sync>;

/// Says that the tick rate has changed, so that you can convert your timers with
/// [`ChangeRate`](tickwarp::gameplay::ChangeRate). It is sent just before the first tick at the new
/// rate, so read it in `FixedFirst`. The plugin converts its own components.
///
/// ```
/// use bevy_ecs::prelude::*;
/// use bevy_tickwarp::prelude::*;
/// use bevy_tickwarp::tickwarp::gameplay::ChangeRate;
///
/// #[derive(Component)]
/// struct Gun(Cooldown);
///
/// fn convert(mut changes: MessageReader<RateChanged>, mut guns: Query<&mut Gun>) {
///     for RateChanged(change) in changes.read() {
///         guns.iter_mut().for_each(|mut gun| gun.0.change_rate(*change));
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateChanged(pub RateChange);

/// The settings as they were when both sides last agreed.
pub(crate) struct Agreed {
    paused: bool,
    speed: f64,
    scale: TimeScale,
    max_delta: Duration,
    pub timestep: Duration,
    /// Where the plugin left the clock.
    pub time: SimTime,
}

fn builder(configure: &Configure, rate: TickRate, max_delta: Duration) -> ClockBuilder {
    configure(ClockBuilder::new(rate).max_steps(rate.ticks_in(max_delta)))
}

impl Driver {
    pub fn new(configure: Configure, world: &mut World) -> Self {
        let given = world.get_resource::<Time<Fixed>>().map(Time::timestep);
        let given = given.and_then(|timestep| Some((timestep, rate_of(timestep).ok()?)));
        let (timestep, rate) = given.unwrap_or((timestep_of(TickRate::HZ_64), TickRate::HZ_64));
        let max_delta = Time::<Virtual>::default().max_delta();
        let clock = builder(&configure, rate, max_delta).build(InstantSource::new());
        let clock =
            clock.unwrap_or_else(|error| panic!("`TickwarpPlugin` has a bad setting: {error}"));
        Self {
            agreed: Agreed {
                paused: false,
                speed: 1.0,
                scale: TimeScale::REAL_TIME,
                max_delta,
                timestep,
                time: SimTime::new(clock.tick(), rate),
            },
            clock,
            configure,
            times: BevyTimes::default(),
            requested: Ticks::ZERO,
            report: FrameReport::default(),
            lives: Lives::new(world),
            transforms: Transforms::new(world),
        }
    }

    /// Before a frame.
    pub fn follow_bevy(&mut self, world: &mut World) {
        let left_at = self.agreed.time;
        if std::mem::replace(&mut world.resource_mut::<Now>().era, self.clock.era())
            != self.clock.era()
        {
            self.transforms.come_to_rest(world);
        }
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        self.agree_on_the_rate(&mut fixed);
        self.requested += self.times.take_added_ticks(&fixed);
        let mut time = world.resource_mut::<Time<Virtual>>();
        self.agree_on_the_speed(&mut time);

        let (rate, max_delta) = (self.clock.rate(), time.max_delta());
        if (rate, max_delta) != (left_at.rate(), self.agreed.max_delta) {
            self.agreed.max_delta = max_delta;
            if let Err(error) = self.clock.set_limits(builder(&self.configure, rate, max_delta)) {
                log::error!(
                    "`TickwarpPlugin` has a bad setting at {rate}, and keeps its limits: {error}"
                );
            }
        }
        if rate != left_at.rate() && left_at.tick() > Tick::ZERO {
            let change = RateChange::new(left_at.rate(), rate);
            self.lives.change_rate(world, change);
            self.transforms.come_to_rest(world);
            world.write_message(RateChanged(change));
        }
        self.agreed.time = self.clock.time();
    }

    fn agree_on_the_rate(&mut self, fixed: &mut Time<Fixed>) {
        let timestep = fixed.timestep();
        if timestep != self.agreed.timestep {
            match rate_of(timestep) {
                Ok(rate) => {
                    // What was set before the first tick was meant at the rate of that tick.
                    let target =
                        self.clock.status().pause_at.filter(|_| self.clock.tick() == Tick::ZERO);
                    _ = self.clock.set_rate(rate);
                    if let Some(target) = target {
                        self.clock.pause_at(target).expect("no tick has passed");
                    }
                }
                Err(error) => {
                    log::error!(
                        "tickwarp cannot take a timestep of {timestep:?}, and stays at {}: {error}",
                        self.clock.rate()
                    );
                    fixed.set_timestep(self.agreed.timestep);
                }
            }
        } else if self.clock.rate() != self.agreed.time.rate() {
            fixed.set_timestep(timestep_of(self.clock.rate()));
        }
        self.agreed.timestep = fixed.timestep();
    }

    /// Also after a frame, in which either side may have paused.
    pub fn agree_on_the_speed(&mut self, time: &mut Time<Virtual>) {
        if time.is_paused() != self.agreed.paused {
            self.clock.set_paused(time.is_paused());
        } else if self.clock.is_paused() != self.agreed.paused {
            time.toggle();
        }
        let speed = time.relative_speed_f64();
        if speed != self.agreed.speed {
            match TimeScale::from_f64(speed) {
                Ok(scale) => self.clock.set_time_scale(scale),
                Err(error) => {
                    log::error!(
                        "tickwarp cannot take a speed of {speed:e}, and stays at {}: {error}",
                        self.clock.time_scale()
                    );
                    time.set_relative_speed_f64(self.clock.time_scale().as_f64());
                }
            }
        } else if self.clock.time_scale() != self.agreed.scale {
            time.set_relative_speed_f64(self.clock.time_scale().as_f64());
        }
        self.agreed.paused = time.is_paused();
        (self.agreed.speed, self.agreed.scale) =
            (time.relative_speed_f64(), self.clock.time_scale());
    }
}
