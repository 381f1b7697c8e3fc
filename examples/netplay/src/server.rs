//! The server: it never drops a tick, answers each packet, and judges shots. It pauses and slows once.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use tickwarp::prelude::*;
use tokio::time::{interval, sleep};

use crate::game::*;
use crate::viewing::Log;
use crate::wire::Wire;

/// By wall time, so that snapshots go on in a pause.
const SNAPSHOT_EVERY: Duration = Duration::from_millis(50);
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
    pub length: Duration,
    pub says_goodbye: bool,
}

pub struct Outcome {
    pub scores: [Score; PLAYERS],
    pub dropped: Ticks,
    pub log: Log,
}

/// The speed when this share of the game's wall time has passed.
fn speed_at(share: f64) -> TimeScale {
    match share {
        0.4..0.47 => TimeScale::ZERO,
        0.6..0.73 => TimeScale::of(0.25),
        _ => TimeScale::REAL_TIME,
    }
}

pub async fn serve(wire: Wire, source: InstantSource, plan: Plan) -> Result<Outcome> {
    let mut clock = ClockBuilder::new(RATE).catch_up(Duration::MAX).build(source)?;
    let mut game = Game {
        wire,
        players: Default::default(),
        places: Places::default(),
        past: History::new(REACH.get() as usize),
        counted_from: plan.counted_from,
    };
    let (mut snapshots, mut log) = (interval(SNAPSHOT_EVERY), Log::new());
    while source.now() < plan.length {
        let (is_snapshot_due, message) = tokio::select! {
            () = sleep(clock.time_until_next_tick().unwrap_or(Duration::MAX)) => (false, None),
            _ = snapshots.tick() => (true, None),
            message = game.wire.receive() => (false, Some(message)),
        };
        clock.advance(&mut game);
        if let Some((message, from)) = message {
            game.hear(message, from, &clock);
        }
        if is_snapshot_due {
            let speed = speed_at(source.now().div_duration_f64(plan.length));
            clock.set_time_scale(speed);
            game.broadcast(ToClient::Snapshot {
                reading: clock.reading(),
                places: game.places,
                speed,
            });
            let simulated = clock.time().as_secs_f64() + clock.alpha() * RATE.tick_secs_f64();
            log.push((source.now().as_secs_f64(), simulated));
        }
    }
    // Any one packet may be lost.
    for _ in (0..10).filter(|_| plan.says_goodbye) {
        game.broadcast(ToClient::GameOver);
        sleep(Duration::from_millis(50)).await;
    }
    let scores = game.players.map(|player| player.score);
    Ok(Outcome { scores, dropped: clock.status().dropped_ticks, log })
}

impl Game {
    fn hear(
        &mut self,
        message: ToServer,
        from: SocketAddr,
        clock: &SimulationClock<InstantSource>,
    ) {
        let Some(player) = self.players.get_mut(message.player) else { return };
        player.address = Some(from);
        self.wire.send(&ToClient::Answer { sent: message.sent, reading: clock.reading() }, from);

        let Some((tick, buttons)) = message.input else { return };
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
    }
}
