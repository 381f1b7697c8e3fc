//! What the timers that count in bare ticks share.

use core::hash::{Hash, Hasher};

use crate::time::{RateChange, SimTime, Tick, TickRate, Ticks};

/// Right even where `start + length` is past the last tick.
pub(super) fn remaining(start: Tick, length: Ticks, now: SimTime) -> Ticks {
    length - start.until(now.tick()) + now.tick().until(start)
}

pub(super) fn progress(ticks_passed: f64, length: Ticks) -> f64 {
    if length == Ticks::ZERO { 1.0 } else { (ticks_passed / length.get() as f64).clamp(0.0, 1.0) }
}

/// A field that is not state: all are equal, and hash as nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Unsaved<T>(pub T);

impl<T> PartialEq for Unsaved<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Unsaved<T> {}

impl<T> Hash for Unsaved<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// The rate that a timer's ticks are of, once it has been given a time. A save does not hold it, so
/// another rate is a panic and is not converted: the game would then play differently after a load.
pub(super) type KnownRate = Unsaved<Option<TickRate>>;

impl KnownRate {
    #[inline]
    #[track_caller]
    pub fn check(self, timer: &str, rate: TickRate) {
        if let Some(own) = self.0.filter(|own| *own != rate) {
            wrong_rate(timer, own, rate);
        }
    }

    #[inline]
    #[track_caller]
    pub fn learn(&mut self, timer: &str, rate: TickRate) {
        self.check(timer, rate);
        self.0 = Some(rate);
    }

    #[track_caller]
    pub fn change(&mut self, timer: &str, change: RateChange) {
        let (old, new) = (change.old_rate(), change.new_rate());
        if let Some(own) = self.0.as_mut().filter(|_| old != new) {
            assert!(
                *own == old,
                "a `{timer}` that counts in ticks of {own} was given a change from {old} to {new}: \
                 apply each change once, and not to the timers of a system with a rate of its own"
            );
            *own = new;
        }
    }
}

#[cold]
#[track_caller]
fn wrong_rate(timer: &str, own: TickRate, given: TickRate) -> ! {
    panic!(
        "a `{timer}` that counts in ticks of {own} was given a time of {given}: use it either \
         inside `at_rate` or outside, and call its `change_rate` after `set_rate`"
    )
}
