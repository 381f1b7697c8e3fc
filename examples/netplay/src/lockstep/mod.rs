//! A host and two guests share a colony, and go through all that can happen to such a game.

mod colony;
mod machines;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use colony::{Order, RATE, SharedColony, Wish};
use machines::{GuestMachine, HostMachine};
use tickwarp::lockstep::{Guest, PlayerId, Turn};
use tickwarp::prelude::*;
use tokio::time::{MissedTickBehavior, interval};

use crate::table::table;
use crate::wire::{Link, Wire};

const HAL: PlayerId = PlayerId(0);
const ANN: PlayerId = PlayerId(1);
const BO: PlayerId = PlayerId(2);
const SETTLERS: u32 = 500;
const PATIENCE: Duration = Duration::from_secs(60);

struct Game {
    host: HostMachine,
    guests: BTreeMap<PlayerId, GuestMachine>,
    link: Link,
    log: Vec<[String; 3]>,
}

/// Gives the report.
pub async fn play(link: Link) -> Result<String> {
    let wire = Wire::on_free_port(link.clone()).await?;
    let host = HostMachine::new(SharedColony::new(SETTLERS), HAL, wire);
    let mut game = Game { host, guests: BTreeMap::new(), link, log: Vec::new() };
    let farm = |x| Wish::Order(Order::BuildFarm { place: [x, 0] });

    game.join(ANN, "Player 1 joins").await?;
    game.guest(ANN).act(Wish::Speed(TimeScale::ZERO))?;
    game.until("Player 1 pauses", Game::all_stand_together).await?;
    game.guest(ANN).act(farm(1))?;
    game.host.host.act(farm(2))?;
    game.until("Both build in the pause", |game| game.worlds().all(|world| world.farms() == 2))
        .await?;

    game.guest(ANN).act(Wish::Speed(TimeScale::of(100.0)))?;
    game.until("Two minutes pass at 100×", |game| game.now().as_secs_f64() > 120.0).await?;
    game.join(BO, "Player 2 joins in the warp").await?;
    game.guests.remove(&ANN);
    let later = game.now().as_secs_f64() + 150.0;
    game.until("Player 1 is killed, and play goes on", |game| game.now().as_secs_f64() > later)
        .await?;
    game.join(ANN, "Player 1 comes back").await?;

    game.guest(BO).act(Wish::Speed(TimeScale::REAL_TIME))?;
    game.guest(BO).world().glitch.set(true);
    game.until("Player 2 desyncs, and heals", |game| game.guests[&BO].guest.status().joins > 1)
        .await?;
    let desync =
        game.guest(BO).take_desync().context("player 2 joined again for another reason")?;
    let diff = tickwarp::testing::diff(&desync.own.state(), &desync.host.state());
    let diff = diff.err().context("the desync left no trace")?;

    game.guest(BO).act(farm(3))?;
    game.guest(BO).act(Wish::Speed(TimeScale::ZERO))?;
    game.until("Player 2 builds and pauses", Game::all_stand_together).await?;
    let digest = digest_at_the_end_of(&game.host.host.session().save_replay())?;
    ensure!(game.worlds().all(|world| world.digest() == digest), "the machines' states differ");
    Ok(format!(
        "{}\n\nThe desync: {diff}\n\nAll three machines, and the host's replay, end in state {digest:016x}.",
        table(["What happens", "Takes", "Ends at tick"], game.log)
    ))
}

fn digest_at_the_end_of(replay: &[u8]) -> Result<u64> {
    let mut session: Session<_, (), Turn<Wish>> =
        Session::new(SharedColony::new(0), InstantSource::new(), RATE);
    session.watch(replay)?;
    session.seek(Tick::MAX);
    while !session.advance()?.arrived {}
    Ok(session.world().digest())
}

impl Game {
    async fn join(&mut self, player: PlayerId, name: &str) -> Result<()> {
        let wire = Wire::on_free_port(self.link.clone()).await?;
        self.guests.insert(player, GuestMachine::new(player, wire, self.host.wire.address()?));
        self.until(name, |game| game.guests[&player].guest.world().players.contains(&player)).await
    }

    async fn until(&mut self, name: &str, is_done: impl Fn(&Self) -> bool) -> Result<()> {
        let (time, mut frames) = (InstantSource::new(), interval(Duration::from_secs(1) / 144));
        frames.set_missed_tick_behavior(MissedTickBehavior::Skip);
        while !is_done(self) {
            ensure!(time.now() < PATIENCE, "\"{name}\" did not happen in {PATIENCE:?}");
            frames.tick().await;
            self.host.frame()?;
            self.guests.values_mut().for_each(GuestMachine::frame);
        }
        let took = format!("{} ms", time.now().as_millis());
        self.log.push([name.into(), took, self.now().tick().get().to_string()]);
        Ok(())
    }

    fn guest(&mut self, player: PlayerId) -> &mut Guest<SharedColony, Wish> {
        &mut self.guests.get_mut(&player).expect("it has joined").guest
    }

    fn now(&self) -> SimTime {
        self.host.host.session().time()
    }

    fn worlds(&self) -> impl Iterator<Item = &SharedColony> {
        let guests = self.guests.values().map(|machine| machine.guest.world());
        guests.chain([self.host.host.session().world()])
    }

    fn all_stand_together(&self) -> bool {
        self.worlds().all(|world| world.speed == TimeScale::ZERO)
            && self.guests.values().all(|machine| machine.guest.time() == self.now())
    }
}
