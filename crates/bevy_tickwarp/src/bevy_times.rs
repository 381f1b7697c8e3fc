//! Reading a frame from Bevy's `Time` resources, and writing back what was delivered.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeUpdateStrategy, Virtual, update_virtual_time};
use tickwarp::{TickRate, Ticks};

use crate::rate::nanos_covering;

/// Bevy's own figure stands if it is this near, so that a plain frame is the same to the nanosecond.
const ROUNDING: Duration = Duration::from_nanos(10);

#[derive(Default)]
pub(crate) struct BevyTimes {
    /// The timesteps that have been given as manual deltas.
    manual_ticks: u128,
    /// What was last written to `Time<Fixed>`, and what users have added that is not yet a tick.
    overstep: Duration,
    added: Duration,
}

impl BevyTimes {
    /// The frame's wall time. A test that advances by whole timesteps means whole ticks, although a
    /// timestep may be rounded down to a nanosecond.
    pub fn delta(
        &mut self,
        world: &World,
        delta: Duration,
        rate: TickRate,
        timestep: Duration,
    ) -> Duration {
        if !delta.as_nanos().is_multiple_of(timestep.as_nanos())
            || matches!(world.resource(), TimeUpdateStrategy::Automatic)
        {
            return delta;
        }
        let before = nanos_covering(rate, self.manual_ticks);
        self.manual_ticks += delta.as_nanos() / timestep.as_nanos();
        delta.max(Duration::from_nanos_u128(nanos_covering(rate, self.manual_ticks) - before))
    }

    /// The ticks that users have asked for with `accumulate_overstep`.
    pub fn take_added_ticks(&mut self, fixed: &Time<Fixed>) -> Ticks {
        self.added += fixed.overstep().saturating_sub(self.overstep);
        self.overstep = fixed.overstep();
        if self.added < fixed.timestep() {
            return Ticks::ZERO;
        }
        let (added, timestep) = (self.added.as_nanos(), fixed.timestep().as_nanos());
        self.added = Duration::from_nanos_u128(added % timestep);
        Ticks::new(u64::try_from(added / timestep).unwrap_or(u64::MAX))
    }

    pub fn set_overstep(&mut self, fixed: &mut Time<Fixed>, timestep: Duration, alpha: f64) {
        self.overstep = timestep.mul_f64(alpha).min(timestep - Duration::from_nanos(1));
        fixed.discard_overstep(Duration::MAX);
        fixed.accumulate_overstep(self.overstep);
    }
}

/// Moves `Time<Fixed>` on by `delta`, and makes it the `Time` that systems see.
pub(crate) fn enter_fixed_time(world: &mut World, delta: Duration) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    fixed.advance_by(delta);
    *world.resource_mut::<Time>() = fixed.as_generic();
}

/// Replaces the delta that Bevy gave `time` in this frame with the one that was `delivered`.
pub(crate) fn correct(time: &mut Time<Virtual>, real: &Time<Real>, delivered: Duration) {
    if time.delta().abs_diff(delivered) <= ROUNDING {
        return;
    }
    // Only Bevy's own update can set the effective speed, so it is run at the speed delivered.
    let mut update = Time::<Virtual>::from_max_delta(Duration::MAX);
    if !real.delta().is_zero() {
        let (speed, asked) = (delivered.div_duration_f64(real.delta()), time.relative_speed_f64());
        let is_as_asked = (speed - asked).abs() * real.delta_secs_f64() <= ROUNDING.as_secs_f64();
        update.set_relative_speed_f64(if is_as_asked { asked } else { speed });
    }
    update_virtual_time(&mut Time::default(), &mut update, real);

    let mut corrected = Time::new_with(*update.context());
    corrected.set_wrap_period(time.wrap_period());
    corrected.set_max_delta(time.max_delta());
    corrected.set_relative_speed_f64(time.relative_speed_f64());
    if time.is_paused() {
        corrected.pause();
    }
    corrected.advance_by(time.elapsed() - time.delta());
    corrected.advance_by(delivered);
    *time = corrected;
}
