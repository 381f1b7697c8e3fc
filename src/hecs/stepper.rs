use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use ::hecs::World;

use super::{HandleWithWorld, WorldView};
use crate::sim::{FixedStepper, Input, InputHandler, Step};
use crate::time::{SimTime, Tick, Ticks};

type System<R> = Arc<dyn Fn(&mut World, &mut R, &mut Step) + Send + Sync>;
type Coast<R> = Arc<dyn Fn(&mut World, &mut R, SimTime, Ticks) -> Ticks + Send + Sync>;
type CoastLimit<R> = Arc<dyn Fn(&World, &R, SimTime) -> Ticks + Send + Sync>;
type Readiness<R> = Arc<dyn Fn(&R, Tick) -> bool + Send + Sync>;

/// A [`FixedStepper`] that owns a hecs world and runs systems on it, in the order they were added.
///
/// `R` is the state that is in no entity, such as a [`Scheduler`](crate::Scheduler) or a random
/// generator. Systems are `Fn`, so that no state hides in them where a save would miss it.
///
/// The stepper takes input if `R` is an [`InputHandler`], or a [`HandleWithWorld`] that can reach the
/// entities. It can be a session's world if `R` is also a `SaveWithWorld`.
///
/// ```
/// use tickwarp::hecs::HecsStepper;
/// use tickwarp::prelude::*;
///
/// let mut game = HecsStepper::new(hecs::World::new(), ()).with_system(|world, _, step| {
///     world.spawn((step.unique_now(),));
/// });
/// GameClock::new(TickRate::HZ_60).step(&mut game);
/// assert_eq!(game.world().len(), 1);
/// ```
pub struct HecsStepper<R = ()> {
    state: WorldView<R>,
    systems: Vec<System<R>>,
    coast: Option<Coast<R>>,
    coast_limit: Option<CoastLimit<R>>,
    readiness: Option<Readiness<R>>,
}

impl<R> HecsStepper<R> {
    /// A stepper with no systems, which never coasts and is always ready.
    pub fn new(world: World, resources: R) -> Self {
        Self {
            state: WorldView { world, resources },
            systems: Vec::new(),
            coast: None,
            coast_limit: None,
            readiness: None,
        }
    }

    /// Adds a system, to run in every tick after those added before it.
    #[must_use]
    pub fn with_system(
        mut self,
        system: impl Fn(&mut World, &mut R, &mut Step) + Send + Sync + 'static,
    ) -> Self {
        self.systems.push(Arc::new(system));
        self
    }

    /// Sets how the world coasts. The duties are those of [`FixedStepper::coast`].
    #[must_use]
    pub fn with_coast(
        self,
        coast: impl Fn(&mut World, &mut R, SimTime, Ticks) -> Ticks + Send + Sync + 'static,
    ) -> Self {
        Self { coast: Some(Arc::new(coast)), ..self }
    }

    /// Sets how far the world can coast, as in [`FixedStepper::coast_limit`]. The stepper needs
    /// this to coast as a part of a larger world.
    ///
    /// The function given to [`with_coast`](Self::with_coast) is then offered no more than this.
    /// If there is none, a coast changes nothing.
    #[must_use]
    pub fn with_coast_limit(
        self,
        limit: impl Fn(&World, &R, SimTime) -> Ticks + Send + Sync + 'static,
    ) -> Self {
        Self { coast_limit: Some(Arc::new(limit)), ..self }
    }

    /// Sets when a tick may run, as in [`FixedStepper::is_ready`].
    #[must_use]
    pub fn with_readiness(
        self,
        is_ready: impl Fn(&R, Tick) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { readiness: Some(Arc::new(is_ready)), ..self }
    }

    /// What to pass to [`SimulationClock::present`](crate::SimulationClock::present).
    pub fn view(&self) -> &WorldView<R> {
        &self.state
    }

    /// The world, for a save or a digest. Give presentation the [`view`](Self::view) instead.
    pub fn world(&self) -> &World {
        &self.state.world
    }

    /// The world, to change between ticks.
    ///
    /// For a new game assign a new `World`: `World::clear` keeps archetypes, and with them an
    /// iteration order that depends on the old game.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.state.world
    }

    /// The resources.
    pub fn resources(&self) -> &R {
        &self.state.resources
    }

    /// The resources, to change between ticks.
    pub fn resources_mut(&mut self) -> &mut R {
        &mut self.state.resources
    }
}

impl<R> FixedStepper for HecsStepper<R> {
    fn step(&mut self, step: &mut Step) {
        let WorldView { world, resources } = &mut self.state;
        for system in &self.systems {
            system(world, resources, step);
        }
        // Entities that a system reserved would otherwise be missing from a save.
        world.flush();
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        let WorldView { world, resources } = &mut self.state;
        let promised =
            self.coast_limit.as_ref().map(|most| limit.min(most(world, resources, from)));
        match &self.coast {
            Some(coast) if promised != Some(Ticks::ZERO) => {
                coast(world, resources, from, promised.unwrap_or(limit))
            }
            _ => promised.unwrap_or(Ticks::ZERO),
        }
    }

    fn coast_limit(&self, from: SimTime) -> Ticks {
        self.coast_limit
            .as_ref()
            .map_or(Ticks::ZERO, |most| most(self.world(), self.resources(), from))
    }

    fn is_ready(&self, tick: Tick) -> bool {
        self.readiness.as_ref().is_none_or(|is_ready| is_ready(self.resources(), tick))
    }
}

impl<E, R: HandleWithWorld<E>> InputHandler<E> for HecsStepper<R> {
    fn handle(&mut self, input: Input<E>, step: &mut Step) {
        let WorldView { world, resources } = &mut self.state;
        resources.handle_with(world, input, step);
        world.flush();
    }
}

/// A loaded stepper has the systems of the one that loads it.
#[cfg(feature = "session")]
impl<R: super::SaveWithWorld> crate::session::Save for HecsStepper<R> {
    fn save(&self) -> Vec<u8> {
        self.resources().save_with(self.world())
    }

    fn load(
        &self,
        bytes: &[u8],
    ) -> Result<Self, alloc::boxed::Box<dyn core::error::Error + Send + Sync>> {
        let (world, resources) = self.resources().load_with(bytes)?;
        Ok(Self {
            state: WorldView { world, resources },
            systems: self.systems.clone(),
            coast: self.coast.clone(),
            coast_limit: self.coast_limit.clone(),
            readiness: self.readiness.clone(),
        })
    }

    fn digest(&self) -> u64 {
        self.resources().digest_with(self.world())
    }
}

impl<R: fmt::Debug> fmt::Debug for HecsStepper<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HecsStepper")
            .field("state", &self.state)
            .field("systems", &self.systems.len())
            .finish_non_exhaustive()
    }
}
