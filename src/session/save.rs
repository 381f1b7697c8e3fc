use alloc::boxed::Box;
use alloc::vec::Vec;
use core::error::Error;

use xxhash_rust::xxh3::xxh3_64;

/// A world that can be written to bytes, and made again from them.
///
/// A [`Session`](super::Session) calls it for saved games, and for the copies that it rewinds from.
/// The format is the game's own. The session adds the tick, a version and a checksum.
///
/// ```
/// use std::error::Error;
/// use tickwarp::prelude::*;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Game { gold: u64 }
///
/// impl Save for Game {
///     fn save(&self) -> Vec<u8> {
///         postcard::to_stdvec(self).unwrap()
///     }
///
///     fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
///         Ok(postcard::from_bytes(bytes)?)
///     }
/// }
///
/// let bytes = Game { gold: 7 }.save();
/// assert_eq!(Game { gold: 0 }.load(&bytes).unwrap().gold, 7);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved, so a session cannot rewind it",
    note = "implement `Save`, with one line of postcard or another serde format in each method",
    note = "for a `HecsStepper`, implement `tickwarp::hecs::SaveWithWorld` for its resources"
)]
pub trait Save: Sized {
    /// All that a step reads.
    fn save(&self) -> Vec<u8>;

    /// A new world with the state in `bytes`. `self` lends what is never saved, such as a level's
    /// tiles or a table of rules.
    ///
    /// # Errors
    /// If the bytes are not a state of this game. They may come from a file or a network.
    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>>;

    /// A hash of the state, which is the same on every machine. By default it hashes
    /// [`save`](Self::save). A world with a `HashMap` needs its own, since that saves in any order.
    fn digest(&self) -> u64 {
        xxh3_64(&self.save())
    }
}
