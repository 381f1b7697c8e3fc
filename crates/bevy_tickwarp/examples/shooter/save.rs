//! What is game state. This one list serves saves, the rewind, replays and the desync test.

use bevy_app::prelude::*;
use bevy_tickwarp::prelude::*;

use crate::game::{Body, Level, Phase, Ship, Turret};

pub fn plugin(app: &mut App) {
    app.save_component::<Ship>()
        .save_component::<Turret>()
        .save_component::<Body>()
        .save_resource::<Level>()
        .save_state::<Phase>();
}
