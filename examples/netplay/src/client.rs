//! A client: it draws the others at the playout instant, and sends its inputs just in time.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use tickwarp::prelude::*;
use tickwarp::sync::{InputLead, Playout, Reading};
use tokio::time::{MissedTickBehavior, interval};

use crate::game::*;
use crate::viewing::Viewing;
use crate::wire::Wire;

/// Longer than the outages of real links.
const PATIENCE: Duration = Duration::from_secs(12);
/// The longest time between two packets, less a frame.
const ASK_EVERY: Duration = Duration::from_millis(80);
/// What the usual client leaves on either side of the first snapshot: 100 ms.
const FIXED: Ticks = Ticks::new(6);

#[derive(Clone, Copy)]
pub struct Role {
    pub player: usize,
    pub fps: u32,
    /// Whether it does without `Playout`, `InputLead` and lag compensation, for contrast.
    pub is_usual: bool,
}

struct Client {
    role: Role,
    wire: Wire,
    server: SocketAddr,
    clock: SimulationClock<InstantSource>,
    places: History<Places>,
    playout: Playout,
    lead: InputLead,
    aim: Option<Shot>,
    last_sent: Duration,
}

pub async fn play(
    role: Role,
    wire: Wire,
    server: SocketAddr,
    mut viewing: Viewing,
) -> Result<Viewing> {
    let mut client = Client {
        role,
        wire,
        server,
        clock: SimulationClock::new(InstantSource::new(), RATE),
        places: History::new(64),
        playout: Playout::new(RATE),
        lead: InputLead::new(),
        aim: None,
        last_sent: Duration::ZERO,
    };
    let mut frames = interval(Duration::from_secs(1) / role.fps);
    frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut last_heard = Duration::ZERO;
    loop {
        tokio::select! {
            (message, _) = client.wire.receive() => {
                last_heard = client.now();
                match message {
                    ToClient::Snapshot { reading, places, speed } => {
                        client.take_snapshot(reading, places, speed);
                    }
                    ToClient::Answer { sent, reading } => client.lead.observe_reading(sent, reading),
                    ToClient::GameOver => return Ok(viewing),
                }
            }
            _ = frames.tick() => {
                ensure!(
                    client.now() - last_heard < PATIENCE,
                    "the server disappeared: nothing came for {PATIENCE:?}"
                );
                client.frame(&mut viewing);
            }
        }
    }
}

impl Client {
    fn now(&self) -> Duration {
        self.clock.source().now()
    }

    /// This server keeps its era and its rate, so the client joins only once.
    fn take_snapshot(&mut self, reading: Reading, places: Places, speed: TimeScale) {
        let newest = self.places.iter().next_back().map(|(time, _)| time.tick());
        if newest.is_none() {
            self.clock
                .restore(reading.tick() + if self.role.is_usual { FIXED } else { Ticks::ZERO });
        }
        if self.role.is_usual && newest <= Some(reading.tick()) {
            self.clock.set_time_scale(speed);
        }
        self.playout.observe_reading(reading, self.now());
        self.places.insert(reading.time(), places);
    }

    fn frame(&mut self, viewing: &mut Viewing) {
        let (player, now) = (self.role.player, self.now());
        if now - self.last_sent >= ASK_EVERY {
            self.wire.send(&ToServer { player, sent: now, input: None }, self.server);
            self.last_sent = now;
        }
        let Some((newest, _)) = self.places.iter().next_back() else { return };
        if !self.role.is_usual {
            self.lead.steer(&mut self.clock);
        }
        self.clock.advance(&mut step_fn(|step| {
            let tick = step.tick();
            let buttons = Buttons {
                runs_right: (tick.get() / (70 + 13 * player as u64)).is_multiple_of(2),
                shot: self.aim.filter(|_| tick.get().is_multiple_of(10)),
            };
            self.wire
                .send(&ToServer { player, sent: now, input: Some((tick, buttons)) }, self.server);
            self.last_sent = now;
        }));

        let (at, seen) = match self.playout.render_time(now) {
            Some(at) if !self.role.is_usual => (at, self.playout.moment()),
            // A clock's render time is already one tick behind it.
            _ => (self.clock.render_time().delayed(FIXED * 2 - Ticks::ONE), None),
        };
        viewing.saw(at.as_secs_f64().min(newest.as_secs_f64()));
        // It aims exactly at what it draws.
        self.aim = self.places.sample(at).map(|drawn| Shot { aim: drawn[target_of(player)], seen });
    }
}
