//! Saving by registration.
//!
//! A [`snapshot`] has a *row* for each saved entity, and a column for each registered type. A
//! [`file`] is its bytes, and [`restore`] makes the world match one, in place.

mod app_ext;
mod column;
mod components;
mod error;
mod file;
mod load;
mod parking;
mod registry;
mod resources;
mod restore;
mod rows;
mod saved;
mod snapshot;
mod upgrade;
mod world_ext;

use bevy_ecs::prelude::*;

pub use app_ext::SaveAppExt;
pub use error::LoadError;
pub(crate) use load::EarlyLoad;
pub(crate) use parking::begin_a_seek;
pub(crate) use registry::Registry;
pub(crate) use restore::end_a_seek;
pub(crate) use saved::Births;
pub use saved::Saved;
pub use upgrade::OldSave;
pub use world_ext::SaveWorldExt;
pub(crate) use world_ext::{digests_by_type, load_keyframe};

/// It must come before any query that a tick uses is made.
pub(crate) fn set_up(world: &mut World) {
    if !world.contains_resource::<Registry>() {
        world.register_disabling_component::<parking::Parked>();
        world.init_resource::<saved::Roster>();
        world.init_resource::<Registry>();
        world.init_resource::<EarlyLoad>();
    }
}
