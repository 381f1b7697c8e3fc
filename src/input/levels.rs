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
        let (buttons, axes) = (self.buttons.len() as u32, self.axes.len() as u32);
        (self.buttons.iter().cloned().map(Control::Hold))
            .chain(self.axes.iter().map(|(axis, value)| Control::Axis(axis.clone(), *value)))
            .chain([Control::ReleaseOthers { buttons, axes }])
    }
}
