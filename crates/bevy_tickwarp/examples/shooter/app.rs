use std::time::Duration;

use bevy_app::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_tickwarp::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;

use crate::{game, save};

/// The game with no player and no past, at 50 fps.
pub fn bare() -> App {
    let mut app = App::new();
    // With a window, these four are `DefaultPlugins`.
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin, TransformPlugin))
        .add_plugins((TickwarpPlugin::default(), game::plugin))
        .add_tick_input::<game::Helm>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
    app
}

pub fn with_a_timeline() -> App {
    let mut app = bare();
    app.add_timeline::<game::Helm>(64_000_000, save::save, save::load);
    app
}
