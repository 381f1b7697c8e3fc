//! Any bytes give a valid value or an error: never a panic, a hang or a huge allocation.

use proptest::prelude::*;
use proptest::sample::Index;

use super::golden::path;
use super::readers::{Format, READERS, Reader};
use crate::common::seeded;
use crate::session::file_reader::read_session_file;

const EXTREMES: [u64; 8] =
    [0, 1, 999_999_999, 1_000_000_000, u32::MAX as u64, 1 << 63, u64::MAX - 1, u64::MAX];

fn goldens() -> impl Iterator<Item = (Reader, Format, Vec<u8>)> {
    let session_files = ["session-save-v1", "session-replay-v1"].map(|name| {
        let reader: Reader = |_, bytes| read_session_file(bytes);
        (reader, Format::Postcard, std::fs::read(path(name, "tickwarp")).unwrap())
    });
    let others = READERS.iter().flat_map(|&(name, reader)| {
        let golden =
            |(format, extension)| (reader, format, std::fs::read(path(name, extension)).unwrap());
        [(Format::Json, "json"), (Format::Postcard, "postcard")].map(golden)
    });
    others.chain(session_files)
}

fn survives(reader: Reader, format: Format, bytes: &[u8]) -> bool {
    let mut valid = false;
    let heap = allocation_counter::measure(|| valid = reader(format, bytes));
    // serde reserves up to 1 MiB for a list on the word of its length.
    assert!(heap.bytes_max < 4 << 20, "{} bytes for {bytes:?}", heap.bytes_max);
    valid
}

#[test]
fn every_number_can_be_any_extreme() {
    let mut outcomes = [0, 0];
    for (reader, format, golden) in goldens() {
        assert!(survives(reader, format, &golden));
        for (start, extreme) in
            (0..golden.len()).flat_map(|start| EXTREMES.map(|extreme| (start, extreme)))
        {
            let rest = golden[start..].iter();
            let (length, number) = match format {
                Format::Json => (
                    rest.take_while(|byte| byte.is_ascii_digit()).count(),
                    extreme.to_string().into_bytes(),
                ),
                Format::Postcard => (
                    rest.take_while(|byte| **byte > 127).count() + 1,
                    postcard::to_stdvec(&extreme).unwrap(),
                ),
            };
            if length > 0 {
                let bytes =
                    [&golden[..start], &number, &golden[golden.len().min(start + length)..]]
                        .concat();
                outcomes[usize::from(survives(reader, format, &bytes))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > 500), "refused and accepted: {outcomes:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn arbitrary_bytes_are_survived(bytes in prop::collection::vec(prop_oneof![0..4_u8, any::<u8>()], 0..64)) {
        for &(_, reader) in READERS {
            survives(reader, Format::Json, &bytes);
            survives(reader, Format::Postcard, &bytes);
        }
    }

    #[test]
    fn mutated_saves_are_survived(edits in prop::collection::vec((any::<Index>(), 0..3_usize, any::<Option<u8>>()), 1..4)) {
        for (reader, format, mut bytes) in goldens() {
            for (place, removed, inserted) in &edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), *inserted);
            }
            survives(reader, format, &bytes);
        }
    }
}
