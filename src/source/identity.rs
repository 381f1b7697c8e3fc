//! Numbers that tell one era or connection from another. They never touch game state.

use core::sync::atomic::{AtomicU32, Ordering};

/// Counts up from any thread, and wraps.
pub(crate) struct Counter(AtomicU32);

impl Counter {
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    pub fn next(&self) -> u32 {
        #[cfg(target_has_atomic = "32")]
        return self.0.fetch_add(1, Ordering::Relaxed);
        #[cfg(not(target_has_atomic = "32"))]
        {
            let number = self.0.load(Ordering::Relaxed);
            self.0.store(number.wrapping_add(1), Ordering::Relaxed);
            number
        }
    }
}

/// Unlike the 2³² before it in this process. With `std`, it is also unlikely to equal one of another
/// process. Identities have no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub(crate) struct Identity(pub u32);

impl Identity {
    pub fn new() -> Self {
        static COUNT: Counter = Counter::new();
        Self(first_of_the_process().wrapping_add(COUNT.next()))
    }
}

#[cfg(feature = "std")]
fn first_of_the_process() -> u32 {
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    use std::time::UNIX_EPOCH;
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    use web_time::UNIX_EPOCH;

    static FIRST: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
        let date = UNIX_EPOCH.elapsed().unwrap_or_else(|before| before.duration());
        fastrand::Rng::with_seed(date.as_nanos() as u64).u32(..)
    });
    *FIRST
}

#[cfg(not(feature = "std"))]
fn first_of_the_process() -> u32 {
    1
}
