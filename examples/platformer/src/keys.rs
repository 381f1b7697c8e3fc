//! From macroquad's keys and mouse to controls. It lets go of every key when the window loses focus.

use macroquad::prelude::*;
use tickwarp::prelude::*;

use crate::game::{self, Button, SLOW_MOTION};

const SHIFT: &[KeyCode] = &[KeyCode::LeftShift, KeyCode::RightShift];
const BINDINGS: [(Button, &[KeyCode]); 4] = [
    (Button::Left, &[KeyCode::A, KeyCode::Left]),
    (Button::Right, &[KeyCode::D, KeyCode::Right]),
    (Button::Jump, &[KeyCode::Space, KeyCode::W, KeyCode::Up]),
    (Button::SlowMotion, SHIFT),
];

/// The session ignores a press, a release or an axis that changes nothing.
pub fn controls(aim: Angle) -> Vec<Control<Button>> {
    let mut controls = vec![game::aim_at(aim)];
    let mut report = |button, was_tapped: bool, is_down: bool| {
        controls.extend((was_tapped || is_down).then_some(Control::Press(button)));
        controls.extend((!is_down).then_some(Control::Release(button)));
    };
    for (button, keys) in BINDINGS {
        report(
            button,
            keys.iter().copied().any(is_key_pressed),
            keys.iter().copied().any(is_key_down),
        );
    }
    report(
        Button::Fire,
        is_mouse_button_pressed(MouseButton::Left),
        is_mouse_button_down(MouseButton::Left),
    );
    controls
}

/// How fast the player asks time to run backwards.
pub fn rewind_speed() -> Option<TimeScale> {
    let is_slow = SHIFT.iter().copied().any(is_key_down);
    is_key_down(KeyCode::R).then_some(if is_slow { SLOW_MOTION } else { TimeScale::of(2.0) })
}
