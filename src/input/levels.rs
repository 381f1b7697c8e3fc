//! What is held: the buttons that are down, and the axes that are off centre.

use alloc::vec::Vec;

use super::Control;

/// Each list is in the order in which its entries were last named, which
/// [`Control::ReleaseOthers`] goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Levels<B> {
    pub buttons: Vec<B>,
    pub axes: Vec<(B, i32)>,
}

impl<B> Levels<B> {
    pub const fn new() -> Self {
        Self { buttons: Vec::new(), axes: Vec::new() }
    }
}

impl<B: Clone + PartialEq> Levels<B> {
    pub fn holds(&self, button: &B) -> bool {
        self.buttons.contains(button)
    }

    pub fn axis(&self, axis: &B) -> i32 {
        self.axes.iter().find(|(own, _)| own == axis).map_or(0, |(_, value)| *value)
    }

    pub fn apply<E>(&mut self, control: &Control<B, E>) {
        match control {
            Control::Press(button) if self.holds(button) => {}
            Control::Press(button) | Control::Hold(button) => {
                self.buttons.retain(|held| held != button);
                self.buttons.push(button.clone());
            }
            Control::Release(button) => self.buttons.retain(|held| held != button),
            Control::Axis(axis, value) => {
                self.axes.retain(|(own, _)| own != axis);
                self.axes.extend((*value != 0).then(|| (axis.clone(), *value)));
            }
            Control::ReleaseOthers { buttons, axes } => {
                self.buttons.drain(..self.buttons_before_the_last(*buttons).len());
                self.axes.drain(..self.axes.len().saturating_sub(*axes as usize));
            }
            Control::Motion(_) | Control::Event(_) => {}
        }
    }

    pub fn buttons_before_the_last(&self, count: u32) -> &[B] {
        &self.buttons[..self.buttons.len().saturating_sub(count as usize)]
    }

    /// The controls that bring any levels to these, with no press.
    pub fn telling<E>(&self) -> impl Iterator<Item = Control<B, E>> {
        (self.buttons.iter().cloned().map(Control::Hold))
            .chain(self.axes.iter().map(|(axis, value)| Control::Axis(axis.clone(), *value)))
            .chain([self.release_of_the_others()])
    }

    /// What ends a telling of these.
    pub fn release_of_the_others<E>(&self) -> Control<B, E> {
        Control::ReleaseOthers { buttons: self.buttons.len() as u32, axes: self.axes.len() as u32 }
    }

    /// One control that brings these nearer to `goal` with no press, unless they are there.
    pub fn change_towards<E>(&self, goal: &Self) -> Option<Control<B, E>> {
        let released = self.buttons.iter().filter(|button| !goal.holds(button));
        let held = goal.buttons.iter().filter(|button| !self.holds(button));
        let axes = self.axes.iter().chain(&goal.axes).map(|(axis, _)| axis);
        let moved = axes.filter(|axis| self.axis(axis) != goal.axis(axis));
        (released.cloned().map(Control::Release).chain(held.cloned().map(Control::Hold)))
            .chain(moved.map(|axis| Control::Axis(axis.clone(), goal.axis(axis))))
            .next()
    }

    pub fn len(&self) -> usize {
        self.buttons.len() + self.axes.len()
    }

    pub fn grows_by<E>(&self, control: &Control<B, E>) -> bool {
        match control {
            Control::Press(button) | Control::Hold(button) => !self.holds(button),
            Control::Axis(axis, value) => self.axis(axis) == 0 && *value != 0,
            _ => false,
        }
    }
}
