//! The world. It sees ticks and inputs, and nothing of frames or the window. Lengths are in metres.

pub mod hero;
pub mod level;
mod shots;

use std::error::Error;
use std::time::Duration;

use hecs::{Entity, World};
use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};
use tickwarp::hecs::{
    HecsStepper, SaveWithWorld, WorldSave, WorldView, despawn_ended, saved_components,
};
use tickwarp::prelude::*;

use self::hero::Hero;

/// Few displays run at this rate, so the naive way of drawing judders on most.
pub const RATE: TickRate = TickRate::hz(50);
pub const SLOW_MOTION: TimeScale = TimeScale::of(0.25);

pub type Game = HecsStepper<State>;
pub type View = WorldView<State>;

/// An axis is a whole number, so the aim counts in hundredths of a degree.
const AIM_STEP: f64 = 0.01;

pub fn aim_at(aim: Angle) -> Control<Button> {
    Control::Axis(Button::Aim, (aim.degrees() / AIM_STEP).round() as i32)
}

const fn millis(millis: u64) -> Ticks {
    RATE.ticks_in(Duration::from_millis(millis))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Button {
    Left,
    Right,
    Jump,
    Fire,
    SlowMotion,
    Aim,
}

/// Something to be seen once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Spark { place: Vector, away: Vector },
    Burst(Vector),
    Dust(Vector),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub place: Vector,
    pub turn: Angle,
}
interpolate_fields!(Pose { place, turn });

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Look {
    Hero,
    Crate,
    Lantern,
    Shot,
}

/// In metres a second.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Flight(Vector);

/// When a shot left the gun, in the world's own time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Fired(pub Duration);

saved_components! {
    #[derive(PartialEq, Serialize, Deserialize)]
    pub enum Saved {
        Pose(Interpolated<Pose>),
        Look(Look),
        Life(Lifetime),
        Body(RigidBodyHandle),
        Hero(Hero),
        Flight(Flight),
        Fired(Fired),
    }
}

/// The state that is in no entity.
#[derive(Serialize, Deserialize)]
pub struct State {
    pub hero: Entity,
    pub controls: Controls<Button>,
    /// The world's own time, which slow motion slows.
    pub time: GameTime,
    pub cues: Cues<Cue>,
    physics: PhysicsWorld,
}

impl InputHandler<Control<Button>> for State {
    fn handle(&mut self, input: Input<Control<Button>>, step: &mut Step) {
        self.controls.apply(step.now(), input.into_event());
    }
}

impl SaveWithWorld for State {
    fn save_with(&self, world: &World) -> Vec<u8> {
        let world = WorldSave::<Saved>::capture_exact(world).expect("every component is listed");
        postcard::to_stdvec(&(world, self)).expect("the state serializes")
    }

    fn load_with(&self, bytes: &[u8]) -> Result<(World, Self), Box<dyn Error + Send + Sync>> {
        let (world, state): (WorldSave<Saved>, Self) = postcard::from_bytes(bytes)?;
        Ok((world.into_world(), state))
    }
}

pub fn new_game() -> Game {
    let (mut world, mut physics) = (World::new(), PhysicsWorld::new());
    physics.gravity = Vector::new(0.0, -hero::GRAVITY);
    let start = SimTime::new(Tick::ZERO, RATE);
    let state = State {
        hero: level::build(&mut world, &mut physics),
        controls: Controls::new(),
        time: GameTime::new(start),
        cues: Cues::new(),
        physics,
    };
    HecsStepper::new(world, state)
        .with_system(despawn_ended)
        .with_system(slow_down)
        .with_system(hero::run_and_jump)
        .with_system(move_bodies)
        .with_system(shots::fire)
        .with_system(shots::fly)
}

fn slow_down(_: &mut World, state: &mut State, step: &mut Step) {
    let is_slow = state.controls.is_held(&Button::SlowMotion);
    state.time.set_dilation(step.now(), if is_slow { SLOW_MOTION } else { TimeScale::REAL_TIME });
}

fn move_bodies(world: &mut World, state: &mut State, step: &mut Step) {
    state.physics.integration_parameters.dt = state.time.delta_secs_f32();
    state.physics.step();
    for (pose, body, look) in
        world.query_mut::<(&mut Interpolated<Pose>, &RigidBodyHandle, &Look)>()
    {
        let body = &state.physics.bodies[*body];
        // The hero stays upright, so its angle is that of its gun.
        let turn = match look {
            Look::Hero => {
                Angle::from_degrees(f64::from(state.controls.axis(&Button::Aim)) * AIM_STEP)
            }
            _ => Angle::from_radians(body.rotation().angle().into()),
        };
        pose.set(step.now(), Pose { place: body.translation(), turn });
    }
}
