//! Going on at another tick rate. A session has one rate, so this runs on a plain clock.

use anyhow::{Result, anyhow, ensure};
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::prelude::*;

use crate::rules::Colony;
use crate::rules::farms::Farm;
use crate::rules::settlers::{Mind, Walk};
use crate::table::table;

pub type Clock = SimulationClock<ManualSource>;

/// Opens a save of `old`, which is at `now`, at `rate`.
pub fn reopen(old: &Colony, now: SimTime, rate: TickRate) -> Result<(Clock, Colony)> {
    ensure!(rate >= TickRate::hz(1), "--reopen-at-hz takes at least 1 Hz");
    let mut colony = old.load(&old.save()).map_err(|error| anyhow!(error))?;
    let (mut clock, change) =
        (Clock::new(ManualSource::new(), rate), RateChange::new(now.rate(), rate));
    let mut tick = now.tick();
    tick.change_rate(change);
    clock.restore(tick);
    for (mind, walk) in colony.world_mut().query_mut::<(&mut Mind, &mut Walk)>() {
        mind.change_rate(change);
        walk.change_rate(change);
    }
    colony
        .world_mut()
        .query_mut::<&mut Farm>()
        .into_iter()
        .for_each(|farm| farm.change_rate(change));

    let (before, after) = (secs_left(old, now), secs_left(&colony, clock.time()));
    let row = |name: String, pair: [f64; 2]| {
        [name, format!("{:.3} s", pair[0]), format!("{:.3} s", pair[1])]
    };
    let time = row("Game time".into(), [now, clock.time()].map(SimTime::as_secs_f64));
    let jobs = before.iter().zip(&after).map(|(before, after)| [*before, *after]);
    let some_jobs =
        jobs.clone().zip(1..=3).map(|(pair, id)| row(format!("Left of settler {id}'s job"), pair));
    let header = ["", &format!("At {}", now.rate()), &format!("At {rate}")];
    println!("{}\n", table(header, [time].into_iter().chain(some_jobs)));
    let worst = jobs.map(|[before, after]| (before - after).abs()).fold(0.0, f64::max);
    println!(
        "No job's timer moved by more than {worst:.4} s. A tick is now {:.4} s.\n",
        rate.tick_secs_f64()
    );
    Ok((clock, colony))
}

/// The seconds until each settler's job is done.
pub fn secs_left(colony: &Colony, now: SimTime) -> Vec<f64> {
    let left = |mind: &Mind| now.rate().duration_of(mind.job.remaining(now)).as_secs_f64();
    colony.world().query::<&Mind>().iter().map(left).collect()
}
