//! The cost of `App::update` with the plugin, beside the same app without it. Then that of a
//! rewind, and of saves.

#[path = "../../examples/shooter/app.rs"]
mod app;
#[path = "../../examples/shooter/game.rs"]
mod game;
mod race;
#[path = "../../examples/shooter/save.rs"]
mod save;
mod saves;
#[path = "../../../../examples/common/table.rs"]
mod table;

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_tickwarp::prelude::*;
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

/// The game with a player who has built three turrets and fires all the time, at `ticks` a frame.
fn shooter(mut app: App, ticks: u32) -> App {
    let script = |mut orders: InputWriter<game::Order>, mut keys: ResMut<ButtonInput<KeyCode>>| {
        [-2.0, 0.0, 2.0]
            .into_iter()
            .for_each(|x| orders.push_for(Tick::ZERO, game::Order::Build { x }));
        keys.press(KeyCode::Space);
        keys.clear();
    };
    app.add_systems(Startup, script).insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks));
    app.finish();
    app
}

fn seeks() {
    let (mut app, mut rng) = (shooter(app::with_a_rewind(), 10), fastrand::Rng::with_seed(1));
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
    let games = || [app::bare(), app::with_a_rewind()].map(|app| shooter(app, 15));
    let row = race("15 ticks of the game", 120, games);
    let rows = [row].into_iter().chain(saves::SIZES.map(saves::rewind_row));
    println!("{}", table::table(["", "Without a rewind", "With one", "Cost"], rows));
    seeks();
    let header = [
        "Entities",
        "save_game",
        "A scene's",
        "load_game",
        "A scene's",
        "load_game, in place",
        "A frame of a rewind",
    ];
    println!("{}", table::table(header, saves::SIZES.map(saves::row)));
}
