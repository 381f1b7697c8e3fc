//! Runs the Rust snippets of the README and the manual as doctests. The plugin runs those of "bevy".

#![no_std]

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../README.md")]
mod readme {}

macro_rules! pages {
    ($($name:ident: $page:literal,)*) => {$(
        #[cfg(all(doctest, feature = "hecs", feature = "mock", feature = "serde"))]
        #[doc = include_str!(concat!("../docs/", $page, ".md"))]
        mod $name {}
    )*};
}

pages! {
    cookbook: "cookbook",
    drawing: "drawing",
    frames: "frames",
    gameplay_time: "gameplay-time",
    glossary: "glossary",
    hecs: "hecs",
    input: "input",
    integrations: "integrations",
    large_worlds: "large-worlds",
    lockstep: "lockstep",
    other_clocks: "other-clocks",
    own_loop: "own-loop",
    parts_and_rates: "parts-and-rates",
    performance: "performance",
    pitfalls: "pitfalls",
    prediction: "prediction",
    saves: "saves",
    session: "session",
    testing: "testing",
    time_travel: "time-travel",
    tutorial: "tutorial",
    warp_and_coasting: "warp-and-coasting",
    your_own_engine: "your-own-engine",
}
