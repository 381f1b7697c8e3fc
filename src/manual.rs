//! The manual. These modules hold only text.
//!
//! - **A first game:** the [`tutorial`].
//! - **Every game:** [`session`], [`input`], [`drawing`], [`gameplay_time`], [`testing`] and [`pitfalls`].
//! - **High speeds:** [`warp_and_coasting`], [`parts_and_rates`] and [`large_worlds`].
//! - **Networks:** [`lockstep`] and [`prediction`].
//! - **Engines:** [`bevy`], [`hecs`], [`your_own_engine`] and [`integrations`].
//! - **Your own loop:** [`own_loop`], [`frames`], [`time_travel`] and [`other_clocks`].
//! - **Reference:** the [`cookbook`], the [`glossary`], [`saves`] and [`performance`].

/// Rustdoc cannot reach a picture's file, so a page's picture goes at its foot.
macro_rules! pages {
    ($($name:ident: $page:literal $(with $picture:literal)?,)*) => {$(
        // These come first, and so win over the page's own links to files.
        #[doc = include_str!("manual_links.md")]
        #[doc = include_str!(concat!("../docs/", $page, ".md"))]
        $(
            #[doc = "\n<style>.docblock img { display: none } .docblock svg { max-width: 100%; height: auto }</style>\n"]
            #[doc = include_str!(concat!("../docs/", $picture, ".svg"))]
        )?
        pub mod $name {}
    )*};
}

pages! {
    bevy: "bevy",
    cookbook: "cookbook",
    drawing: "drawing" with "shot",
    frames: "frames" with "smoothing",
    gameplay_time: "gameplay-time",
    glossary: "glossary",
    hecs: "hecs",
    input: "input",
    integrations: "integrations",
    large_worlds: "large-worlds" with "factory",
    lockstep: "lockstep",
    other_clocks: "other-clocks",
    own_loop: "own-loop",
    parts_and_rates: "parts-and-rates",
    performance: "performance" with "playout",
    pitfalls: "pitfalls",
    prediction: "prediction" with "correction",
    saves: "saves",
    session: "session",
    testing: "testing",
    time_travel: "time-travel",
    tutorial: "tutorial",
    warp_and_coasting: "warp-and-coasting",
    your_own_engine: "your-own-engine",
}
