//! Lockstep: each peer runs the whole game, and a tick runs only when all its inputs have come.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tickwarp::prelude::*;
use tickwarp::sync::{Inbox, Inputs, Receipt};
use tokio::time::{MissedTickBehavior, interval};

use crate::game::*;
use crate::protocol::MOST_INPUTS;
use crate::session::PATIENCE;
use crate::wire::Wire;

/// A press takes effect this many ticks later. It must cover the link's delay and `LOW`.
const DELAY: u64 = 12;
/// With fewer ticks ready than this, a peer slows down, and so never has to stop dead.
const LOW: f64 = 4.0;
const CATCH_UP: f64 = 1.25;
/// So that the others get its last inputs.
const LINGER: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Packet {
    from: usize,
    inputs: Inputs<Action>,
    receipt: Receipt,
}

#[derive(Default)]
struct World {
    inboxes: [Inbox<Action>; PLAYERS],
    runners: [Runner; PLAYERS],
}

impl FixedStepper for World {
    fn step(&mut self, step: &mut Step) {
        for (inbox, runner) in self.inboxes.iter_mut().zip(&mut self.runners) {
            while let Some(input) = inbox.pop_due(step.tick()) {
                runner.handle(input, step);
            }
            runner.step(step);
        }
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.inboxes.iter().all(|inbox| inbox.has_all_for(tick))
    }
}

impl World {
    fn speed(&self, clock: &SimulationClock<InstantSource>) -> TimeScale {
        let ahead = |ticks| clock.tick() + Ticks::new(ticks);
        let ready = (0..DELAY).take_while(|ticks| self.is_ready(ahead(*ticks))).count();
        let is_behind = self.inboxes.iter().any(|inbox| inbox.has_all_for(ahead(DELAY)));
        let speed = (ready as f64 + 1.0 - clock.alpha()) / LOW;
        TimeScale::from_f64(speed.min(if is_behind { CATCH_UP } else { 1.0 }))
            .unwrap_or(TimeScale::ZERO)
    }
}

pub struct Role {
    pub player: usize,
    pub end: Tick,
    /// When it runs no frame and sends nothing.
    pub stall: std::ops::Range<Duration>,
}

#[derive(Debug)]
pub struct Outcome {
    /// At the end.
    pub places: Places,
    /// How fast the picture moved in each frame, beside real time.
    pub speeds: Vec<f64>,
    pub bytes_a_second: f64,
}

pub async fn play(role: Role, wire: Wire, peers: [SocketAddr; PLAYERS]) -> Result<Outcome> {
    let (me, time) = (role.player, InstantSource::new());
    let (mut clock, mut world) = (SimulationClock::new(time, RATE), World::default());
    clock.pause_at(role.end)?;
    let mut outboxes = <[Inputs<Action>; PLAYERS]>::default();
    let mut frames = interval(Duration::from_secs(1) / 144);
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let (mut speeds, mut last_tick, mut next_turn) = (Vec::new(), Duration::ZERO, Tick::ZERO);
    while !clock.is_paused() || time.now() < last_tick + LINGER {
        tokio::select! {
            (Packet { from, inputs, receipt }, _) = wire.receive() => {
                if let Some(inbox) = world.inboxes.get_mut(from) {
                    inbox.receive(inputs);
                    outboxes[from].confirm(receipt);
                }
                continue;
            }
            _ = frames.tick() => {}
        }
        ensure!(
            time.now() - last_tick < PATIENCE,
            "a peer disappeared: no tick ran for {PATIENCE:?}"
        );
        if role.stall.contains(&time.now()) {
            continue;
        }

        let before = clock.render_time();
        clock.set_time_scale(world.speed(&clock));
        let report = clock.advance(&mut world);
        if report.ran() > Ticks::ZERO {
            last_tick = time.now();
        }
        if clock.tick() > Tick::new(DELAY) && !clock.is_paused() {
            speeds.push(clock.render_time().secs_after(before) / report.real_delta.as_secs_f64());
        }

        let (due, turns) = (clock.tick() + Ticks::new(DELAY), clock.tick() >= next_turn);
        if turns {
            next_turn = clock.tick() + Ticks::new(37 + 6 * me as u64);
        }
        // It treats itself as one more peer, so all of them use the same inputs in the same ticks.
        for (to, outbox) in outboxes.iter_mut().enumerate() {
            if turns {
                outbox.push(Input::new(due, Action::Turn))?;
            }
            outbox.close(due);
            let (inputs, receipt) =
                (outbox.oldest(MOST_INPUTS), world.inboxes[to].receipt(clock.tick()));
            if to == me {
                world.inboxes[me].receive(inputs);
                outbox.confirm(receipt);
            } else {
                wire.send(&Packet { from: me, inputs, receipt }, peers[to]);
            }
        }
    }
    let places = world.runners.each_ref().map(|runner| *runner.place.get(clock.time()));
    Ok(Outcome {
        places,
        speeds,
        bytes_a_second: wire.bytes_sent() as f64 / time.now().as_secs_f64(),
    })
}
