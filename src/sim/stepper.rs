use alloc::boxed::Box;

use super::Step;
use crate::time::{SimTime, Tick, Ticks};

/// A world that the clock runs, one fixed tick at a time.
///
/// An implementer must keep its state a function of the ticks and the inputs alone: no wall
/// clock, no globals, no hash-map order. [`check_determinism`](crate::testing::check_determinism)
/// tests that.
///
/// ```
/// use tickwarp::{FixedStepper, SimTime, Step, Ticks};
///
/// struct Mine { ore: u64 }
///
/// impl FixedStepper for Mine {
///     fn step(&mut self, _: &mut Step) {
///         self.ore += 3;
///     }
///
///     fn coast_limit(&self, _: SimTime) -> Ticks {
///         Ticks::MAX
///     }
///
///     fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
///         self.ore += 3 * limit.get();
///         limit
///     }
/// }
///
/// let mut mine = Mine { ore: 0 };
/// tickwarp::GameClock::new(tickwarp::TickRate::HZ_60).run_until(tickwarp::Tick::new(1_000_000), &mut mine);
/// assert_eq!(mine.ore, 3_000_000);
/// ```
#[diagnostic::on_unimplemented(
    message = "the clock cannot step `{Self}`",
    label = "not a `FixedStepper`",
    note = "pass a world that implements `FixedStepper`, or `&mut step_fn(|step| ..)` around a closure",
    note = "a hecs `World` goes in a `tickwarp::hecs::HecsStepper`"
)]
pub trait FixedStepper {
    /// Runs one tick.
    fn step(&mut self, step: &mut Step);

    /// Jumps at most `limit` ticks in closed form, and returns how many. The default is none.
    ///
    /// A coast of n ticks must leave exactly the state of n steps however it is split, because
    /// frame timing decides the splits. So compute from a stored epoch, never accumulate floats,
    /// and stop at `from.tick().until(due)` for whatever is due next. What is due at `from + ticks`
    /// belongs to the next step, so collect an interval with `take_due(from + (ticks - Ticks::ONE))`.
    /// The limit is never zero.
    ///
    /// A step follows every coast, unless the world is not [ready](Self::is_ready) for it. The
    /// clock then waits at that tick. It does not ask about the ticks within a coast, so stop at
    /// the first that is not ready. The clock panics if a coast claims more than `limit`.
    ///
    /// A part of a larger world must also implement [`coast_limit`](Self::coast_limit).
    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let _ = (from, limit);
        Ticks::ZERO
    }

    /// How far the world could coast `from` a time. It promises that [`coast`](Self::coast) would
    /// take in full any limit up to that. The default is no ticks.
    ///
    /// Only a *part* needs this: a stepper in a tuple, slice or `Vec` of steppers. Parts step in
    /// order, are ready when all are, and coast together as far as the least of their limits.
    /// **A part that implements `coast` but not this stops all the others from coasting.**
    ///
    /// ```
    /// use tickwarp::prelude::*;
    ///
    /// struct Alarm(Tick);
    ///
    /// impl FixedStepper for Alarm {
    ///     fn step(&mut self, _: &mut Step) {}
    ///
    ///     fn coast_limit(&self, from: SimTime) -> Ticks {
    ///         if from.tick() > self.0 { Ticks::MAX } else { from.tick().until(self.0) }
    ///     }
    ///
    ///     fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
    ///         limit.min(self.coast_limit(from))
    ///     }
    /// }
    ///
    /// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    /// let report = clock.run_ticks(Ticks::new(1000), &mut (Alarm(Tick::new(300)), Alarm(Tick::new(70))));
    /// assert_eq!(report.stepped.get(), 3); // ticks 70, 300 and 999
    /// ```
    fn coast_limit(&self, from: SimTime) -> Ticks {
        let _ = from;
        Ticks::ZERO
    }

    /// False while `tick` cannot run yet, as when a peer's input is missing.
    ///
    /// The frame then ends, and the rest of it is dropped or [owed](crate::ClockBuilder::catch_up).
    fn is_ready(&self, tick: Tick) -> bool {
        let _ = tick;
        true
    }
}

macro_rules! forward_stepper {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<W: FixedStepper + ?Sized> FixedStepper for $pointer {
            fn step(&mut self, step: &mut Step) {
                (**self).step(step);
            }

            fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
                (**self).coast(from, limit)
            }

            fn coast_limit(&self, from: SimTime) -> Ticks {
                (**self).coast_limit(from)
            }

            fn is_ready(&self, tick: Tick) -> bool {
                (**self).is_ready(tick)
            }
        }
    )*};
}

forward_stepper!(&mut W, Box<W>);

/// A closure as a [`FixedStepper`] that never coasts.
///
/// ```
/// use tickwarp::{GameClock, TickRate, step_fn};
///
/// let mut height = 10.0;
/// let mut clock = GameClock::new(TickRate::HZ_64);
/// clock.step(&mut step_fn(|step| height -= 64.0 * step.delta_secs_f64()));
/// assert_eq!(height, 9.0);
/// ```
pub fn step_fn<F: FnMut(&mut Step)>(step: F) -> StepFn<F> {
    StepFn(step)
}

/// What [`step_fn`] returns.
#[derive(Clone, Copy, Debug)]
pub struct StepFn<F>(F);

impl<F: FnMut(&mut Step)> FixedStepper for StepFn<F> {
    fn step(&mut self, step: &mut Step) {
        (self.0)(step);
    }
}

/// Offers a coast, unless it would be empty, and holds the world to its limit.
pub(crate) fn offer_coast<W: FixedStepper + ?Sized>(
    world: &mut W,
    from: SimTime,
    limit: Ticks,
) -> Ticks {
    if limit == Ticks::ZERO {
        return Ticks::ZERO;
    }
    let coasted = world.coast(from, limit);
    if coasted > limit {
        coasted_too_far(core::any::type_name::<W>(), from.tick(), limit, coasted);
    }
    coasted
}

#[cold]
fn coasted_too_far(world: &str, from: Tick, limit: Ticks, coasted: Ticks) -> ! {
    panic!(
        "bug in `{world}`: FixedStepper::coast claimed {coasted} ticks from tick {from}, \
         more than its limit of {limit}"
    )
}
