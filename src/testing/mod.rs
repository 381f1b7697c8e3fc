//! A test kit: a determinism check, frame-time patterns, network links and, with the `mock`
//! feature, mocks of the three traits.

mod check;
#[cfg(feature = "serde")]
mod diff;
mod divergence;
pub mod frames;
mod link;
#[cfg(feature = "mock")]
mod mocks;
mod probe;
mod reference;
mod scenario;
mod search;

pub use check::{DeterminismCheck, check_determinism};
#[cfg(feature = "serde")]
pub use diff::{Diff, Difference, diff};
pub use divergence::Divergence;
pub use link::MockLink;
#[cfg(feature = "mock")]
pub use mocks::{MockCoastingStepper, MockFixedStepper, MockPresentation, MockTimeSource};
