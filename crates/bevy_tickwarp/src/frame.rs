//! One frame: the system that stands in for Bevy's `run_fixed_main_schedule`.

use std::mem;
use std::time::Duration;

use bevy_app::FixedMain;
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time, Virtual};
use tickwarp::{FixedStepper, FrameReport, SimTime, Step, Ticks};

use crate::bevy_times::{correct, enter_fixed_time};
use crate::clock::{Clock, Driver};
use crate::coast::{self, FixedCoast};
use crate::life::Lives;
use crate::params::{Now, Phase};

pub(crate) fn run(world: &mut World) {
    Clock::lend(world, |driver, world| {
        driver.follow_bevy(world);
        let (real, alpha_before) = (*world.resource::<Time<Real>>(), driver.clock.alpha());
        let delta =
            driver.times.delta(world, real.delta(), driver.clock.rate(), driver.agreed.timestep);
        driver.report =
            world.schedule_scope(FixedMain, |world, main| run_ticks(driver, delta, world, main));
        driver.agreed.time = driver.clock.time();

        let (alpha, at) = (driver.clock.alpha(), driver.clock.render_time());
        let ticks = driver.report.ran().get() as f64 + alpha - alpha_before;
        let delivered =
            Duration::from_secs_f64(ticks.max(0.0) * driver.clock.rate().tick_secs_f64());
        driver.times.set_overstep(&mut world.resource_mut(), driver.agreed.timestep, alpha);
        let mut time = world.resource_mut::<Time<Virtual>>();
        driver.agree_on_the_speed(&mut time);
        correct(&mut time, &real, delivered);
        *world.resource_mut::<Time>() = time.as_generic();

        world.resource_mut::<Now>().phase = Phase::Drawing(at);
        driver.transforms.draw(world, at);
        #[cfg(feature = "visibility")]
        driver.lives.show_and_hide(world, at);
    });
}

fn run_ticks(
    driver: &mut Driver,
    delta: Duration,
    world: &mut World,
    main: &mut Schedule,
) -> FrameReport {
    let Driver { clock, lives, .. } = driver;
    let (timestep, requested) = (driver.agreed.timestep, mem::take(&mut driver.requested));
    let mut app = FixedSchedules { world, main, lives, timestep, has_stepped: false };
    let mut report = clock.advance_by(delta, &mut app);
    if requested > Ticks::ZERO {
        let extra = clock.run_ticks(requested, &mut app);
        report.stepped += extra.stepped;
        report.coasted += extra.coasted;
        report.halted |= extra.halted;
        report.arrived |= extra.arrived;
    }
    report
}

struct FixedSchedules<'a> {
    world: &'a mut World,
    main: &'a mut Schedule,
    lives: &'a mut Lives,
    timestep: Duration,
    has_stepped: bool,
}

impl FixedStepper for FixedSchedules<'_> {
    fn step(&mut self, step: &mut Step) {
        self.has_stepped = true;
        self.lives.despawn_ended(self.world, step.now());
        enter_fixed_time(self.world, self.timestep);
        step.lend(|step| {
            self.world.resource_mut::<Now>().phase = Phase::Stepping(step);
            self.main.run(self.world);
            self.world.resource_mut::<Now>().end_step()
        });
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        // A frame's first tick is the one that its input is for.
        if !self.has_stepped {
            return Ticks::ZERO;
        }
        let mut ticks = limit.min(coast::limit(self.world, from));
        if ticks > Ticks::ZERO {
            ticks = ticks.min(self.lives.ticks_until_despawn(self.world, from));
        }
        if ticks > Ticks::ZERO {
            let nanos = self.timestep.as_nanos() * u128::from(ticks.get());
            enter_fixed_time(self.world, Duration::from_nanos_u128(nanos));
            self.world.resource_mut::<Now>().phase = Phase::Coasting { from, ticks };
            // An app with nothing to bring up to date has no such schedule.
            _ = self.world.try_run_schedule(FixedCoast);
        }
        ticks
    }
}
