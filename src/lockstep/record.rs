//! The messages in the two streams. Each is a head in postcard, and some have bytes after it.

use serde::{Deserialize, Serialize};

use super::Turn;
use crate::input::Control;
use crate::session::Error;
use crate::session::file::take;
use crate::session::packed::Packed;
use crate::time::Tick;

/// The most bytes of a session's save, and of an action.
pub(super) const LARGEST_SAVE: u64 = 64_000_000;
pub(super) const LARGEST_ACTION: usize = 1100;
/// The most actions that wait at one machine.
const MOST_WAITING: usize = 4096;

/// What the world of a shared game takes.
pub(super) type Shared<A> = Control<(), Turn<A>>;

/// From a host, in the order of the game. Each says that all before it is complete.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Record {
    /// With the input's bytes.
    Input { tick: Tick, billionths: u32 },
    /// Of the state at `tick`, after the inputs so far.
    Digest { tick: Tick, value: [u8; 8] },
    /// With a session's save.
    Save { tick: Tick },
    /// In place of a save.
    TooLarge,
}

pub(super) fn starts_a_save(mut message: &[u8]) -> bool {
    matches!(take(&mut message), Ok(Record::Save { .. }))
}

/// Counts a host's loads, restarts and branches. From a guest, it is the head of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct GameNumber(pub u32);

/// An action's bytes, if it may join so many that are `waiting`.
pub(super) fn pack_action<A>(action: &A, waiting: usize) -> Result<Packed, Error>
where
    A: Serialize + serde::de::DeserializeOwned,
{
    let packed = Packed::checked(action)?;
    match packed.bytes().len() {
        size if size > LARGEST_ACTION => {
            Err(Error::TooLarge { found: size as u64, limit: LARGEST_ACTION as u64 })
        }
        _ if waiting >= MOST_WAITING => Err(Error::TooManyInputs { limit: MOST_WAITING }),
        _ => Ok(packed),
    }
}
