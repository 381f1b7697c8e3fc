//! Reads each input as every saved type, in both formats, and as a session's file.
//! `docs/development.md` has the command.
#![no_main]

#[path = "../suite/saves/readers.rs"]
mod readers;

#[path = "../suite/saves/session_reader.rs"]
mod session_reader;

use readers::{Format, READERS};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    session_reader::read_session_file(bytes);
    for (_, reader) in READERS {
        reader(Format::Json, bytes);
        reader(Format::Postcard, bytes);
    }
});
