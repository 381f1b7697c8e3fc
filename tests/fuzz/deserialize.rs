//! Reads each input as every saved type, in both formats. `docs/development.md` has the command.
#![no_main]

#[path = "../suite/saves/readers.rs"]
mod readers;

use readers::{Format, READERS};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (_, reader) in READERS {
        reader(Format::Json, bytes);
        reader(Format::Postcard, bytes);
    }
});
