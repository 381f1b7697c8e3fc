//! The words on the screen.

use std::time::Duration;

use macroquad::prelude::*;
use tickwarp::prelude::*;

use crate::game::{Button, Game, Look};
use crate::picture::{FLAME, INK, NIGHT};

const HELP: [&str; 2] = [
    "A D run    Space jump    mouse aim and fire    Shift slow motion    hold R rewind",
    "P pause    F5 save    F9 load    N draw the naive way    Enter new game    Esc quit",
];
const NOTICE_LASTS: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Captions {
    notice: String,
    time_left: Duration,
}

impl Captions {
    pub fn tell(&mut self, notice: String) {
        *self = Self { notice, time_left: NOTICE_LASTS };
    }

    pub fn draw(&mut self, session: &Session<Game, Button>, is_naive: bool) {
        let (at, mut lanterns) = (session.render_time(), 0);
        session.world().view().for_each_visible::<&Look>(at, |_, look| {
            lanterns += u32::from(*look == Look::Lantern);
        });
        let goal = match lanterns {
            0 => "All the lanterns are out. Well done!".into(),
            left => format!("Lanterns to put out: {left}"),
        };
        draw_text(&goal, 20.0, 36.0, 32.0, FLAME);

        self.time_left = self.time_left.saturating_sub(at.delta());
        let parts = [
            (!session.is_live(), "Rewinding"),
            (session.status().paused, "Paused"),
            (is_naive, "Drawing the naive way"),
            (!self.time_left.is_zero(), &self.notice),
        ];
        let caption: Vec<_> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        draw_text(caption.join("  -  "), 20.0, 68.0, 32.0, INK);

        draw_rectangle(0.0, screen_height() - 52.0, screen_width(), 52.0, NIGHT.with_alpha(0.85));
        for (line, height) in HELP.into_iter().zip([31.0, 11.0]) {
            draw_text(line, 20.0, screen_height() - height, 22.0, INK);
        }
    }
}
