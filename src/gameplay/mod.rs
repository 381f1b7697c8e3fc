//! Timers and slow motion for game state.
//!
//! Everything here counts in ticks and stores when something happened or is due. Nothing counts
//! down, so nothing needs an update in each tick, and all of it stays right when a world
//! [coasts](crate::FixedStepper::coast) over many ticks at once.
//!
//! | For | Use |
//! |---|---|
//! | something that may happen at most once in so long | [`Cooldown`] |
//! | something that happens once in every so long | [`Interval`] |
//! | the same, at a rate that falls between ticks | [`Cadence`] |
//! | many events, once or repeating, that can be cancelled | [`Scheduler`] |
//! | thousands of things, most of which have nothing to do | [`Sleepers`] |
//! | slow motion and hit-stop | [`GameTime`] |
//! | things that appear and vanish | [`Lifetime`] |
//! | going on at another tick rate | [`RateChange`] |
//!
//! What is due at tick T happens in the step whose [`tick`](crate::Step::tick) is T.
//!
//! ```
//! use tickwarp::prelude::*;
//!
//! let mut clock = GameClock::new(TickRate::HZ_60);
//! let (mut gun, mut shots) = (Cooldown::new(Ticks::new(6)), 0);
//! for _ in 0..60 {
//!     clock.step(&mut step_fn(|step| shots += u32::from(gun.try_trigger(step.now()))));
//! }
//! assert_eq!(shots, 10);
//! ```

mod cadence;
mod cooldown;
mod due_tree;
mod game_time;
mod interval;
mod lifetime;
mod scheduler;
mod sleepers;
mod span;

pub use crate::time::{ChangeRate, RateChange};
pub use cadence::Cadence;
pub use cooldown::Cooldown;
pub use game_time::GameTime;
pub use interval::Interval;
pub use lifetime::Lifetime;
pub use scheduler::{Scheduler, TimerId};
pub use sleepers::Sleepers;
