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
/// Crates of text formats, in which a person may have typed any number. Serde's own error type is
/// used by readers of query strings and the environment.
const TEXT: [&str; 24] = [
    "basic_toml",
    "config",
    "csv",
    "envy",
    "figment",
    "json5",
    "quick_xml",
    "ron",
    "serde",
    "serde_core",
    "serde_hjson",
    "serde_json",
    "serde_json_core",
    "serde_json_lenient",
    "serde_norway",
    "serde_saphyr",
    "serde_xml_rs",
    "serde_yaml",
    "serde_yaml_ng",
    "serde_yml",
    "simd_json",
    "sonic_rs",
    "toml",
    "toml_edit",
];
/// Words in the name of a crate that may be for MessagePack or CBOR.
const HINTS: [&str; 5] = ["cbor", "ciborium", "messagepack", "msgpack", "rmp"];
/// Crates that stand between any format and its reader.
const ERASERS: [&str; 4] = ["erased_serde", "serde_content", "serde_untagged", "serde_value"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Text,
    Binary,
    PerhapsBinary,
    /// The format is erased, or is none of those above.
    Unknown,
}

impl Origin {
    pub fn of<Error>() -> Self {
        let paths = type_name::<Error>().split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let crates = || paths.clone().filter_map(|path| Some(path.split_once("::")?.0));
        if crates().any(|name| BINARY.contains(&name)) {
            Self::Binary
        } else if crates().any(|name| ERASERS.contains(&name)) {
            Self::Unknown
        } else if crates().flat_map(|name| name.split('_')).any(|word| HINTS.contains(&word)) {
            Self::PerhapsBinary
        } else if crates().any(|name| TEXT.contains(&name)) {
            Self::Text
        } else {
            Self::Unknown
        }
    }

    pub fn has_a_binary_name(self) -> bool {
        matches!(self, Self::Binary | Self::PerhapsBinary)
    }
}
