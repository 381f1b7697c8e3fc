//! Bringing a world that was replaced to the buttons that the player holds.

use alloc::vec::Vec;

use super::Control;
use crate::sim::Playback;
use crate::time::Tick;

#[derive(Clone, Debug)]
pub(super) struct Resync<B> {
    /// By the world.
    pub held: Vec<B>,
    /// By the player.
    pub down: Vec<B>,
}

impl<B: Clone + PartialEq> Resync<B> {
    /// Takes in what a timeline has played by itself `since` a seek. The last control of a button
    /// decides, so those from before the resync do no harm.
    pub fn follow<E>(&mut self, playback: Playback<'_, Control<B, E>>, since: Tick) {
        let count = playback.taken.clone().rev().take_while(|input| input.tick() >= since).count();
        let earlier = playback.taken.len() - count;
        for input in playback.taken.skip(earlier) {
            match input.event() {
                Control::Press(button) if !self.held.contains(button) => {
                    self.held.push(button.clone())
                }
                Control::Release(button) => self.held.retain(|held| held != button),
                _ => {}
            }
        }
    }

    /// Gives up the buttons that it would press.
    pub fn take_presses(&mut self) -> Vec<B> {
        let presses;
        (self.down, presses) = self.down.drain(..).partition(|down| self.held.contains(down));
        presses
    }

    pub fn into_controls<E>(mut self) -> impl DoubleEndedIterator<Item = Control<B, E>> {
        let presses = self.take_presses();
        self.held.retain(|held| !self.down.contains(held));
        self.held.into_iter().map(Control::Release).chain(presses.into_iter().map(Control::Press))
    }
}
