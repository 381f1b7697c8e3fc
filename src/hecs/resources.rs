//! What a stepper's resources implement, so that the stepper takes input and can be saved.

#[cfg(feature = "session")]
use alloc::{boxed::Box, vec::Vec};
#[cfg(feature = "session")]
use core::error::Error;

use ::hecs::World;

use crate::sim::{Input, InputHandler, Step};

/// An [`InputHandler`] that can reach the entities. Implement it for the resources of a
/// [`HecsStepper`](super::HecsStepper).
///
/// ```
/// use tickwarp::hecs::{HandleWithWorld, HecsStepper};
/// use tickwarp::prelude::*;
///
/// struct Town;
///
/// impl HandleWithWorld<&'static str> for Town {
///     fn handle_with(&mut self, world: &mut hecs::World, input: Input<&'static str>, _: &mut Step) {
///         world.spawn((input.into_event(),));
///     }
/// }
///
/// let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
/// let (mut game, mut queue) = (HecsStepper::new(hecs::World::new(), Town), InputQueue::new());
/// queue.push("mill").unwrap();
/// clock.run_ticks(Ticks::ONE, &mut queue.feed(&clock, &mut game));
/// assert_eq!(game.world().len(), 1);
/// ```
pub trait HandleWithWorld<E> {
    /// Applies one event, as [`InputHandler::handle`] does.
    fn handle_with(&mut self, world: &mut World, input: Input<E>, step: &mut Step);
}

impl<E, R: InputHandler<E>> HandleWithWorld<E> for R {
    fn handle_with(&mut self, _: &mut World, input: Input<E>, step: &mut Step) {
        self.handle(input, step);
    }
}

/// [`Save`](crate::session::Save) for a [`HecsStepper`](super::HecsStepper). Implement it for the
/// resources, with a [`WorldSave`](super::WorldSave) in any format. It needs the `session` feature.
///
/// [The manual](crate::manual::hecs) has a whole game.
#[cfg(feature = "session")]
pub trait SaveWithWorld: Sized {
    /// These resources and `world`, as bytes.
    fn save_with(&self, world: &World) -> Vec<u8>;

    /// A new world and new resources. `self` lends what is never saved.
    ///
    /// # Errors
    /// If the bytes are not a state of this game.
    fn load_with(&self, bytes: &[u8]) -> Result<(World, Self), Box<dyn Error + Send + Sync>>;

    /// A hash of the state. By default it hashes the save.
    fn digest_with(&self, world: &World) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.save_with(world))
    }
}
