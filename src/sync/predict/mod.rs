//! Running a client's own player ahead of its server.
//!
//! | File | Does |
//! |---|---|
//! | [`client`], [`seat`] | the two ends, which own the order of all the calls |
//! | [`packets`], [`dispatch`] | what they send each other, and which inputs go into a frame's packets |
//! | [`prediction`], [`past_states`] | the predicted world, and mending its past |
//! | [`inputs`], [`inbox`], [`tally`] | inputs that arrive once and in order |

mod inbox;
mod inputs;
mod past_states;
mod prediction;

pub use inbox::Inbox;
pub use inputs::{Inputs, Receipt};
pub use prediction::Prediction;
