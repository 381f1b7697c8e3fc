//! Reads each input as every saved type, in both formats, as a session's file, and as changes to the
//! packets of a lockstep game.
//! `docs/development.md` has the command.
#![no_main]

#[path = "../suite/lockstep/packet_reader.rs"]
mod packet_reader;

#[path = "../suite/saves/readers.rs"]
mod readers;

#[path = "../suite/session/file_reader.rs"]
mod file_reader;

use readers::{Format, READERS};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    packet_reader::play_with_changed_packets(bytes);
    file_reader::read_session_file(bytes);
    for (_, reader) in READERS {
        reader(Format::Json, bytes);
        reader(Format::Postcard, bytes);
    }
});
