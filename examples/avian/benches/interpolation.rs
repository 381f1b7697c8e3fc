//! 10,000 entities that move in every tick and are drawn between ticks: by
//! bevy_transform_interpolation in stock Bevy, and by `InterpolatedTransform`.

#[path = "../../../crates/bevy_tickwarp/benches/update/race.rs"]
mod race;
#[path = "../../common/table.rs"]
mod table;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwarp::prelude::*;
use bevy_transform_interpolation::prelude::*;

const ENTITIES: usize = 10_000;

fn apps(fps: u32) -> [App; 2] {
    let [mut theirs, mut ours] = [(); 2].map(|()| {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / fps));
        app
    });
    let moved = |place: Transform| {
        place
            .with_translation(place.translation + Vec3::X)
            .mul_transform(Transform::from_rotation(Quat::from_rotation_z(0.01)))
    };

    theirs.add_plugins(TransformInterpolationPlugin::default());
    theirs.add_systems(FixedUpdate, move |mut places: Query<&mut Transform>| {
        places.iter_mut().for_each(|mut place| *place = moved(*place));
    });
    theirs.world_mut().spawn_batch(vec![(Transform::IDENTITY, TransformInterpolation); ENTITIES]);

    ours.add_plugins(TickwarpPlugin::default());
    ours.add_systems(
        FixedUpdate,
        move |step: FixedStep, mut places: Query<&mut InterpolatedTransform>| {
            for mut place in &mut places {
                let next = moved(place.get(step.now()));
                place.set(step.now(), next);
            }
        },
    );
    ours.world_mut().spawn_batch(vec![InterpolatedTransform::new(Transform::IDENTITY); ENTITIES]);
    [theirs, ours].map(|mut app| {
        app.finish();
        app
    })
}

fn main() {
    let rows = [144, 60, 15].map(|fps| race::race(&format!("{fps} fps"), 20, || apps(fps)));
    println!(
        "{}",
        table::table(["", "bevy_transform_interpolation", "InterpolatedTransform", "Cost"], rows)
    );
}
