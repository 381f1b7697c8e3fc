//! From macroquad's keys and mouse to the session.

use std::path::Path;

use macroquad::prelude::*;
use tickwarp::prelude::*;

use crate::game::{Button, SLOW_MOTION};
use crate::session::Session;

pub const HELP: [&str; 2] = [
    "A D run    Space jump    mouse aim and fire    Shift slow motion    hold R rewind",
    "P pause    F5 save    F9 load    N draw the naive way    Enter new game    Esc quit",
];
const SAVE_FILE: &str = "platformer.save";
const BINDINGS: [(Button, &[KeyCode]); 4] = [
    (Button::Left, &[KeyCode::A, KeyCode::Left]),
    (Button::Right, &[KeyCode::D, KeyCode::Right]),
    (Button::Jump, &[KeyCode::Space, KeyCode::W, KeyCode::Up]),
    (Button::SlowMotion, &[KeyCode::LeftShift, KeyCode::RightShift]),
];

pub fn read(session: &mut Session<InstantSource>, aim: Angle) {
    session.aim(aim);
    // The queue ignores a press or a release that changes nothing.
    let mut report = |button, was_tapped: bool, is_down: bool| {
        if was_tapped || is_down {
            session.send(Control::Press(button));
        }
        if !is_down {
            session.send(Control::Release(button));
        }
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

    let is_slow = is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift);
    let speed = if is_slow { SLOW_MOTION } else { TimeScale::of(2.0) };
    session.rewind = is_key_down(KeyCode::R).then_some(speed);
    for key in get_keys_pressed() {
        match key {
            KeyCode::P => session.toggle_pause(),
            KeyCode::N => session.is_naive ^= true,
            KeyCode::F5 => session.save(Path::new(SAVE_FILE)),
            KeyCode::F9 => session.load(Path::new(SAVE_FILE)),
            KeyCode::Enter => session.new_game(),
            _ => {}
        }
    }
}
