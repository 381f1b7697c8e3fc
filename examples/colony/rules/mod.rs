//! The whole colony as one `HecsStepper`: its parts, the player's orders, and its save.

pub mod economy;
pub mod farms;
pub mod settlers;

use std::error::Error;

use hecs::World;
use serde::{Deserialize, Serialize};
use tickwarp::hecs::{HandleWithWorld, HecsStepper, SaveWithWorld, WorldSave, saved_components};
use tickwarp::prelude::*;

use self::economy::{Day, Economy};
use self::farms::{Farm, Farms};
use self::settlers::{Mind, Minds, Movement, Place, Walk};

pub const RATE: TickRate = TickRate::HZ_60;

pub type Colony = HecsStepper<Accounts>;

saved_components! {
    #[derive(Serialize, Deserialize)]
    pub enum Saved { Mind(Mind), Walk(Walk), Place(Place), Farm(Farm) }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Order {
    BuildFarm { place: [i16; 2] },
}

/// The state that is in no entity.
#[derive(Default, Serialize, Deserialize)]
pub struct Accounts {
    pub days: Vec<Day>,
}

pub fn new_colony(settlers: u32) -> Colony {
    let mut world = World::new();
    world.extend(
        (0..settlers).map(|id| (Mind::new(id.into(), RATE), Walk::default(), Place::default())),
    );
    HecsStepper::new(world, Accounts::default())
        .with_system(|world, accounts, step| parts(world, accounts).step(step))
        .with_coast(|world, accounts, from, limit| parts(world, accounts).coast(from, limit))
}

/// They step and coast in this order.
fn parts<'a>(world: &'a World, accounts: &'a mut Accounts) -> impl FixedStepper {
    (Minds(world), Movement(world), Farms(world), Economy(world, &mut accounts.days))
}

impl Order {
    pub fn carry_out(self, world: &mut World, now: SimTime) {
        let Self::BuildFarm { place } = self;
        world.spawn((Farm::new(place, now),));
    }
}

impl HandleWithWorld<Control<(), Order>> for Accounts {
    fn handle_with(
        &mut self,
        world: &mut World,
        input: Input<Control<(), Order>>,
        step: &mut Step,
    ) {
        if let Control::Event(order) = input.into_event() {
            order.carry_out(world, step.now());
        }
    }
}

impl SaveWithWorld for Accounts {
    fn save_with(&self, world: &World) -> Vec<u8> {
        let world = WorldSave::<Saved>::capture_exact(world).expect("every component is listed");
        postcard::to_stdvec(&(world, self)).expect("the state serializes")
    }

    fn load_with(&self, bytes: &[u8]) -> Result<(World, Self), Box<dyn Error + Send + Sync>> {
        let (world, accounts): (WorldSave<Saved>, Self) = postcard::from_bytes(bytes)?;
        Ok((world.into_world(), accounts))
    }
}
