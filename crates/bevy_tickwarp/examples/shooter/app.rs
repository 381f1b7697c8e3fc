use std::time::Duration;

use bevy_app::prelude::*;
use bevy_input::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_tickwarp::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;

use crate::{game, save};

/// The game with no player and no past, at 50 fps.
pub fn bare() -> App {
    let mut app = App::new();
    // With a window, these four and the keys are `DefaultPlugins`.
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin, TransformPlugin))
        .add_plugins((TickwarpPlugin::default(), game::plugin, save::plugin))
        .init_resource::<ButtonInput<KeyCode>>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    app
}

pub fn with_a_rewind() -> App {
    let mut app = bare();
    app.add_rewind::<game::Order>(64_000_000);
    app
}
