//! The whole colony, and its save.

use anyhow::Result;
use hecs::World;
use serde::{Deserialize, Serialize};
use tickwarp::gameplay::{ChangeRate, RateChange};
use tickwarp::hecs::{WorldSave, saved_components};
use tickwarp::prelude::*;

use crate::economy::{Day, Economy};
use crate::settlers::{Mind, Minds, Movement, Place, Walk};

saved_components! {
    #[derive(Serialize, Deserialize)]
    enum Saved { Mind(Mind), Walk(Walk), Place(Place) }
}

pub struct Colony {
    pub world: World,
    pub days: Vec<Day>,
}

impl Colony {
    pub fn new(settlers: u32, rate: TickRate) -> Self {
        let mut world = World::new();
        world.extend(
            (0..settlers).map(|id| (Mind::new(id.into(), rate), Walk::default(), Place::default())),
        );
        Self { world, days: Vec::new() }
    }

    /// What the clock runs. The parts step and coast in this order.
    pub fn parts(&mut self) -> impl FixedStepper {
        (Minds(&self.world), Movement(&self.world), Economy(&self.world, &mut self.days))
    }

    pub fn save(&self, clock: ClockSave) -> Result<Vec<u8>> {
        Ok(postcard::to_stdvec(&(
            clock,
            WorldSave::<Saved>::capture_exact(&self.world)?,
            &self.days,
        ))?)
    }

    /// Opens a save on `clock`, whatever rate it was made at.
    pub fn load(bytes: &[u8], clock: &mut SimulationClock<impl TimeSource>) -> Result<Self> {
        let (mut saved_clock, world, days): (ClockSave, WorldSave<Saved>, _) =
            postcard::from_bytes(bytes)?;
        let mut world = world.into_world();

        let change = RateChange::new(saved_clock.time().rate(), clock.rate());
        saved_clock.change_rate(change);
        for (mind, walk) in world.query_mut::<(&mut Mind, &mut Walk)>() {
            mind.change_rate(change);
            walk.change_rate(change);
        }
        clock.load(&saved_clock)?;
        Ok(Self { world, days })
    }

    /// The seconds until each settler's job is done.
    pub fn secs_left(&self, now: SimTime) -> Vec<f64> {
        let left = |mind: &Mind| now.rate().duration_of(mind.job.remaining(now)).as_secs_f64();
        self.world.query::<&Mind>().iter().map(left).collect()
    }
}
