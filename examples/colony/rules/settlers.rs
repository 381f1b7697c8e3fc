//! Two parts of the colony: the settlers' minds, and their movement.

use std::time::Duration;

use fastrand::Rng;
use hecs::World;
use serde::{Deserialize, Serialize};
use tickwarp::Interval;
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::prelude::*;

const THINKS_EVERY: Duration = Duration::from_millis(100);
const METRES_A_SECOND: u32 = 2;

pub type Place = Interpolated<[f32; 2]>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Walk {
    from: [i16; 2],
    to: [i16; 2],
    leaves: Tick,
    arrives: Tick,
}

impl Walk {
    /// From the walk's own ticks, so that it is the same however that tick is reached.
    fn place_at(&self, now: Tick) -> [f32; 2] {
        let (walked, whole) =
            (now.min(self.arrives).since(self.leaves), self.arrives.since(self.leaves));
        let share = walked.get() as f64 / whole.get().max(1) as f64;
        self.from.map(f32::from).interpolate(&self.to.map(f32::from), share)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Mind {
    thinks: Interval,
    /// Runs from the end of the walk until the job there is done.
    pub job: Cooldown,
    dice: u64,
    /// Jobs begun since the economy last counted.
    pub jobs: u64,
}

impl Mind {
    /// Settlers think on different ticks, so that no tick has them all.
    pub fn new(id: u64, rate: TickRate) -> Self {
        let period = rate.ticks_in(THINKS_EVERY);
        let thinks = Interval::first_due_at(Tick::new(id % period.get()), period)
            .expect("a period is a tick or more");
        Self { thinks, job: Cooldown::new(Ticks::ZERO), dice: id, jobs: 0 }
    }

    fn pick_a_job(&mut self, walk: &mut Walk, now: SimTime) {
        let mut dice = Rng::with_seed(self.dice);
        let (from, to) = (walk.to, [dice.i16(-50..=50), dice.i16(-50..=50)]);
        let metres = u64::from(from[0].abs_diff(to[0]) + from[1].abs_diff(to[1]));
        let arrives = now + now.rate().ticks_in(Duration::from_secs(metres) / METRES_A_SECOND);
        *walk = Walk { from, to, leaves: now.tick(), arrives: arrives.tick() };

        self.job = Cooldown::new(now.rate().ticks_in(Duration::from_secs(dice.u64(10..=50))));
        self.job.restart(arrives);
        (self.dice, self.jobs) = (dice.get_seed(), self.jobs + 1);
    }

    /// Has every thought up to and including `last`. Only those that find the job done do anything.
    fn think_until(&mut self, walk: &mut Walk, last: SimTime) {
        while self.job.ready_at() <= last.tick() {
            if self.job.ready_at() > self.thinks.next_due() {
                self.thinks.take_due(SimTime::new(self.job.ready_at() - Ticks::ONE, last.rate()));
            }
            if self.thinks.next_due() > last.tick() {
                break;
            }
            self.pick_a_job(walk, SimTime::new(self.thinks.next_due(), last.rate()));
        }
        self.thinks.take_due(last);
    }
}

/// Each settler thinks at 10 Hz. No settler affects another, so this part can coast any distance.
pub struct Minds<'a>(pub &'a World);

impl FixedStepper for Minds<'_> {
    fn step(&mut self, step: &mut Step) {
        for (mind, walk) in &mut self.0.query::<(&mut Mind, &mut Walk)>() {
            if mind.thinks.take_due(step.now()) > 0 && mind.job.is_ready(step.now()) {
                mind.pick_a_job(walk, step.now());
            }
        }
    }

    fn coast_limit(&self, _: SimTime) -> Ticks {
        Ticks::MAX
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        for (mind, walk) in &mut self.0.query::<(&mut Mind, &mut Walk)>() {
            mind.think_until(walk, from + limit - Ticks::ONE);
        }
        limit
    }
}

/// Moves each settler in every tick. A place follows from its walk, so this coasts any distance too.
pub struct Movement<'a>(pub &'a World);

impl FixedStepper for Movement<'_> {
    fn step(&mut self, step: &mut Step) {
        for (place, walk) in &mut self.0.query::<(&mut Place, &Walk)>() {
            place.set(step.now(), walk.place_at(step.tick() + Ticks::ONE));
        }
    }

    fn coast_limit(&self, _: SimTime) -> Ticks {
        Ticks::MAX
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        for (place, walk) in &mut self.0.query::<(&mut Place, &Walk)>() {
            place.teleport(walk.place_at(from.tick() + limit));
        }
        limit
    }
}

impl ChangeRate for Walk {
    fn change_rate(&mut self, change: RateChange) {
        self.leaves.change_rate(change);
        self.arrives.change_rate(change);
    }
}

impl ChangeRate for Mind {
    fn change_rate(&mut self, change: RateChange) {
        self.thinks.change_rate(change);
        self.job.change_rate(change);
    }
}
