//! The keys that work the clock. They are taken before egui sees them, so that a focused control
//! does not act on them too.

use std::collections::BTreeSet;

use eframe::egui::{Event, Key, Modifiers, RawInput};

use crate::controls::Order;

fn order_of(key: Key) -> Option<Order> {
    Some(match key {
        Key::Space => Order::TogglePause,
        Key::S => Order::Step,
        Key::ArrowLeft => Order::Slower,
        Key::ArrowRight => Order::Faster,
        Key::T => Order::ToggleTickTime,
        Key::B => Order::ToggleEngine,
        Key::ArrowUp | Key::Plus | Key::Equals => Order::ZoomIn,
        Key::ArrowDown | Key::Minus => Order::ZoomOut,
        _ => return None,
    })
}

#[derive(Default)]
pub struct Keys {
    down: BTreeSet<Key>,
}

impl Keys {
    /// A key that is held repeats only if it zooms.
    pub fn take_from(&mut self, input: &mut RawInput, orders: &mut Vec<Order>) {
        input.events.retain(|event| match event {
            Event::Key { key, pressed, modifiers, .. } => {
                let Some(order) = order_of(*key) else { return true };
                if !pressed {
                    self.down.remove(key);
                } else if modifiers.command || modifiers.alt {
                    // That is a shortcut of the browser's, and Chromium may never report its release.
                    return true;
                } else if self.down.insert(*key) || matches!(order, Order::ZoomIn | Order::ZoomOut)
                {
                    orders.push(order);
                }
                false
            }
            // Nor does it report the release of a key that was down before Cmd was.
            Event::ModifiersChanged(Modifiers { mac_cmd: true, .. })
            | Event::WindowFocused(false) => {
                self.down.clear();
                true
            }
            _ => true,
        });
    }
}
