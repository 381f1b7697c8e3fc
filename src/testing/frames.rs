//! Frame times for tests, as endless iterators of `Duration`.
//!
//! The same seed gives the same frames on every machine.
//!
//! ```
//! use tickwarp::testing::frames;
//! use tickwarp::{ManualSource, SimulationClock, TickRate, step_fn};
//!
//! let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
//! for delta in frames::steady(144).take(144) {
//!     clock.advance_by(delta, &mut step_fn(|_| {}));
//! }
//! assert_eq!(clock.tick().get(), 60);
//! ```

use core::mem;
use core::time::Duration;

use fastrand::Rng;

use crate::time::BILLION;

/// Even frames, of which `fps` last exactly a second. At 0 fps there are none.
///
/// Each ends on the first nanosecond that is not early, so at 60 fps and 60 Hz each runs one tick.
pub fn steady(fps: u32) -> impl Iterator<Item = Duration> + Clone {
    let fps = u64::from(fps);
    let start = move |frame: u64| (frame * BILLION).div_ceil(fps);
    (0..fps).cycle().map(move |frame| Duration::from_nanos(start(frame + 1) - start(frame)))
}

/// [`steady`] frames, each measured up to a quarter of a frame late, so the noise never adds up.
pub fn jittered(fps: u32, seed: u64) -> impl Iterator<Item = Duration> + Clone {
    let mut rng = Rng::with_seed(seed);
    let mut late = Duration::ZERO;
    steady(fps).map(move |frame| {
        let now_late = Duration::from_nanos(rng.u64(0..=u64::from((frame / 4).subsec_nanos())));
        (frame + now_late).saturating_sub(mem::replace(&mut late, now_late))
    })
}

/// [`jittered`] frames, of which one in 50 takes an extra 20 to 250 ms.
pub fn hitching(fps: u32, seed: u64) -> impl Iterator<Item = Duration> + Clone {
    let mut rng = Rng::with_seed(!seed);
    jittered(fps, seed).map(move |frame| match rng.u32(0..50) {
        0 => frame + Duration::from_millis(rng.u64(20..=250)),
        _ => frame,
    })
}

/// [`jittered`] frames, of which one in the first hundred takes a minute, as in a hidden tab.
pub fn backgrounded(fps: u32, seed: u64) -> impl Iterator<Item = Duration> + Clone {
    let hidden = Rng::with_seed(!seed).u64(1..100);
    jittered(fps, seed)
        .zip(0..)
        .map(move |(frame, index)| if index == hidden { Duration::from_secs(60) } else { frame })
}
