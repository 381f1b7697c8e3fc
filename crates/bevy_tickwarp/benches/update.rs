//! The cost of `App::update` with the plugin, beside the same app without it.

#[path = "../../../examples/common/table.rs"]
mod table;

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tickwarp::TickwarpPlugin;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

const UPDATES: u32 = 500;

fn app(entities: usize, fps: u32, has_the_plugin: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / fps));
    if has_the_plugin {
        app.add_plugins(TickwarpPlugin::default());
    }
    if entities > 0 {
        app.add_plugins((TransformPlugin, bevy_input::InputPlugin)).add_systems(FixedUpdate, drift);
        app.world_mut().spawn_batch(vec![Transform::IDENTITY; entities]);
    }
    app.finish();
    app
}

fn drift(time: Res<Time>, mut places: Query<&mut Transform>) {
    places.iter_mut().for_each(|mut place| place.translation.x += time.delta_secs());
}

fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).expect("no time is NaN"));
    values[values.len() / 2]
}

/// Several pairs of apps, since equal ones differ a little with where they lie in memory.
fn race(entities: usize, fps: u32) -> [String; 4] {
    let mut rounds = Vec::new();
    for _ in 0..15 {
        let mut apps = [false, true].map(|has_the_plugin| app(entities, fps, has_the_plugin));
        for _ in 0..11 {
            rounds.push(apps.each_mut().map(|app| {
                let start = Instant::now();
                (0..UPDATES).for_each(|_| app.update());
                start.elapsed()
            }));
        }
    }
    let [stock, ours] = [0, 1].map(|side| {
        format!("{:.2?}", median(rounds.iter().map(|round| round[side]).collect()) / UPDATES)
    });
    let ratio = median(rounds.iter().map(|[stock, ours]| ours.div_duration_f64(*stock)).collect());
    [
        format!("{entities} entities, {fps} fps"),
        stock,
        ours,
        format!("{:+.1}%", 100.0 * (ratio - 1.0)),
    ]
}

fn main() {
    let rows = [0, 100, 10_000]
        .into_iter()
        .flat_map(|entities| [144, 60, 15].map(|fps| race(entities, fps)));
    println!("{}", table::table(["App", "Stock", "With the plugin", "Cost"], rows));
}
