//! A machine that runs the host's game from its inputs.
//!
//! | File | Does |
//! |---|---|
//! | [`frame`] | reads the host's records, loads its saves, and runs up to the playout |
//! | [`connection`] | packets: the two streams, and the playout that their readings drive |
//! | [`replica`] | plays a world along its tape, and gives the instant |
//! | [`capacity`] | measures how fast this machine can step |

mod capacity;
mod connection;
mod frame;
mod replica;
mod state;
mod status;

pub use state::Guest;
pub use status::{Desync, GuestStatus, Phase};
