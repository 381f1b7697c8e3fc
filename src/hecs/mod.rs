//! Running a [hecs](https://docs.rs/hecs/0.11) world on the clock. Needs the `hecs` feature.
//!
//! ```
//! use std::time::Duration;
//! use tickwarp::hecs::{HecsStepper, WorldView};
//! use tickwarp::{Interpolated, ManualSource, SimulationClock, Step, TickRate, present_fn};
//!
//! struct Height(Interpolated<f64>);
//!
//! fn rise(world: &mut hecs::World, _: &mut (), step: &mut Step) {
//!     for Height(height) in world.query_mut::<&mut Height>() {
//!         height.set(step.now(), height.get(step.now()) + 1.0);
//!     }
//! }
//!
//! let mut world = hecs::World::new();
//! let balloon = world.spawn((Height(Interpolated::new(0.0)),));
//! let mut stepper = HecsStepper::new(world, ()).with_system(rise);
//!
//! let mut clock = SimulationClock::new(ManualSource::new(), TickRate::from_hz(10)?);
//! clock.advance_by(Duration::from_millis(250), &mut stepper);
//! clock.present(stepper.view(), &mut present_fn(|view: &WorldView, at| {
//!     assert_eq!(view.get::<Height>(balloon).unwrap().0.sample(at), 1.5);
//! }));
//! # Ok::<(), tickwarp::Error>(())
//! ```

mod components;
mod lifetimes;
mod order;
mod resources;
mod save;
mod stepper;
mod table;
mod view;

#[doc(hidden)]
pub use components::__private;
pub use components::SavedComponent;
pub use lifetimes::{despawn_ended, ticks_until_despawn};
pub use order::sorted;
pub use resources::HandleWithWorld;
#[cfg(feature = "session")]
pub use resources::SaveWithWorld;
pub use save::WorldSave;
pub use stepper::HecsStepper;
pub use view::{ReadOnlyQuery, WorldView};

#[doc(inline)]
pub use crate::__saved_components as saved_components;
