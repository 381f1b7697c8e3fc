//! Running a client's own player ahead of its server.
//!
//! | File | Does |
//! |---|---|
//! | [`client`], [`seat`] | the two ends, which own the order of all the calls |
//! | [`joining`], [`player`] | for a client: when it joins, and where its controls go |
//! | [`packets`], [`dispatch`] | what they send each other, and which inputs go into a frame's packets |
//! | [`prediction`], [`past_states`] | the predicted world, and mending its past |
//! | [`inputs`], [`inbox`], [`tally`] | inputs that arrive once and in order |

mod client;
mod dispatch;
mod inbox;
mod inputs;
mod joining;
mod packets;
mod past_states;
mod player;
mod prediction;
mod seat;
mod tally;
mod unhalting;

pub use client::{Client, ClientFrame};
pub use inbox::Inbox;
pub use inputs::{Inputs, Receipt};
pub use packets::{Header, Packet};
pub use player::InputRefused;
pub use prediction::Prediction;
pub use seat::Seat;
