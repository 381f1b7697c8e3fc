//! Saves and loads beside Bevy's own reflected scene, and what a rewind adds to a tick.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::{Reflect, TypeRegistry};
use bevy_tickwarp::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};

pub const SIZES: [usize; 3] = [100, 10_000, 100_000];

macro_rules! components {
    ($($name:ident $fields:tt),*) => {$(
        #[derive(Component, Clone, Reflect, Serialize, Deserialize)]
        #[reflect(Component)]
        struct $name $fields;
    )*};
}

components!(Place(f32, f32), Speed(f32, f32), Health(u32), Team(u8));

fn game(entities: usize) -> App {
    let mut app = App::new();
    let fly = |mut things: Query<(&mut Place, &Speed)>| {
        things
            .iter_mut()
            .for_each(|(mut place, speed)| *place = Place(place.0 + speed.0, place.1 + speed.1));
    };
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TickwarpPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(FixedUpdate, fly)
        .save_component::<Place>()
        .save_component::<Speed>()
        .save_component::<Health>()
        .save_component::<Team>();
    let thing = |number| {
        (
            Saved::default(),
            Place(number as f32, 0.0),
            Speed(0.5, 0.25),
            Health(number as u32 % 999),
            Team(2),
        )
    };
    app.world_mut().spawn_batch((0..entities).map(thing));
    app.finish();
    app.update();
    app
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// Keyframes are spaced by the real clock, so each app runs alone for a while, and the best of five counts.
pub fn rewind_row(entities: usize) -> [String; 4] {
    let updates = (2_000_000_000 / (entities + 20_000) as u32).min(50_000);
    let mut apps = [game(entities), game(entities)];
    apps[1].add_rewind::<()>(64_000_000).update();
    let rounds = [(); 5].map(|()| {
        apps.each_mut().map(|app| timed(|| (0..updates).for_each(|_| app.update())).1 / updates)
    });
    let [without, with] =
        [0, 1].map(|side| rounds.map(|round| round[side]).into_iter().min().unwrap_or_default());
    [
        format!("a tick of {entities} entities"),
        format!("{without:.2?}"),
        format!("{with:.2?}"),
        format!("{:+.1}%", 100.0 * (with.div_duration_f64(without) - 1.0)),
    ]
}

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(
        &mut self,
        _: std::any::TypeId,
        _: AssetPath<'static>,
    ) -> UntypedHandle {
        unreachable!("the game has no asset")
    }
}

fn save_a_scene(world: &mut World, types: &TypeRegistry) -> Vec<u8> {
    let things: Vec<_> = world.query_filtered::<Entity, With<Place>>().iter(world).collect();
    let scene =
        DynamicWorldBuilder::from_world(world, types).extract_entities(things.into_iter()).build();
    postcard::to_stdvec(&DynamicWorldSerializer::new(&scene, types)).expect("it serializes")
}

fn load_a_scene(world: &mut World, types: &TypeRegistry, bytes: &[u8]) {
    let reader = WorldDeserializer { type_registry: types, load_from_path: &mut NoAssets };
    let scene = reader
        .deserialize(&mut postcard::Deserializer::from_bytes(bytes))
        .expect("it was just saved");
    scene
        .write_to_world_with(world, &mut Default::default(), types)
        .expect("its types are registered");
}

/// Each is the median of nine. A load is into an app that has been emptied, unless it is in place.
pub fn row(entities: usize) -> [String; 7] {
    let mut types = TypeRegistry::new();
    types.register::<(Place, Speed, Health, Team)>();
    let mut app = game(entities);
    app.add_rewind::<()>(64_000_000);
    let mut round = || {
        let [mut ours, mut theirs] = [game(0), game(0)];
        // The second time counts, when caches are warm and tables have been made.
        let [_, (file, [save, scenes_save, load, scenes_load])] = [(); 2].map(|()| {
            let (file, save) = timed(|| app.world_mut().save_game());
            let (scene, scenes_save) = timed(|| save_a_scene(app.world_mut(), &types));
            [&mut ours, &mut theirs]
                .into_iter()
                .for_each(|app| app.world_mut().despawn_all::<With<Place>>());
            let load = timed(|| ours.world_mut().load_game(&file).expect("it was just saved")).1;
            let scenes_load = timed(|| load_a_scene(theirs.world_mut(), &types, &scene)).1;
            (file, [save, scenes_save, load, scenes_load])
        });
        ours.update();
        let in_place = timed(|| ours.world_mut().load_game(&file).expect("it was just saved")).1;

        (0..100).for_each(|_| app.update());
        app.world_mut().rewind(TimeScale::REAL_TIME);
        let rewinding = timed(|| (0..20).for_each(|_| app.update())).1 / 20;
        app.world_mut().branch_timeline();
        [save, scenes_save, load, scenes_load, in_place, rewinding]
    };
    let rounds = [(); 9].map(|()| round());
    std::array::from_fn(|column| match column.checked_sub(1) {
        None => entities.to_string(),
        Some(column) => {
            let mut times = rounds.map(|round| round[column]);
            times.sort();
            format!("{:.2?}", times[4])
        }
    })
}
