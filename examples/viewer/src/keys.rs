//! The keys that work the clock. They are taken before egui sees them, so that a focused control
//! does not act on them too.

use std::collections::BTreeSet;

use eframe::egui::{Event, Key, RawInput};

const TAKEN: [Key; 6] = [Key::Space, Key::S, Key::ArrowLeft, Key::ArrowRight, Key::T, Key::B];

#[derive(Default)]
pub struct Keys {
    down: BTreeSet<Key>,
    /// In this frame, without the repeats of a key that is held.
    pub pressed: Vec<Key>,
}

impl Keys {
    pub fn take_from(&mut self, input: &mut RawInput) {
        input.events.retain(|event| match event {
            Event::Key { key, pressed, modifiers, .. } if TAKEN.contains(key) => {
                if !pressed {
                    self.down.remove(key);
                } else if self.down.insert(*key) && !modifiers.command && !modifiers.alt {
                    self.pressed.push(*key);
                }
                false
            }
            Event::WindowFocused(false) => {
                self.down.clear();
                true
            }
            _ => true,
        });
    }
}
