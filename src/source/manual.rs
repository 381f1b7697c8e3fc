use core::time::Duration;

use super::TimeSource;

/// Time that moves only when told to. Clones share one time.
///
/// With the `std` feature it is `Send` and `Sync`.
///
/// ```
/// use std::time::Duration;
/// use tickwarp::{ManualSource, SimulationClock, TickRate, step_fn};
///
/// let time = ManualSource::new();
/// let mut clock = SimulationClock::new(time.clone(), TickRate::HZ_60);
/// time.advance(Duration::from_millis(50));
/// assert_eq!(clock.advance(&mut step_fn(|_| {})).stepped.get(), 3);
/// ```
#[derive(Clone, Debug, Default)]
pub struct ManualSource {
    #[cfg(feature = "std")]
    now: std::sync::Arc<std::sync::Mutex<Duration>>,
    // Small targets have neither locks nor wide atomics.
    #[cfg(not(feature = "std"))]
    now: alloc::rc::Rc<core::cell::RefCell<Duration>>,
}

impl ManualSource {
    /// A source that reads zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves time on, for every clone. It stops at `Duration::MAX`.
    pub fn advance(&self, by: Duration) {
        let mut now = self.shared();
        *now = now.saturating_add(by);
    }

    fn shared(&self) -> impl core::ops::DerefMut<Target = Duration> {
        #[cfg(feature = "std")]
        return self.now.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        #[cfg(not(feature = "std"))]
        return self.now.borrow_mut();
    }
}

impl TimeSource for ManualSource {
    fn now(&self) -> Duration {
        *self.shared()
    }
}
