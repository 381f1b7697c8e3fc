//! What a server may do to its clock. A benchmark shares it.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::testing::MockLink;

use super::game::{Calls, Game, Tally};

pub fn steady(seed: u64) -> MockLink {
    MockLink::steady(Duration::from_millis(40), seed)
}

pub fn rough(seed: u64) -> MockLink {
    steady(seed).jittery(Duration::from_millis(8)).lossy(0.02).repeating(0.1)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    Join,
    Pause {
        secs: f64,
    },
    SlowMotion,
    /// Counted from the warp's end for inputs, and from its start for the picture.
    Warp {
        brakes: bool,
    },
    NewRate,
    NewEra,
}

impl Scene {
    /// It starts after 5 s and `delay` of steady play, and ends with 3 s more.
    pub fn play(self, rate: TickRate, calls: Calls, link: fn(u64) -> MockLink, delay: f64) -> Seen {
        let mut game = Game::new(rate, calls, link);
        if self != Self::Join {
            game.play(5.0 + delay);
            game.take_tally();
        }
        let mut during = None;
        match self {
            Self::Join => {}
            Self::Pause { secs } => {
                game.server.set_paused(true);
                game.play(secs);
                game.server.set_paused(false);
            }
            Self::SlowMotion => {
                game.server.set_time_scale(TimeScale::of(0.03));
                game.play(3.0 + delay);
            }
            Self::Warp { brakes } => {
                game.server.set_time_scale(TimeScale::of(1e6));
                game.play(2.0);
                for frames_left in (0..288).rev().filter(|_| brakes) {
                    let scale = 1e6_f64.powf(f64::from(frames_left) / 288.0);
                    game.server.set_time_scale(TimeScale::of(scale));
                    game.play(1.0 / 144.0);
                }
                during = Some(game.take_tally());
            }
            Self::NewRate => {
                let (ticks, seconds) = rate.as_ratio();
                _ = game
                    .server
                    .set_rate(TickRate::from_ratio(3 * ticks, 4 * seconds).expect("a rate"));
            }
            Self::NewEra => game.server.restore(Tick::new(2)),
        }
        game.server.set_time_scale(TimeScale::REAL_TIME);
        let end = game.now;
        game.play(3.0);
        let (after, during) = (game.take_tally(), during.unwrap_or_default());
        let start = |first| if matches!(self, Self::Warp { .. }) { end } else { first };
        Seen {
            late_for: after.late_span.map_or(Duration::ZERO, |(first, last)| last - start(first)),
            tally: Tally {
                still: during.still + after.still,
                went_back: during.went_back + after.went_back,
                oldest: during.oldest.max(after.oldest),
                furthest: during.furthest.max(after.furthest),
                ..after
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub tally: Tally,
    /// From the first late input, or the end of a warp, to the last.
    pub late_for: Duration,
}
