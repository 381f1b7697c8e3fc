use alloc::vec::Vec;

use crate::time::SimTime;

/// A change in the controls, as a [`ControlQueue`](super::ControlQueue) carries it and a recording
/// holds it.
///
/// `B` names your buttons. `E` is for any other events, which keep their order among the presses.
///
/// ```
/// use tickwarp::input::{Control, Controls};
/// use tickwarp::prelude::*;
///
/// let (now, mut controls) = (SimTime::new(Tick::ZERO, TickRate::HZ_60), Controls::new());
/// assert_eq!(controls.apply(now, Control::Press('w')), None::<&str>);
/// assert_eq!(controls.apply(now, Control::Event("build")), Some("build"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Control<B, E = ()> {
    /// A button went down.
    Press(B),
    /// A button came up.
    Release(B),
    /// A mouse moved by this much. Whole numbers sum alike however frames cut them up, so pick a
    /// unit that is fine enough.
    Motion([i32; 2]),
    /// Anything else.
    Event(E),
}

/// The buttons and the mouse, as a world sees them in each tick. It is game state.
///
/// [`apply`](Self::apply) each [`Control`] that the world is handed, and then ask in its step. It
/// needs no update in other ticks, so it is right across a coast. See
/// [`ControlQueue`](super::ControlQueue) for an example.
///
/// ```
/// use tickwarp::input::{Control, Controls};
/// use tickwarp::prelude::*;
///
/// let (now, mut controls) = (SimTime::new(Tick::ZERO, TickRate::HZ_60), Controls::new());
/// controls.apply::<()>(now, Control::Press('w'));
/// assert!(controls.was_pressed(now, &'w') && controls.is_held(&'w'));
/// assert!(!controls.was_pressed(now + Ticks::ONE, &'w'));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Controls<B> {
    pub(super) held: Vec<B>,
    /// The last tick in which anything changed, and what did.
    changed: Option<SimTime>,
    pressed: Vec<B>,
    released: Vec<B>,
    motion: [i32; 2],
}

impl<B> Controls<B> {
    /// Controls with no button down.
    pub const fn new() -> Self {
        Self {
            held: Vec::new(),
            changed: None,
            pressed: Vec::new(),
            released: Vec::new(),
            motion: [0; 2],
        }
    }

    /// The sum of the motion in the tick that leaves `now`. It saturates.
    pub fn motion(&self, now: SimTime) -> [i32; 2] {
        if self.changed == Some(now) { self.motion } else { [0; 2] }
    }
}

impl<B: Clone + PartialEq> Controls<B> {
    /// Takes in one control in the step whose time is `now`. It hands back a [`Control::Event`].
    pub fn apply<E>(&mut self, now: SimTime, control: Control<B, E>) -> Option<E> {
        if self.changed.replace(now) != Some(now) {
            self.pressed.clear();
            self.released.clear();
            self.motion = [0; 2];
        }
        match control {
            Control::Press(button) if !self.is_held(&button) => {
                self.held.push(button.clone());
                self.pressed.push(button);
            }
            Control::Release(button) if self.is_held(&button) => {
                self.held.retain(|held| *held != button);
                self.released.push(button);
            }
            Control::Press(_) | Control::Release(_) => {}
            Control::Motion(more) => self.motion = summed(self.motion, more),
            Control::Event(event) => return Some(event),
        }
        None
    }

    /// Whether `button` is down. A tap within one tick is never held, so look for it with
    /// [`was_pressed`](Self::was_pressed).
    pub fn is_held(&self, button: &B) -> bool {
        self.held.contains(button)
    }

    /// Whether `button` went down in the tick that leaves `now`.
    #[doc(alias = "just_pressed")]
    pub fn was_pressed(&self, now: SimTime, button: &B) -> bool {
        self.changed == Some(now) && self.pressed.contains(button)
    }

    /// Whether `button` came up in the tick that leaves `now`.
    #[doc(alias = "just_released")]
    pub fn was_released(&self, now: SimTime, button: &B) -> bool {
        self.changed == Some(now) && self.released.contains(button)
    }
}

impl<B> Default for Controls<B> {
    fn default() -> Self {
        Self::new()
    }
}

pub(super) fn summed([x, y]: [i32; 2], [more_x, more_y]: [i32; 2]) -> [i32; 2] {
    [x.saturating_add(more_x), y.saturating_add(more_y)]
}
