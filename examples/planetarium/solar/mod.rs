//! A corner of the solar system as a hecs world. The viewer shows this same module.

mod bodies;
pub mod camera;
pub mod orbit;
mod systems;
pub mod terrain;

use glam::DVec3;
use hecs::{Entity, World};
use tickwarp::hecs::{HecsStepper, WorldView};
use tickwarp::{Interpolated, Scheduler, SimTime, TickRate};

use self::bodies::{BODIES, MARS_DAY, SHIP};
use self::orbit::{Orbit, Rails};

pub const RATE: TickRate = TickRate::HZ_64;

pub type Solar = HecsStepper<Mission>;
pub type SolarView = WorldView<Mission>;

#[derive(Clone, Copy)]
pub struct Body {
    pub name: &'static str,
    pub radius: f64,
}

/// Metres from the Sun.
pub struct Position(pub Interpolated<DVec3>);

/// A body's turning about its axis.
pub struct Spin {
    pub epoch: SimTime,
    pub radians_per_sec: f64,
    pub angle: Interpolated<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    Off,
    Thrusting,
}

/// The state that is in no entity.
pub struct Mission {
    /// The Sun, planets and moons, without the ship.
    pub bodies: Vec<Entity>,
    pub mars: Entity,
    pub ship: Entity,
    pub engine: Engine,
    /// When the engine is to be switched.
    pub flight_plan: Scheduler<Engine>,
}

/// The world at `start`, with the ship's engine off.
pub fn new_world(start: SimTime) -> Solar {
    let mut world = World::new();
    let mut spawned = std::collections::BTreeMap::<_, (Entity, f64, Rails)>::new();
    for facts in BODIES.iter().chain([&SHIP]) {
        let mut rails = Rails::default();
        if let Some((centre, elements)) = facts.orbit {
            let (_, gm, centre_rails) = &spawned[centre];
            rails = centre_rails.clone();
            rails.0.push(Orbit::from_elements(*gm, elements, start));
        }
        let body = Body { name: facts.name, radius: facts.radius };
        let position = Position(Interpolated::new(rails.at_tick(start)));
        spawned.insert(facts.name, (world.spawn((body, position, rails.clone())), facts.gm, rails));
    }

    let mission = Mission {
        bodies: BODIES.iter().map(|facts| spawned[facts.name].0).collect(),
        mars: spawned["Mars"].0,
        ship: spawned[SHIP.name].0,
        engine: Engine::Off,
        flight_plan: Scheduler::new(),
    };
    let radians_per_sec = std::f64::consts::TAU / MARS_DAY;
    let spin = Spin { epoch: start, radians_per_sec, angle: Interpolated::new(0.0) };
    world.insert_one(mission.mars, spin).expect("Mars was just spawned");

    HecsStepper::new(world, mission)
        .with_system(systems::follow_flight_plan)
        .with_system(systems::thrust)
        .with_system(systems::move_on_rails)
        .with_coast(systems::coast)
}

/// A component that `new_world` gave to `entity`. Nothing in this world ever loses one.
pub fn component<T: hecs::Component>(view: &SolarView, entity: Entity) -> hecs::Ref<'_, T> {
    view.get::<T>(entity).expect("entities keep their components")
}
