//! What comes from the machine: wall time, and numbers that differ from run to run.

mod identity;
#[cfg(feature = "std")]
mod instant;
mod manual;

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::time::Duration;

pub(crate) use identity::{Counter, Identity};
#[cfg(feature = "std")]
pub use instant::InstantSource;
pub use manual::ManualSource;

/// The source that a type has when its name leaves that out.
#[cfg(feature = "std")]
pub(crate) type DefaultSource = InstantSource;
#[cfg(not(feature = "std"))]
pub(crate) type DefaultSource = ManualSource;

/// Wall time, which the clock reads to decide how many ticks a frame runs.
///
/// An implementer should:
/// - keep one origin. A reading that goes back costs one frame, which then has zero length;
/// - be cheap to read, if the clock has a [work budget](crate::ClockBuilder::work_budget).
///
/// ```
/// use std::time::Duration;
/// use tickwarp::TimeSource;
///
/// struct AudioClock { samples_played: u64 }
///
/// impl TimeSource for AudioClock {
///     fn now(&self) -> Duration {
///         Duration::from_secs(self.samples_played) / 48_000
///     }
/// }
///
/// assert_eq!(AudioClock { samples_played: 24_000 }.now(), Duration::from_millis(500));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a source of wall time",
    label = "not a `TimeSource`",
    note = "pass `InstantSource::new()` for real time, `ManualSource::new()` in a test, or `source_fn(|| ..)` around a closure"
)]
pub trait TimeSource {
    /// Time since any fixed origin.
    fn now(&self) -> Duration;
}

macro_rules! forward_source {
    ($($pointer:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: TimeSource + ?Sized> TimeSource for $pointer {
            fn now(&self) -> Duration {
                (**self).now()
            }
        }
    )*};
}

forward_source!(&S, &mut S, Box<S>, Rc<S>);
#[cfg(target_has_atomic = "ptr")]
forward_source!(alloc::sync::Arc<S>);

/// A closure as a [`TimeSource`].
///
/// ```
/// use std::{cell::Cell, time::Duration};
/// use tickwarp::{SimulationClock, TickRate, source_fn, step_fn};
///
/// let timer_micros = Cell::new(0);
/// let mut clock = SimulationClock::new(source_fn(|| Duration::from_micros(timer_micros.get())), TickRate::HZ_60);
/// timer_micros.set(50_000);
/// assert_eq!(clock.advance(&mut step_fn(|_| {})).ran().get(), 3);
/// ```
pub fn source_fn<F: Fn() -> Duration>(now: F) -> SourceFn<F> {
    SourceFn(now)
}

/// What [`source_fn`] returns.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::prelude::*;
///
/// let source = tickwarp::source_fn(|| Duration::from_secs(5));
/// assert_eq!(source.now(), Duration::from_secs(5));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SourceFn<F>(F);

impl<F: Fn() -> Duration> TimeSource for SourceFn<F> {
    fn now(&self) -> Duration {
        (self.0)()
    }
}
