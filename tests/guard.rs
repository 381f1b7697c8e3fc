//! Each mix-up fails to compile, beside a twin of the same name that compiles.
//!
//! The expected messages are those of Rust 1.95. `TRYBUILD=overwrite` rewrites them.

use std::collections::BTreeSet;
use std::ffi::OsString;

fn cases_in(folder: &str) -> BTreeSet<OsString> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .map(|path| path.file_name().unwrap().into())
        .collect()
}

#[test]
fn each_mix_up_has_its_twin() {
    assert_eq!(cases_in("guard/mixed_up"), cases_in("guard/twins"));
}

#[test]
#[cfg_attr(
    not(all(feature = "hecs", feature = "mock", feature = "serde")),
    ignore = "needs --all-features, as do the tests of saves, hecs, glam, mocks and the examples"
)]
fn mix_ups_do_not_compile_and_their_twins_do() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("guard/mixed_up/*.rs");
    cases.pass("guard/twins/*.rs");
}
