//! The server: it never drops a tick, answers each packet, and judges shots. It pauses and slows
//! once, and now and then knocks a player aside.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use tickwarp::prelude::*;
use tickwarp::sync::Inbox;
use tokio::time::{interval, sleep};

use crate::game::*;
use crate::protocol::{Snapshot, ToClient, ToServer};
use crate::viewing::Log;
use crate::wire::Wire;

/// By wall time, so that snapshots go on in a pause.
const SNAPSHOT_EVERY: Duration = Duration::from_millis(50);
/// How many ticks back a shot can be judged.
const REACH: usize = 60;
/// Each player is knocked aside once in so many ticks, by so many metres.
const KNOCK: (u64, f64) = (150, 1.0);

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub inputs: u32,
    pub late: u64,
    pub shots: u32,
    pub hits: u32,
}

#[derive(Default)]
struct Player {
    address: Option<SocketAddr>,
    inbox: Inbox<Action>,
    runner: Runner,
    score: Score,
}

struct Game {
    players: [Player; PLAYERS],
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
    let (players, past) = (Default::default(), History::new(REACH));
    let mut game = Game { players, past, counted_from: plan.counted_from };
    let (mut snapshots, mut log) = (interval(SNAPSHOT_EVERY), Log::new());
    while source.now() < plan.length {
        let (is_snapshot_due, message) = tokio::select! {
            () = sleep(clock.time_until_next_tick().unwrap_or(Duration::MAX)) => (false, None),
            _ = snapshots.tick() => (true, None),
            message = wire.receive::<ToServer>() => (false, Some(message)),
        };
        clock.advance(&mut game);
        if let Some((ToServer { player, sent, inputs }, from)) = message
            && let Some(player) = game.players.get_mut(player)
        {
            player.address = Some(from);
            player.inbox.receive(inputs);
            wire.send(&ToClient::Answer { sent, reading: clock.reading() }, from);
        }
        if is_snapshot_due {
            let speed = speed_at(source.now().div_duration_f64(plan.length));
            clock.set_time_scale(speed);
            let (reading, places) = (clock.reading(), game.places(clock.time()));
            game.tell_each(&wire, |player| {
                let (receipt, turns) = (player.inbox.receipt(clock.tick()), player.runner.turns);
                ToClient::Snapshot(Snapshot { reading, receipt, places, turns, speed })
            });
            let simulated = clock.time().as_secs_f64() + clock.alpha() * RATE.tick_secs_f64();
            log.push((source.now().as_secs_f64(), simulated));
        }
    }
    // Any one packet may be lost.
    for _ in (0..10).filter(|_| plan.says_goodbye) {
        game.tell_each(&wire, |_| ToClient::GameOver);
        sleep(Duration::from_millis(50)).await;
    }
    let scores = game.players.map(|player| player.score);
    Ok(Outcome { scores, dropped: clock.status().dropped_ticks, log })
}

impl Game {
    fn places(&self, now: SimTime) -> Places {
        self.players.each_ref().map(|player| *player.runner.place.get(now))
    }

    fn tell_each(&self, wire: &Wire, message: impl Fn(&Player) -> ToClient) {
        for player in &self.players {
            player.address.into_iter().for_each(|address| wire.send(&message(player), address));
        }
    }
}

impl FixedStepper for Game {
    fn step(&mut self, step: &mut Step) {
        let (now, places) = (step.now(), self.places(step.now()));
        for (index, player) in self.players.iter_mut().enumerate() {
            let (score, late_before) = (&mut player.score, player.inbox.late());
            while let Some(input) = player.inbox.pop_due(step.tick()) {
                if let Action::Shoot(shot) = input.event() {
                    let seen = shot.seen.and_then(|moment| self.past.value_at(moment));
                    let target = seen.unwrap_or(places)[target_of(index)];
                    score.shots += 1;
                    score.hits += u32::from((shot.aim - target).abs() < RADIUS);
                }
                score.inputs += 1;
                player.runner.handle(input, step);
            }
            score.late += player.inbox.late() - late_before;
            if step.tick() < self.counted_from {
                *score = Score::default();
            }

            if (step.tick().get() + 50 * index as u64).is_multiple_of(KNOCK.0) {
                player.runner.place.set(now, places[index] + KNOCK.1);
            }
            player.runner.step(step);
        }
        self.past.record(now, self.places(now + Ticks::ONE));
    }
}
