//! The app's timeline: the library's `Past`, which borrows Bevy's world for each call.

mod delayed;
pub(crate) mod detour;
mod errands;
mod game;
mod live;
mod timeline;

pub(crate) use delayed::Delayed;
pub(crate) use errands::Errands;
pub(crate) use game::{Digest, Game, Load, Saving};
pub(crate) use live::Live;
pub(crate) use timeline::{AppPast, Timeline};
