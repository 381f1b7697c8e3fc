//! The machine that has the session.
//!
//! | File | Does |
//! |---|---|
//! | [`frame`] | takes turns into the session, and its record out of it |
//! | [`member`] | keeps one guest: whether it is in, and what it needs |
//! | [`door`], [`connection`], [`joining`] | for a member: which process it is, its streams, and when it gets a save |
//! | [`workload`] | says what a speed costs |

mod connection;
mod door;
mod frame;
mod joining;
mod member;
mod state;
mod workload;

pub use state::Host;
