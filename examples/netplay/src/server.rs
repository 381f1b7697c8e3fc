//! The server's loop. It pauses once, slows once, and ends with a short new match.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use tickwarp::prelude::*;
use tokio::time::{interval, sleep};

use crate::arena::{Arena, Score};
use crate::game::*;
use crate::protocol::{Snapshot, ToClient, ToServer};
use crate::viewing::Log;
use crate::wire::Wire;

/// By wall time, so that snapshots go on in a pause.
const SNAPSHOT_EVERY: Duration = Duration::from_millis(50);

/// In the source's time.
pub struct Plan {
    pub counted_from: Duration,
    pub new_match_at: Duration,
    pub end: Duration,
    pub says_goodbye: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// Of the first match.
    pub scores: Option<[Score; PLAYERS]>,
    pub log: Log,
    pub dropped: Ticks,
    /// At the end.
    pub sticks: [i32; PLAYERS],
}

pub async fn serve(wire: Wire, source: InstantSource, plan: Plan) -> Result<Outcome> {
    let mut clock = ClockBuilder::new(RATE).catch_up(Duration::MAX).build(source)?;
    let (mut arena, mut addresses) =
        (Arena::new(Default::default()), [None::<SocketAddr>; PLAYERS]);
    let (mut snapshots, mut outcome) = (interval(SNAPSHOT_EVERY), Outcome::default());
    while source.now() < plan.end {
        tokio::select! {
            () = sleep(clock.time_until_next_tick().unwrap_or(Duration::MAX)) => { clock.advance(&mut arena); }
            ((player, packet), from) = wire.receive::<ToServer>() => if player < PLAYERS {
                addresses[player] = Some(from);
                arena.seats[player].receive(packet, &clock);
            },
            _ = snapshots.tick() => {
                clock.advance(&mut arena);
                outcome.direct(&plan, &mut clock, &mut arena);
                let view = arena.view(clock.time());
                for (seat, address) in arena.seats.iter_mut().zip(addresses) {
                    let snapshot = Snapshot { header: seat.header(&clock), view: view.clone() };
                    address.inspect(|address| wire.send(&ToClient::Snapshot(snapshot.into()), *address));
                }
            }
        }
    }
    // Any one packet may be lost.
    for _ in (0..10).filter(|_| plan.says_goodbye) {
        addresses.iter().flatten().for_each(|address| wire.send(&ToClient::GameOver, *address));
        sleep(SNAPSHOT_EVERY).await;
    }
    Ok(Outcome { sticks: arena.runners.map(|runner| runner.controls.axis(&Stick)), ..outcome })
}

impl Outcome {
    /// Does what the plan says to the first match, and keeps its figures.
    fn direct(
        &mut self,
        plan: &Plan,
        clock: &mut SimulationClock<InstantSource>,
        arena: &mut Arena,
    ) {
        let now = clock.source().now();
        if now < plan.counted_from {
            arena.scores = Default::default();
        }
        if now < plan.new_match_at {
            clock.set_time_scale(match now.div_duration_f64(plan.new_match_at) {
                0.4..0.47 => TimeScale::ZERO,
                0.6..0.73 => TimeScale::of(0.25),
                _ => TimeScale::REAL_TIME,
            });
            let simulated = clock.time().as_secs_f64() + clock.alpha() * RATE.tick_secs_f64();
            self.log.push((now.as_secs_f64(), simulated));
        } else if self.scores.is_none() {
            (self.scores, self.dropped) = (Some(arena.scores), clock.status().dropped_ticks);
            clock.reset();
            *arena = Arena::new(std::mem::take(&mut arena.seats));
        }
    }
}
