//! For contrast, a client with a fixed delay, no prediction and no lag compensation.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::sync::{Inputs, Reading};

use crate::game::*;
use crate::protocol::{MOST_INPUTS, Snapshot, ToServer};
use crate::session::{Drawn, Player};

/// What it leaves on either side of the first snapshot: 100 ms.
const FIXED: Ticks = Ticks::new(6);

pub struct Usual {
    player: usize,
    clock: SimulationClock<InstantSource>,
    places: History<Places>,
    turns: History<f64>,
    outbox: Inputs<Action>,
}

impl Usual {
    pub fn new(player: usize, source: InstantSource) -> Self {
        let clock = SimulationClock::new(source, RATE);
        Self {
            player,
            clock,
            places: History::new(64),
            turns: History::new(64),
            outbox: Inputs::new(),
        }
    }

    fn newest(&self) -> Option<SimTime> {
        self.places.iter().next_back().map(|(time, _)| time)
    }
}

impl Player for Usual {
    fn take_answer(&mut self, _: Duration, _: Reading) {}

    fn take_snapshot(&mut self, Snapshot { reading, receipt, places, turns, speed }: Snapshot) {
        if self.places.is_empty() {
            self.clock.restore(reading.tick() + FIXED);
        }
        if self.newest().is_none_or(|newest| newest.tick() <= reading.tick()) {
            self.clock.set_time_scale(speed);
        }
        self.places.insert(reading.time(), places);
        self.turns.insert(reading.time(), turns.into());
        self.outbox.confirm(receipt);
    }

    fn press(&mut self, action: Action) {
        _ = self.outbox.push(Input::new(self.clock.tick(), action));
    }

    fn frame(&mut self) -> Option<Drawn> {
        self.newest()?;
        let report = self.clock.advance(&mut step_fn(|_| {}));
        // A clock's render time is already one tick behind it.
        let at = self.clock.render_time().delayed(FIXED * 2 - Ticks::ONE);
        let others = self.places.sample(at)?;
        Some(Drawn {
            own: others[self.player],
            turns: self.turns.sample(at)?.ceil() as u32,
            others,
            others_at: at,
            seen: None,
            skids: Vec::new(),
            corrections: 0,
            has_ticked: report.ran() > Ticks::ZERO,
            is_at_real_time: self.clock.achieved_time_scale() == 1.0,
        })
    }

    fn packet(&self) -> ToServer {
        let inputs = self.outbox.oldest(MOST_INPUTS);
        ToServer { player: self.player, sent: self.clock.source().now(), inputs }
    }
}
