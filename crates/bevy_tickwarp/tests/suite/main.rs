//! The plugin in a real `App`, on manual time.

mod common;
mod drop_in;
mod extras;
mod model;
