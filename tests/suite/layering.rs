//! The determinism promise is the import graph, so the graph is tested.

use std::fs;
use std::path::{Path, PathBuf};

/// Each of the later folders may import all that come before it.
const LAYERS: [&str; 12] = [
    "time", "source", "sim", "gameplay", "present", "pacing", "clock", "input", "replay", "sync",
    "testing", "session",
];

fn may_import(folder: &str) -> &'static [&'static str] {
    match folder {
        "time" | "source" => &[],
        "sim" => &["time"],
        "gameplay" => &["time", "sim"],
        "present" => &LAYERS[..4],
        "pacing" => &["time", "source"],
        "clock" => &LAYERS[..6],
        "input" => &LAYERS[..7],
        "replay" => &["time", "source", "sim", "clock"],
        "sync" => &LAYERS[..9],
        "testing" => &LAYERS[..10],
        "session" => &LAYERS[..11],
        "hecs" | "lockstep" => &LAYERS,
        _ => panic!("`src/{folder}` has no rule for its imports"),
    }
}

/// What the code of a file, `depth` modules below its folder's own, names and may not.
fn breaches(folder: &str, depth: usize, source: &str) -> Vec<String> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect::<Vec<_>>()
        .join("\n");
    let names = code
        .split("crate::")
        .skip(1)
        .map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap());
    // A name from the root, or a group in braces, would hide which folder it comes from.
    let allowed = |name: &&str| {
        [folder, "Error"].contains(name)
            || may_import(folder).contains(name)
            || name.starts_with("__")
    };
    let mut found: Vec<_> =
        names.filter(|name| !allowed(name)).map(|name| format!("crate::{name}")).collect();

    let mut banned = vec!["super::".repeat(depth + 1)];
    if !["source", "testing"].contains(&folder) {
        banned.extend(["std::", "web_time"].map(String::from));
    }
    found.extend(banned.into_iter().filter(|path| code.contains(path)));
    found
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[test]
fn folders_import_only_what_they_may() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src");
    let mut checked = 0;
    for file in files_in(&root) {
        let parts: Vec<_> =
            file.strip_prefix(&root).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
        if let [folder, inner @ .., name] = &parts[..] {
            let depth = inner.len() + usize::from(*name != "mod.rs");
            assert_eq!(
                breaches(folder, depth, &fs::read_to_string(&file).unwrap()),
                [""; 0],
                "{}",
                file.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 30);
}

#[rstest::rstest]
#[case("use crate::source::TimeSource;")]
#[case("use crate::PresentationInstant;")]
#[case("use crate::{time::Tick, clock::ClockSave};")]
#[case("use super::super::clock::ClockSave;")]
#[case("let now = std::time::Instant::now();")]
fn a_breach_is_noticed(#[case] line: &str) {
    assert_eq!(breaches("sim", 1, line).len(), 1);
}
