//! A fountain of sparks. The rules are shared; each engine stores and iterates in its own way.

use fastrand::Rng;
use tickwarp::{FixedStepper, Interpolated, Interval, SimTime, Step, Tick, Ticks, UniqueStamp};

pub trait Engine: FixedStepper {
    /// Every spark, in any order.
    fn sparks(&mut self) -> Vec<Spark>;
}

pub struct Fountain {
    rng: Rng,
    spurts: Interval,
}

impl Fountain {
    pub fn new(seed: u64, now: SimTime) -> Self {
        let spurts = Interval::new(now, Ticks::new(5)).expect("the period is not zero");
        Self { rng: Rng::with_seed(seed), spurts }
    }

    pub fn emit(&mut self, step: &mut Step) -> Vec<Spark> {
        let count = 3 * self.spurts.take_due(step.now());
        let spark = |_| Spark {
            id: step.unique_now(),
            position: Interpolated::new([0.0, 0.0]),
            velocity: [self.rng.f64() * 4.0 - 2.0, self.rng.f64() * 10.0],
            expires: step.tick() + Ticks::new(self.rng.u64(60..600)),
        };
        (0..count).map(spark).collect()
    }
}

#[derive(Clone)]
pub struct Spark {
    id: UniqueStamp,
    position: Interpolated<[f64; 2]>,
    velocity: [f64; 2],
    expires: Tick,
}

impl Spark {
    pub fn fly(&mut self, step: &Step) {
        let dt = step.delta_secs_f64();
        let [x, y] = *self.position.get(step.now());
        let [east, up] = &mut self.velocity;
        *up = if y < 0.0 { up.abs() * 0.8 } else { *up - 9.81 * dt };
        self.position.set(step.now(), [x + *east * dt, y + *up * dt]);
    }

    pub fn is_out(&self, step: &Step) -> bool {
        self.expires <= step.tick()
    }
}

/// Sorts by stamp, which unlike an entity id is the same in every engine.
pub fn digest(mut sparks: Vec<Spark>) -> u64 {
    sparks.sort_by_key(|spark| spark.id);
    let fields: Vec<_> = sparks.iter().map(|s| (s.id, s.position, s.velocity, s.expires)).collect();
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&fields).expect("sparks serialize"))
}
