//! The plugin in a real `App`, on manual time.

mod common;
mod drop_in;
mod extras;
mod input;
mod jumps;
mod model;
#[cfg(feature = "reflect")]
mod reflection;
mod stock;
mod ticks;
mod timeline;

#[cfg(feature = "serde")]
mod registered {
    mod checks;
    mod files;
    mod model;
    mod restoring;
    mod seeking;
    mod states;
    mod towers;
}
