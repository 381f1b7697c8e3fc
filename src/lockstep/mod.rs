//! One game on several machines, from its inputs alone. It needs the `session` feature.
//!
//! A [`Host`] shares its [`Session`](crate::session::Session). Each [`Guest`] runs the whole game
//! too, a short and steady time behind. The world takes [`Turn`]s. There is no socket here: you
//! carry the packets, which may be lost, repeated, damaged or out of order.
//!
//! [The manual](crate::manual::lockstep) starts with a whole game.

mod guest;
mod host;
mod packet;
mod record;
mod stream;
mod turn;
mod wall;

pub use guest::{Desync, Guest, GuestStatus, Phase};
pub use host::Host;
pub use turn::{PlayerId, Turn};
