use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use super::control::summed;
use super::{Control, Levels};
use crate::time::{SimTime, Ticks};

/// The buttons, the axes and the mouse, as a world sees them in each tick. It is game state.
///
/// [`apply`](Self::apply) each [`Control`] that the world is handed, and then ask in its step. It
/// needs no update in other ticks, so it is right across a coast.
///
/// ```
/// use tickwarp::prelude::*;
///
/// let (now, mut controls) = (SimTime::new(Tick::ZERO, TickRate::HZ_60), Controls::new());
/// controls.apply::<()>(now, Control::Press('w'));
/// assert!(controls.was_pressed(now, &'w') && controls.is_held(&'w'));
/// assert!(!controls.was_pressed(now + Ticks::ONE, &'w'));
/// ```
///
/// # Panics
/// Presses and motion belong to the clock's own ticks, and a system in
/// [`at_rate`](crate::Step::at_rate) would miss or repeat them. The methods that take a time panic
/// at an inner step's, in any tick that has taken a press, a release or motion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Controls<B> {
    pub(super) levels: Levels<B>,
    pub(super) latest: Changes<B>,
}

/// What happened in the last tick in which anything but a level changed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Changes<B> {
    pub tick: Option<SimTime>,
    pub pressed: Vec<B>,
    pub released: Vec<B>,
    pub motion: [i32; 2],
}

impl<B> Changes<B> {
    fn open(&mut self, now: SimTime) -> &mut Self {
        if self.tick.replace(now) != Some(now) {
            self.pressed.clear();
            self.released.clear();
            self.motion = [0; 2];
        }
        self
    }

    #[inline]
    #[track_caller]
    fn are_of(&self, now: SimTime) -> bool {
        let Some(tick) = self.tick else { return false };
        // A time of another rate that is past that tick may come after a `set_rate`.
        assert!(
            now.rate() == tick.rate()
                || now.secs_since(tick) < 0.0
                || now.secs_since(tick + Ticks::ONE) >= 0.0,
            "`Controls` that take input at {} were asked with a time of {}: ask outside `at_rate`, \
             and keep the answer for the system that runs at its own rate",
            tick.rate(),
            now.rate(),
        );
        tick == now
    }
}

impl<B> Controls<B> {
    /// Controls with no button down, and every axis at rest.
    pub const fn new() -> Self {
        let latest =
            Changes { tick: None, pressed: Vec::new(), released: Vec::new(), motion: [0; 2] };
        Self { levels: Levels::new(), latest }
    }

    /// The sum of the motion in the tick that leaves `now`. It saturates.
    ///
    /// While the world handles a press, this is the tick's motion up to that press.
    #[track_caller]
    pub fn motion(&self, now: SimTime) -> [i32; 2] {
        if self.latest.are_of(now) { self.latest.motion } else { [0; 2] }
    }
}

impl<B: Clone + PartialEq> Controls<B> {
    /// Takes in one control in the step whose time is `now`. It hands back a [`Control::Event`].
    pub fn apply<E>(&mut self, now: SimTime, control: Control<B, E>) -> Option<E> {
        let Self { levels, latest } = self;
        match &control {
            Control::Press(button) => {
                latest.open(now).pressed.extend((!levels.holds(button)).then(|| button.clone()));
            }
            Control::Release(button) => {
                latest.open(now).released.extend(levels.holds(button).then(|| button.clone()));
            }
            Control::Motion(more) => latest.motion = summed(latest.open(now).motion, *more),
            Control::Event(_) => _ = latest.open(now),
            Control::ReleaseOthers { buttons, .. } => {
                for button in levels.buttons_before_the_last(*buttons) {
                    latest.open(now).released.push(button.clone());
                }
            }
            Control::Axis(..) | Control::Hold(_) => {}
        }
        levels.apply(&control);
        if let Control::Event(event) = control { Some(event) } else { None }
    }

    /// Whether `button` is down. A tap within one tick is never held, so look for it with
    /// [`was_pressed`](Self::was_pressed).
    pub fn is_held(&self, button: &B) -> bool {
        self.levels.holds(button)
    }

    /// The latest value of a [`Control::Axis`], or 0 if it is at rest.
    pub fn axis(&self, axis: &B) -> i32 {
        self.levels.axis(axis)
    }

    /// Whether `button` went down in the tick that leaves `now`.
    #[doc(alias = "just_pressed")]
    #[track_caller]
    pub fn was_pressed(&self, now: SimTime, button: &B) -> bool {
        self.latest.are_of(now) && self.latest.pressed.contains(button)
    }

    /// Whether `button` came up in the tick that leaves `now`.
    #[doc(alias = "just_released")]
    #[track_caller]
    pub fn was_released(&self, now: SimTime, button: &B) -> bool {
        self.latest.are_of(now) && self.latest.released.contains(button)
    }
}

impl<B> Default for Controls<B> {
    fn default() -> Self {
        Self::new()
    }
}

/// Users' digests hash controls, so those with every axis at rest hash without the axes.
impl<B: Hash> Hash for Controls<B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.levels.buttons, &self.latest).hash(hasher);
        if !self.levels.axes.is_empty() {
            self.levels.axes.hash(hasher);
        }
    }
}
