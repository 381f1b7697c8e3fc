use core::cmp::Ordering;
use core::fmt;
use core::time::Duration;

use super::{Era, Frame, Serial};
use crate::time::{BILLION, JUST_UNDER_ONE, Moment, SimTime, Tick, TickRate, Ticks, with_unit};

/// The moment that a frame shows. All that places something in the frame reads this one value.
///
/// It moves smoothly, one tick behind the simulation. It comes only from a clock or a
/// [`Playout`](crate::sync::Playout), gives no tick back, compares with no [`SimTime`] and cannot
/// be saved, so the two kinds of time cannot be mixed up.
///
/// The step that leaves tick T makes the state of T + 1. The picture *reaches* that state when render
/// time is T + 1, and what the step did is seen or heard from then. Render time goes back only if the
/// tick is moved back, and is never earlier than the tick at which its era began. While the world is
/// not ready for a tick that is due, it waits just short of the last tick.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{ManualSource, SimulationClock, TickRate, step_fn};
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_hz(10)?);
/// let launch = clock.time();
/// clock.advance_by(Duration::from_millis(350), &mut step_fn(|_| {}));
/// assert_eq!(clock.render_time().secs_since(launch), 0.25);
/// # Ok::<(), tickwarp::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct PresentationInstant {
    /// The later of the two states that the frame lies between.
    reached: SimTime,
    /// From 0 at the earlier state to 1 at `reached`. Always 1 at tick 0.
    alpha: f64,
    era: Era,
    frame: Frame,
    shift: Shift,
}

/// How an instant was derived from the frame's own.
#[derive(Clone, Copy)]
struct Shift {
    is_delayed_or_dilated: bool,
    /// The world has taken input in a pause. The time stays, but what that did is shown.
    reaches_the_next_tick: bool,
    /// In the instant's ticks.
    step_length: f32,
}

impl PresentationInstant {
    /// The one definition of render time: `time − (1 − alpha)` ticks, and never before `origin`.
    #[inline]
    pub(crate) fn behind(time: SimTime, alpha: f64, origin: Tick, era: Era, frame: Frame) -> Self {
        let alpha = if time.tick() > origin { alpha } else { 1.0 };
        let reaches_the_next_tick = time.tick() < origin;
        let shift = Shift { is_delayed_or_dilated: false, reaches_the_next_tick, step_length: 1.0 };
        Self { reached: time, alpha, era, frame, shift }
    }

    /// The instant `fraction` of a tick after `time`.
    pub(crate) fn after(time: SimTime, fraction: f64, era: Era, frame: Frame) -> Self {
        let is_past = fraction > 0.0 && time.tick() < Tick::MAX;
        let (reached, alpha) = if is_past { (time + Ticks::ONE, fraction) } else { (time, 1.0) };
        Self::behind(reached, alpha, Tick::ZERO, era, frame)
    }

    /// Another point in the same frame, which began at `first_tick` of the new rate.
    fn moved(self, reached: SimTime, alpha: f64, first_tick: Tick) -> Self {
        let frame = Frame { first_tick, ..self.frame };
        let shift = Shift { reaches_the_next_tick: false, ..self.shift };
        Self { shift, ..Self::behind(reached, alpha, Tick::ZERO, self.era, frame) }
    }

    /// The wall time since the last frame, smoothed if the clock smooths. It runs in a pause too.
    /// Move by it whatever is no part of the game's time, such as a menu or a free camera.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.set_paused(true);
    /// clock.advance_by(Duration::from_millis(7), &mut step_fn(|_| {}));
    /// assert_eq!(clock.render_time().delta(), Duration::from_millis(7));
    /// ```
    pub const fn delta(self) -> Duration {
        self.frame.delta
    }

    /// Whether this picture does not follow from the last one, so that trails and particles should
    /// be cleared.
    ///
    /// It is true from a start or a jump until the second frame after it begins. So the next
    /// picture sees it, whether you jump before `advance` or after. A call of `run_for` counts as
    /// a frame, in a program that captures a video with it.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.restore(Tick::new(600));
    /// let cuts = [(); 3].map(|()| {
    ///     clock.advance(&mut step_fn(|_| {}));
    ///     clock.render_time().is_cut()
    /// });
    /// assert_eq!(cuts, [true, false, false]);
    /// ```
    pub const fn is_cut(self) -> bool {
        self.frame.is_cut
    }

    /// The era of the clock that it came from. It stays when the instant is delayed, dilated or
    /// taken at another rate, and plays no part when instants are compared. Nor do
    /// [`delta`](Self::delta) and [`is_cut`](Self::is_cut).
    pub const fn era(self) -> Era {
        self.era
    }

    /// Seconds since tick 0.
    ///
    /// This grows coarse after long warps. To place things, prefer
    /// [`secs_since`](Self::secs_since) an epoch; to animate them, [`phase`](Self::phase).
    pub fn as_secs_f64(self) -> f64 {
        let (passed, fraction) = self.split();
        passed.rate().secs_in(passed.tick().get() as f64 + fraction)
    }

    /// Seconds since `epoch`, negative if that is later.
    ///
    /// It subtracts in integers first, so it is as fine after years of warp as at the start.
    pub fn secs_since(self, epoch: SimTime) -> f64 {
        let rate = self.reached.rate();
        if rate == epoch.rate() {
            return rate.secs_in(self.ticks_since(epoch.tick()));
        }
        let (passed, fraction) = self.split();
        passed.secs_since(epoch) + rate.secs_in(fraction)
    }

    /// Seconds after `earlier`, negative if that is later: how far a frame moved the picture.
    pub fn secs_after(self, earlier: Self) -> f64 {
        let (passed, fraction) = earlier.split();
        self.secs_since(passed) - passed.rate().secs_in(fraction)
    }

    /// Whether the picture has got to `time`, which may be of any rate.
    ///
    /// A step makes the state of the next tick. So what it did is to be shown once the picture has
    /// reached `step.now() + Ticks::ONE`. After a command in a session's pause, the picture has
    /// reached the next tick although its seconds stay.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::hz(10));
    /// clock.advance_by(Duration::from_millis(350), &mut step_fn(|_| {}));
    /// assert!(!clock.render_time().has_reached(clock.time()));
    /// assert!(clock.render_time().has_reached(clock.time() - Ticks::ONE));
    /// ```
    #[inline]
    pub fn has_reached(self, time: SimTime) -> bool {
        self.state_position(time.rate()).0 >= time.tick()
    }

    /// The instant `ticks` earlier, and never before tick 0.
    ///
    /// It is for a [`History`](super::History) or a [`CueReader`](super::CueReader). An
    /// [`Interpolated`](super::Interpolated) remembers only its last tick, and panics at such an
    /// instant.
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// clock.run_ticks(Ticks::new(91), &mut step_fn(|_| {}));
    /// let at = clock.render_time();
    /// assert_eq!(at.secs_after(at.delayed(Ticks::new(30))), 0.5);
    /// ```
    #[must_use]
    pub fn delayed(self, ticks: Ticks) -> Self {
        if ticks == Ticks::ZERO {
            return self;
        }
        let mut delayed =
            self.moved(self.reached - ticks, self.alpha, self.frame.first_tick - ticks);
        (delayed.frame.has_halted, delayed.shift.is_delayed_or_dilated) = (false, true);
        delayed
    }

    /// The instant at which to sample what a slower system sets in
    /// [`Step::at_rate`](crate::Step::at_rate).
    ///
    /// It shows each tick of `rate` at the start of the step that runs it. Where `rate` divides the
    /// clock's, that is the same moment as this one. Otherwise it is within a tick and never jumps,
    /// but its speed wavers, and a [`History`](super::History) is smoother. A faster system sets
    /// its value once, at the outer step's time, and needs none of this.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwarp::prelude::*;
    ///
    /// const AI: TickRate = TickRate::hz(10);
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let mut x = Interpolated::new(0.0);
    /// let mut world = step_fn(|step| step.at_rate(AI, |slow| x.set(slow.now(), 6.0)));
    /// clock.advance_by(Duration::from_millis(75), &mut world);
    /// assert_eq!(x.sample(clock.render_time().at_rate(AI)), 3.5);
    /// ```
    #[must_use]
    pub fn at_rate(self, rate: TickRate) -> Self {
        let own = self.reached.rate();
        let first_tick = self.frame_start().last_tick_at(rate);
        if rate > own {
            let (passed, fraction) = self.position(rate);
            return self.moved(SimTime::new(passed + Ticks::ONE, rate), fraction, first_tick);
        }
        // The latest state of the slower system, the step that made it, and the one that makes the next.
        let reached = SimTime::new(self.reached.tick_at(rate), rate);
        let (start, end) = ((reached - Ticks::ONE).last_tick_at(own), reached.last_tick_at(own));
        let passed = start.until(self.reached.tick()).get() as f64 - 1.0 + self.alpha;
        self.moved(reached, passed / start.until(end).get() as f64, first_tick)
    }

    /// Where a pulse that repeats every `period` is: from 0 to below 1, as an `f32` too.
    ///
    /// It is as smooth after a month of warp as in the first second. A zero period gives 0.
    ///
    /// ```
    /// # use std::{f64::consts::TAU, time::Duration};
    /// # let clock = tickwarp::SimulationClock::new(tickwarp::ManualSource::new(), tickwarp::TickRate::HZ_60);
    /// let at = clock.render_time();
    /// let glow = 0.5 + 0.5 * (TAU * at.phase(Duration::from_millis(800))).sin();
    /// assert_eq!(glow, 0.5);
    /// ```
    pub fn phase(self, period: Duration) -> f64 {
        let (passed, fraction) = self.split();
        let (ticks, seconds) = passed.rate().as_ratio();
        // In these units both a tick and the period are whole, so the remainder is exact.
        let tick = u128::from(seconds) * u128::from(BILLION);
        let period = period.as_nanos() * u128::from(ticks);
        let Some(into_period) = (u128::from(passed.tick().get()) * tick).checked_rem(period) else {
            return 0.0;
        };
        ((into_period as f64 + fraction * tick as f64) / period as f64 % 1.0).min(JUST_UNDER_ONE)
    }

    /// Seconds that start again from 0 every `wrap`, for a shader's `f32` time.
    ///
    /// Pick a `wrap` that every effect's period divides. An hour keeps 0.25 ms of precision.
    /// A zero `wrap` gives 0.
    #[doc(alias = "elapsed_secs_wrapped")]
    pub fn wrapped_secs_f32(self, wrap: Duration) -> f32 {
        let secs = (self.phase(wrap) * wrap.as_secs_f64()) as f32;
        if secs < wrap.as_secs_f32() { secs } else { 0.0 }
    }

    /// The instant `fraction` after `passed` in dilated time, where a step is `step_length` ticks.
    pub(super) fn dilated(
        self,
        passed: SimTime,
        fraction: f64,
        first_tick: Tick,
        step_length: f64,
    ) -> Self {
        let shift = Shift {
            is_delayed_or_dilated: true,
            reaches_the_next_tick: false,
            step_length: step_length as f32,
        };
        Self { shift, ..self.moved(passed + Ticks::ONE, fraction, first_tick) }
    }

    /// Whether it is delayed or dilated.
    #[inline]
    pub(super) fn is_shifted(self) -> bool {
        self.shift.is_delayed_or_dilated
    }

    pub(super) fn hush(self) -> Serial {
        self.frame.hush
    }

    pub(crate) fn moment(self) -> Moment {
        let (passed, fraction) = self.split();
        Moment::new(passed.tick(), fraction)
    }

    pub(super) fn frame_start(self) -> SimTime {
        SimTime::new(self.frame.first_tick, self.reached.rate())
    }

    /// Whether a cue for `time` is to be given.
    pub(super) fn lets_out(self, time: SimTime) -> bool {
        self.has_reached(time) || self.frame.has_halted && self.secs_since(time - Ticks::ONE) > 0.0
    }

    /// The ticks since the picture showed what the step that left `start` did. It is negative until
    /// then. `start` is in ticks of `rate`, if that is known.
    pub(super) fn ticks_since_the_step_of(self, start: Tick, rate: Option<TickRate>) -> f64 {
        let (passed, fraction) = self.position(rate.unwrap_or(self.reached.rate()));
        let ticks = signed_ticks(start, passed) + fraction - f64::from(self.shift.step_length);
        if self.shift.reaches_the_next_tick { ticks.max(0.0) } else { ticks }
    }

    #[inline]
    pub(super) fn reached(self) -> Tick {
        self.reached.tick()
    }

    #[inline]
    pub(super) fn alpha(self) -> f64 {
        self.alpha
    }

    fn ticks_since(self, tick: Tick) -> f64 {
        let (passed, fraction) = self.split();
        signed_ticks(tick, passed.tick()) + fraction
    }

    /// The last tick of `rate` that has passed, and the fraction of such a tick since.
    #[inline]
    pub(super) fn position(self, rate: TickRate) -> (Tick, f64) {
        let (passed, fraction) = self.split();
        if rate == passed.rate() {
            (passed.tick(), fraction)
        } else {
            passed.position_at(fraction, rate)
        }
    }

    /// [`Self::position`] among states, for what is drawn from those and not by a formula.
    #[inline]
    pub(super) fn state_position(self, rate: TickRate) -> (Tick, f64) {
        let lead = Ticks::new(self.shift.reaches_the_next_tick.into());
        Self { reached: self.reached + lead, ..self }.position(rate)
    }

    /// The last tick passed, and the fraction of a tick since, which is below 1.
    fn split(self) -> (SimTime, f64) {
        if self.alpha < 1.0 { (self.reached - Ticks::ONE, self.alpha) } else { (self.reached, 0.0) }
    }
}

fn signed_ticks(from: Tick, to: Tick) -> f64 {
    from.until(to).get() as f64 - to.until(from).get() as f64
}

impl PartialEq for PresentationInstant {
    fn eq(&self, other: &Self) -> bool {
        self.split() == other.split()
    }
}

/// Instants from clocks of different rates are unordered.
impl PartialOrd for PresentationInstant {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if self.reached.rate() != other.reached.rate() {
            return None;
        }
        self.split().partial_cmp(&other.split())
    }
}

impl fmt::Debug for PresentationInstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PresentationInstant({self})")
    }
}

impl fmt::Display for PresentationInstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_unit(f, self.as_secs_f64(), " s")
    }
}
