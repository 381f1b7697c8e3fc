//! A test kit: a determinism check, frame-time patterns and, with the `mock` feature, mocks of the
//! three traits.

mod check;
mod divergence;
pub mod frames;
#[cfg(feature = "mock")]
mod mocks;
mod probe;
mod scenario;

pub use check::{DeterminismCheck, check_determinism};
pub use divergence::Divergence;
#[cfg(feature = "mock")]
pub use mocks::{MockCoastingStepper, MockFixedStepper, MockPresentation, MockTimeSource};
