//! Which format filled one of serde's buffers. Its error type is all that a buffer keeps of it.

use core::any::type_name;

/// The crates for MessagePack and CBOR: binary formats that describe themselves, and so can fill a
/// buffer.
const BINARY: [&str; 15] = [
    "cbor4ii",
    "cbor_smol",
    "ciborium",
    "messagepack_core",
    "messagepack_serde",
    "minicbor",
    "minicbor_serde",
    "msgpacker",
    "rmp",
    "rmp_serde",
    "rmpv",
    "serde_cbor",
    "serde_cbor_2",
    "serde_cbor_core",
    "serde_ipld_dagcbor",
];
/// Words in the name of a crate that may be another such.
const HINTS: [&str; 5] = ["cbor", "ciborium", "messagepack", "msgpack", "rmp"];
/// Crates that stand between any format and its reader.
const ERASERS: [&str; 4] = ["erased_serde", "serde_content", "serde_untagged", "serde_value"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Text,
    Binary,
    PerhapsBinary,
    Erased,
}

impl Origin {
    pub fn of<Error>() -> Self {
        let paths = type_name::<Error>().split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let crates = || paths.clone().filter_map(|path| Some(path.split_once("::")?.0));
        if crates().any(|name| BINARY.contains(&name)) {
            Self::Binary
        } else if crates().any(|name| ERASERS.contains(&name)) {
            Self::Erased
        } else if crates().flat_map(|name| name.split('_')).any(|word| HINTS.contains(&word)) {
            Self::PerhapsBinary
        } else {
            Self::Text
        }
    }

    pub fn has_a_binary_name(self) -> bool {
        matches!(self, Self::Binary | Self::PerhapsBinary)
    }
}
