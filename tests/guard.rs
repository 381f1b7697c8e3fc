//! Each mix-up fails to compile, beside a twin of the same name that compiles.
//!
//! The expected messages are those of Rust 1.95. `TRYBUILD=overwrite` rewrites them.
#![cfg(all(feature = "hecs", feature = "mock", feature = "serde"))]

#[test]
fn mix_ups_do_not_compile_and_their_twins_do() {
    let cases = trybuild::TestCases::new();
    for entry in std::fs::read_dir("tests/guard/twins").unwrap() {
        let twin = entry.unwrap().path();
        cases.compile_fail(
            std::path::Path::new("tests/guard/mixed_up").join(twin.file_name().unwrap()),
        );
        cases.pass(twin);
    }
}
