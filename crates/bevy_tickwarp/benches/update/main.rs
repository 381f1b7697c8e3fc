//! The cost of `App::update` with the plugin, beside the same app without it. Then that of a
//! timeline, in the example's game.

#[path = "../../examples/shooter/app.rs"]
mod app;
#[path = "../../examples/shooter/game.rs"]
mod game;
mod race;
#[path = "../../examples/shooter/save.rs"]
#[expect(dead_code, reason = "it takes no digest")]
mod save;
#[path = "../../../../examples/common/table.rs"]
mod table;

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_tickwarp::{InputWriter, SimNow, TickwarpWorldExt};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

use crate::race::race;

const TEN_MINUTES: u64 = 36_000;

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

/// The game with a player who fires all the time and turns twice a second, at `ticks` a frame.
fn shooter(mut app: App, ticks: u32) -> App {
    let script = |now: SimNow, mut input: InputWriter<game::Helm>| {
        for turn in 0..TEN_MINUTES / 30 {
            let helm = game::Helm { steer: [1.0, -1.0][turn as usize % 2], is_firing: true };
            input.push_for(now.tick() + Ticks::new(30 * turn), helm);
        }
    };
    app.add_systems(Startup, script).insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks));
    app.finish();
    app
}

fn seeks() {
    let (mut app, mut rng) = (shooter(app::with_a_timeline(), 10), fastrand::Rng::with_seed(1));
    while app.world().resource::<Clock>().tick().get() < TEN_MINUTES {
        app.update();
    }
    let mut seek = |_| {
        let start = Instant::now();
        app.world_mut().seek(Tick::new(rng.u64(..=TEN_MINUTES))).expect("it was played");
        start.elapsed()
    };
    let mut times: Vec<_> = (0..500).map(&mut seek).collect();
    times.sort();
    println!(
        "A seek in ten minutes of the game: {:.2?}, and {:.2?} at worst",
        times[250], times[499]
    );
}

fn main() {
    let rows = [0, 100, 10_000].into_iter().flat_map(|entities| {
        [144, 60, 15].map(|fps| {
            let name = format!("{entities} entities, {fps} fps");
            let updates = if entities > 100 { 50 } else { 500 };
            race(&name, updates, || {
                [false, true].map(|has_the_plugin| app(entities, fps, has_the_plugin))
            })
        })
    });
    println!("{}", table::table(["App", "Stock", "With the plugin", "Cost"], rows));

    // With many ticks in a frame, nearly all of its time is theirs.
    let games = || [app::bare(), app::with_a_timeline()].map(|app| shooter(app, 15));
    let row = race("15 ticks of the game", 120, games);
    println!("{}", table::table(["", "Without a timeline", "With one", "Cost"], [row]));
    seeks();
}
