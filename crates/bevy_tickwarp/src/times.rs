//! Bevy's `Time` resources are the clock's outputs. What users wrote to them is read once, as
//! requests, and [`write`] is the one function that sets them from the clock.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, TimeUpdateStrategy, Virtual, update_virtual_time};
use tickwarp::{Error, SimTime, Tick, TickRate, Ticks, TimeScale};

use crate::clock::AppClock as Clock;
use crate::rate::{nanos_covering, rate_of, timestep_of};

/// Bevy's own figure stands if it is this near, so that a plain frame is the same to the nanosecond.
const ROUNDING: Duration = Duration::from_nanos(10);
/// How far Bevy's estimate of a frame may be ahead of a frame that then delivers nothing.
const MOST_ESTIMATED: Duration = Duration::from_millis(250);

/// What was last written, to tell a user's request from it.
#[derive(Resource)]
pub(crate) struct Times {
    paused: bool,
    speed: f64,
    /// A speed and a scale that are known to be the same.
    agreed: (f64, TimeScale),
    timestep: Duration,
    overstep: Duration,
    /// What `Time<Virtual>` had reached, and what Bevy then made of it at the start of a frame.
    elapsed: Duration,
    estimate: Duration,
    /// The clock's time when these were written, and what `Time<Fixed>` had reached.
    fixed: (SimTime, Duration),
    /// The nanoseconds of each at this era's tick 0, which may lie before the app began.
    fixed_origin: i128,
    virtual_origin: i128,
    /// Set in a seek, which Bevy's times do not follow.
    pub is_held: bool,
    /// The timesteps that have been given as manual deltas.
    manual_ticks: u128,
    /// The frames that have begun.
    pub frame: u64,
}

/// The time that a frame is to run.
pub(crate) struct Due {
    pub wall: Duration,
    /// Simulation time that the user has added.
    pub added: Duration,
}

fn nanos(duration: Duration) -> i128 {
    duration.as_nanos() as i128
}

fn duration(nanos: i128) -> Duration {
    Duration::from_nanos_u128(nanos.clamp(0, self::nanos(Duration::MAX)) as u128)
}

fn nanos_at(time: SimTime) -> i128 {
    nanos(time.rate().duration_of(Tick::ZERO.until(time.tick())))
}

impl Times {
    pub fn new(clock: &Clock, timestep: Duration) -> Self {
        Self {
            paused: false,
            speed: 1.0,
            agreed: (1.0, TimeScale::REAL_TIME),
            timestep,
            overstep: Duration::ZERO,
            elapsed: Duration::ZERO,
            estimate: Duration::ZERO,
            fixed: (clock.time(), Duration::ZERO),
            fixed_origin: -nanos_at(clock.time()),
            virtual_origin: -nanos_at(clock.time()),
            is_held: false,
            manual_ticks: 0,
            frame: 0,
        }
    }

    /// The rate that the user has asked for in `Time<Fixed>`, if any.
    pub fn take_rate(world: &mut World) -> Option<TickRate> {
        let timestep = world.resource::<Time<Fixed>>().timestep();
        let mut times = world.resource_mut::<Self>();
        if timestep == times.timestep {
            return None;
        }
        let (kept, rate) = (times.timestep, rate_of(timestep));
        match rate {
            Ok(_) => times.timestep = timestep,
            Err(error) => {
                log::error!(
                    "tickwarp cannot take a timestep of {timestep:?}, and keeps {kept:?}: {error}"
                );
                world.resource_mut::<Time<Fixed>>().set_timestep(kept);
            }
        }
        rate.ok()
    }

    /// Gives `clock` the pause and the speed that the user has set in `Time<Virtual>`.
    fn take_speed(&mut self, time: &Time<Virtual>, clock: &mut Clock) {
        if time.is_paused() != self.paused {
            self.paused = time.is_paused();
            clock.set_paused(self.paused);
        }
        if time.relative_speed_f64() != self.speed {
            self.speed = time.relative_speed_f64();
            match scale_of(self.speed) {
                Ok(scale) => clock.set_time_scale(scale),
                Err(error) => log::error!(
                    "tickwarp cannot take a speed of {:e}, and stays at {}: {error}",
                    self.speed,
                    clock.time_scale()
                ),
            }
        }
    }

    /// For before the first frame.
    pub fn take_settings(world: &mut World, clock: &mut Clock) {
        let time = *world.resource::<Time<Virtual>>();
        world.resource_mut::<Self>().take_speed(&time, clock);
    }

    /// Takes the user's other requests, before a frame's ticks.
    pub fn take_frame(world: &mut World, clock: &mut Clock) -> Due {
        let (real, time) =
            (world.resource::<Time<Real>>().delta(), *world.resource::<Time<Virtual>>());
        let overstep = world.resource::<Time<Fixed>>().overstep();
        let is_manual = !matches!(world.resource(), TimeUpdateStrategy::Automatic);
        let mut times = world.resource_mut::<Self>();
        times.take_speed(&time, clock);
        if times.frame == 1 {
            // Bevy's wall time begins here, however long the app took to start.
            clock.discard_wall_time();
        }

        let before = time.elapsed() - time.delta();
        times.virtual_origin += nanos(before) - nanos(times.elapsed);
        times.fixed_origin = times.fixed_origin.min(times.virtual_origin);
        times.elapsed = before;

        let mut added = overstep.saturating_sub(times.overstep);
        times.overstep = overstep;
        let mut wall = if is_manual { times.in_whole_ticks(real, clock.rate()) } else { real };
        if time.elapsed() != times.estimate {
            // After `advance_by`, stock Bevy runs that time in place of the frame's.
            (wall, added) = (Duration::ZERO, added + time.delta());
        }
        Due { wall, added: times.in_whole_ticks(added, clock.rate()) }
    }

    /// Whole timesteps mean whole ticks, although a timestep may be rounded down to a nanosecond.
    fn in_whole_ticks(&mut self, time: Duration, rate: TickRate) -> Duration {
        if time.is_zero() || !time.as_nanos().is_multiple_of(self.timestep.as_nanos()) {
            return time;
        }
        let before = nanos_covering(rate, self.manual_ticks);
        self.manual_ticks += time.as_nanos() / self.timestep.as_nanos();
        time.max(Duration::from_nanos_u128(nanos_covering(rate, self.manual_ticks) - before))
    }

    /// After a jump or a change of rate. Bevy's times go on from where they are, since delayed
    /// commands hold absolute times, and `Time<Fixed>` catches up with `Time<Virtual>`.
    pub fn renumber(world: &mut World, clock: &Clock) {
        let mut times = world.resource_mut::<Self>();
        if rate_of(times.timestep) != Ok(clock.rate()) {
            times.timestep = timestep_of(clock.rate());
        }
        times.virtual_origin =
            nanos(times.elapsed) - nanos_at(clock.time()) - times.overstep_of(clock);
        (times.fixed_origin, times.fixed.0) = (times.virtual_origin, clock.time());
        let timestep = times.timestep;
        world.resource_mut::<Time<Fixed>>().set_timestep(timestep);
    }

    fn overstep_of(&self, clock: &Clock) -> i128 {
        let whole = nanos(self.timestep);
        ((whole as f64 * clock.alpha()).round() as i128).min(whole - 1)
    }
}

/// A speed that eases towards zero gets there.
fn scale_of(speed: f64) -> Result<TimeScale, Error> {
    match TimeScale::from_f64(speed) {
        Err(Error::ScaleTooSmall) => Ok(TimeScale::ZERO),
        scale => scale,
    }
}

/// What a frame will deliver is known only after its ticks. Until then Bevy's estimate stands, but
/// not one so large that delayed commands would fire long before their time.
pub(crate) fn limit_the_estimate(
    real: Res<Time<Real>>,
    mut time: ResMut<Time<Virtual>>,
    mut generic: ResMut<Time>,
    mut times: ResMut<Times>,
) {
    let most = MOST_ESTIMATED.max(real.delta());
    if time.delta() > most {
        set_delta(&mut time, &real, most);
        *generic = time.as_generic();
    }
    (times.estimate, times.frame) = (time.elapsed(), times.frame + 1);
}

/// Sets Bevy's times to what `clock` has delivered in this frame.
pub(crate) fn write(world: &mut World, clock: &mut Clock) {
    let (real, mut time) = (*world.resource::<Time<Real>>(), *world.resource::<Time<Virtual>>());
    let mut times = world.resource_mut::<Times>();
    // A fixed system may have paused, too.
    times.take_speed(&time, clock);
    if clock.is_paused() != times.paused {
        time.toggle();
    }
    if times.agreed != (times.speed, clock.time_scale())
        && scale_of(times.speed) != Ok(clock.time_scale())
    {
        time.set_relative_speed_f64(clock.time_scale().as_f64());
    }

    let (whole, overstep) = (nanos_at(clock.time()), times.overstep_of(clock));
    let delivered = duration(times.virtual_origin + whole + overstep - nanos(times.elapsed));
    let least = times.fixed.1.saturating_sub(times.elapsed).min(delivered + ROUNDING);
    if time.delta().abs_diff(delivered) > ROUNDING || time.delta() < least {
        set_delta(&mut time, &real, delivered.max(least));
    }
    (times.paused, times.speed) = (time.is_paused(), time.relative_speed_f64());
    times.agreed = (times.speed, clock.time_scale());
    let reached = duration(times.fixed_origin + whole).max(times.fixed.1).min(time.elapsed());
    (times.elapsed, times.fixed) = (time.elapsed(), (clock.time(), reached));
    let written = std::mem::replace(&mut times.overstep, duration(overstep));

    let mut fixed = world.resource_mut::<Time<Fixed>>();
    if fixed.elapsed() != reached {
        *fixed = reaching(&fixed, *fixed.context(), reached, fixed.delta().min(reached));
    }
    // What a fixed system has added stays, as a request to the next frame.
    fixed.discard_overstep(written);
    fixed.accumulate_overstep(duration(overstep));
    *world.resource_mut::<Time<Virtual>>() = time;
    *world.resource_mut::<Time>() = time.as_generic();
}

/// Shows fixed systems the time at the end of `ticks` from `now`. The delta of a tick is exactly
/// the timestep, but the sum does not drift with its rounding.
pub(crate) fn enter_fixed_time(world: &mut World, now: SimTime, ticks: Ticks) {
    let mut times = world.resource_mut::<Times>();
    let delta = duration(nanos(times.timestep).saturating_mul(ticks.get().into()));
    if !times.is_held {
        let end = duration(times.fixed_origin + nanos_at(now + ticks));
        // Bevy's elapsed time is never less than its delta, which may be rounded up.
        times.fixed = (now + ticks, end.max(times.timestep));
    }
    let elapsed = times.fixed.1;
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let delta = if ticks == Ticks::ONE { delta } else { delta.min(elapsed) };
    *fixed = reaching(&fixed, *fixed.context(), elapsed, delta);
    let generic = fixed.as_generic();
    *world.resource_mut::<Time>() = generic;
}

/// Shows `run` a `Time` whose delta is a tick of `rate`, and moves none of Bevy's times.
pub(crate) fn with_the_delta_of(world: &mut World, rate: TickRate, run: impl FnOnce(&mut World)) {
    let (generic, fixed) = (*world.resource::<Time>(), *world.resource::<Time<Fixed>>());
    let delta = timestep_of(rate);
    let shown = reaching(&fixed, *fixed.context(), fixed.elapsed().max(delta), delta);
    *world.resource_mut::<Time>() = shown.as_generic();
    *world.resource_mut::<Time<Fixed>>() = shown;
    run(world);
    *world.resource_mut::<Time>() = generic;
    *world.resource_mut::<Time<Fixed>>() = fixed;
}

/// The time that a step leaves, when another plugin has set `Time<Fixed>` to its end.
pub(crate) fn tick_run_by_hand(world: &World) -> SimTime {
    let (fixed, (time, elapsed)) =
        (world.resource::<Time<Fixed>>(), world.resource::<Times>().fixed);
    let ticks = |time: Duration| Ticks::new(time.div_duration_f64(fixed.timestep()).round() as u64);
    time + ticks(fixed.elapsed().saturating_sub(elapsed))
        - ticks(elapsed.saturating_sub(fixed.elapsed()))
        - Ticks::ONE
}

/// Replaces the delta that Bevy gave `time` in this frame.
fn set_delta(time: &mut Time<Virtual>, real: &Time<Real>, delta: Duration) {
    // Only Bevy's own update can set the effective speed, so it is run at the speed delivered.
    let mut update = Time::<Virtual>::from_max_delta(Duration::MAX);
    if !real.delta().is_zero() {
        let (speed, asked) = (delta.div_duration_f64(real.delta()), time.relative_speed_f64());
        let is_as_asked =
            (speed - asked).abs() * real.delta_secs_f64() <= 2.0 * ROUNDING.as_secs_f64();
        update.set_relative_speed_f64(if is_as_asked { asked } else { speed });
    }
    update_virtual_time(&mut Time::default(), &mut update, real);
    update.set_max_delta(time.max_delta());
    update.set_relative_speed_f64(time.relative_speed_f64());
    if time.is_paused() {
        update.pause();
    }
    *time = reaching(
        time,
        *update.context(),
        (time.elapsed() - time.delta()).saturating_add(delta),
        delta,
    );
}

/// A time like `old` that has reached `elapsed` by `delta`. Bevy has no setter for either.
fn reaching<T: Default>(old: &Time<T>, context: T, elapsed: Duration, delta: Duration) -> Time<T> {
    let mut time = Time::new_with(context);
    time.set_wrap_period(old.wrap_period());
    time.advance_by(elapsed.saturating_sub(delta));
    time.advance_by(delta);
    time
}
