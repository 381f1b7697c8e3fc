use alloc::boxed::Box;

use crate::testing::Divergence;
use crate::time::Tick;

/// Why a session, a [`Host`](crate::lockstep::Host) or a [`Guest`](crate::lockstep::Guest) refused a
/// call, or stopped.
///
/// ```
/// use tickwarp::session::Error;
///
/// assert_eq!(Error::NotASave.to_string(), "the file is not a tickwarp save or replay");
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Bytes that no session wrote.
    #[error("the file is not a tickwarp save or replay")]
    NotASave,
    /// A plain save, given to `watch`.
    #[error("the file is a save, and has no past to watch; `load` opens it")]
    NotAReplay,
    /// A file that has lost its end.
    #[error("the file is cut short: it has {found} of its {expected} bytes")]
    #[non_exhaustive]
    Cut {
        /// Its length.
        found: u64,
        /// The length that it was written with.
        expected: u64,
    },
    /// Bytes that are not those that were written.
    #[error("the data is damaged: it does not match its checksum")]
    Damaged,
    /// A file, a save, a packet or an action that is past a stated limit.
    #[error("the data is too large: it has {found} bytes, and the limit is {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// Its length.
        found: u64,
        /// The most that is taken.
        limit: u64,
    },
    /// A newer version, another tick rate, or contents that no release could have written.
    #[error(transparent)]
    Clock(#[from] crate::Error),
    /// The error of the world's own [`load`](super::Save::load).
    #[error("the world refused the saved state: {0}")]
    World(#[source] Box<dyn core::error::Error + Send + Sync>),

    /// The past was played again, and came out differently.
    #[error(
        "the past differs at tick {tick} from how it was first played. {}",
        if *.is_from_a_file { FROM_A_FILE } else { FROM_THIS_RUN }
    )]
    #[non_exhaustive]
    Diverged {
        /// The first digest that differs. The cause lies at most a few seconds before.
        tick: Tick,
        /// Whether that part of the past came from a replay.
        is_from_a_file: bool,
    },
    /// What [`check_determinism`](super::check_determinism) found.
    #[error(transparent)]
    NotDeterministic(#[from] Divergence),
    /// A world whose step or handler has panicked.
    #[error(
        "the world panicked at tick {tick}, and is in no state to go on; seek, load or restart"
    )]
    #[non_exhaustive]
    Panicked {
        /// The tick that it did not finish.
        tick: Tick,
    },

    /// A [`Control::Event`](super::Control::Event) while the session is not live.
    #[error("the past is read-only; call `branch` to play on from here")]
    InThePast,
    /// Input that there is no room for.
    #[error("the input is refused, since {limit} events already wait")]
    #[non_exhaustive]
    TooManyInputs {
        /// The most that may wait.
        limit: usize,
    },
    /// An input that a replay could not hold.
    #[error(
        "the input does not come back from postcard, so no replay could hold it: {0}. Untagged, \
         internally tagged and flattened types do not, and nor do fields that are sometimes skipped"
    )]
    Unrecordable(postcard::Error),

    /// A packet from a guest that the host has not connected.
    #[error(
        "a packet came from player {guest}, who {}",
        if *.is_own { "is the host's own player and cannot be a guest" } else { "is not connected; call `connect` first" }
    )]
    #[non_exhaustive]
    NotConnected {
        /// The number in its `PlayerId`.
        guest: u32,
        /// Whether that is the host's own.
        is_own: bool,
    },
    /// A packet of another release.
    #[error(
        "the other machine speaks version {found} of the lockstep protocol, and this one {own}"
    )]
    #[non_exhaustive]
    OtherProtocol {
        /// The packet's version.
        found: u8,
        /// This release's.
        own: u8,
    },
    /// A packet that no host or guest wrote, although its checksum is right.
    #[error("the packet is not in the form that its version has")]
    MalformedPacket,
    /// An action that a host has dropped.
    #[error(
        "the guest sent an action that this game does not know; it probably runs another build"
    )]
    UnknownAction,
    /// An action before a guest has the host's game.
    #[error("the guest cannot act until it has joined the game")]
    NotJoined,
    /// An action of a watcher, or of a host with no player of its own.
    #[error("nobody plays at this machine, so it cannot act")]
    NotAPlayer,
}

const FROM_A_FILE: &str = "The replay was probably made by a build with other rules, or on a platform \
     whose `sin` or `powf` differs. If not, `check_determinism` finds the cause.";

const FROM_THIS_RUN: &str = "`Save` probably leaves out something that a step reads, or a step or \
     the digest depends on the wall clock, a global or the order of a `HashMap`. \
     `check_determinism` tells which.";
