//! The server: it never drops a tick, answers each input, and judges shots.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use tickwarp::prelude::*;
use tokio::time::sleep;

use crate::game::*;
use crate::wire::Wire;

const SNAPSHOT_EVERY: Ticks = Ticks::new(3);
/// How far back a shot can be judged, and how far ahead an input is kept.
const REACH: Ticks = Ticks::new(60);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub inputs: u32,
    pub late: u32,
    pub shots: u32,
    pub hits: u32,
}

#[derive(Default)]
struct Player {
    address: Option<SocketAddr>,
    inputs: BTreeMap<Tick, Buttons>,
    runs_right: bool,
    score: Score,
}

struct Game {
    wire: Wire,
    players: [Player; PLAYERS],
    places: Places,
    past: History<Places>,
    counted_from: Tick,
}

pub struct Plan {
    pub counted_from: Tick,
    pub end: Tick,
    pub says_goodbye: bool,
}

/// Returns each player's score, and the ticks that were dropped.
pub async fn serve(
    wire: Wire,
    source: InstantSource,
    plan: Plan,
) -> Result<([Score; PLAYERS], Ticks)> {
    let mut clock = ClockBuilder::new(RATE).catch_up(Duration::MAX).build(source)?;
    clock.pause_at(plan.end)?;
    let mut game = Game {
        wire,
        players: Default::default(),
        places: Places::default(),
        past: History::new(REACH.get() as usize),
        counted_from: plan.counted_from,
    };
    while let Some(wait) = clock.time_until_next_tick() {
        let message = tokio::select! {
            () = sleep(wait) => None,
            message = game.wire.receive() => Some(message),
        };
        clock.advance(&mut game);
        if let Some((message, from)) = message {
            game.hear(message, from, &clock);
        }
    }
    // Any one packet may be lost.
    for _ in (0..10).filter(|_| plan.says_goodbye) {
        game.broadcast(ToClient::GameOver);
        sleep(Duration::from_millis(50)).await;
    }
    Ok((game.players.map(|player| player.score), clock.status().dropped_ticks))
}

impl Game {
    fn hear(
        &mut self,
        message: ToServer,
        from: SocketAddr,
        clock: &SimulationClock<InstantSource>,
    ) {
        let (ToServer::Join { player } | ToServer::Input { player, .. }) = message;
        let Some(player) = self.players.get_mut(player) else { return };
        player.address = Some(from);
        let ToServer::Input { tick, sent, buttons, .. } = message else { return };

        self.wire.send(&ToClient::Answer { sent, arrived: clock.moment() }, from);
        // A late input is used by the next step.
        player.inputs.insert(tick.min(clock.tick() + REACH), buttons);
        if tick >= self.counted_from {
            player.score.inputs += 1;
            player.score.late += u32::from(tick < clock.tick());
        }
    }

    fn broadcast(&self, message: ToClient) {
        for address in self.players.iter().filter_map(|player| player.address) {
            self.wire.send(&message, address);
        }
    }
}

impl FixedStepper for Game {
    fn step(&mut self, step: &mut Step) {
        for (index, player) in self.players.iter_mut().enumerate() {
            for (_, buttons) in player.inputs.extract_if(..=step.tick(), |_, _| true) {
                player.runs_right = buttons.runs_right;
                if let Some(shot) = buttons.shot.filter(|_| step.tick() >= self.counted_from) {
                    let seen = shot.seen.and_then(|moment| self.past.value_at(moment));
                    let target = seen.unwrap_or(self.places)[target_of(index)];
                    player.score.shots += 1;
                    player.score.hits += u32::from((shot.aim - target).abs() < RADIUS);
                }
            }
        }
        for (place, player) in self.places.iter_mut().zip(&self.players) {
            *place += step.delta_secs_f64() * if player.runs_right { SPEED } else { -SPEED };
        }
        self.past.record(step.now(), self.places);

        let tick = step.tick() + Ticks::ONE;
        if tick.since(Tick::ZERO) % SNAPSHOT_EVERY.get() == Ticks::ZERO {
            self.broadcast(ToClient::Snapshot { tick, places: self.places });
        }
    }
}
