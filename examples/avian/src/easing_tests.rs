//! bevy_transform_interpolation draws a plain `Transform` at the clock's own instant.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwarp::TickwarpWorldExt;
use bevy_tickwarp::prelude::*;
use bevy_transform_interpolation::prelude::*;

const HZ: f64 = 50.0;
/// A walker goes a metre a tick, and its life ends with the step that takes it here.
const WALL: f32 = 30.0;

fn walk(step: FixedStep, mut walkers: Query<(&mut Transform, &mut Life)>) {
    for (mut place, mut life) in walkers.iter_mut().filter(|walker| walker.1.is_alive()) {
        place.translation.x += 1.0;
        if place.translation.x >= WALL {
            life.end(step.now());
        }
    }
}

fn walker(world: &mut World) -> Option<(Entity, f32, Life)> {
    let mut walkers = world.query::<(Entity, &Transform, &Life)>();
    walkers.single(world).ok().map(|(entity, place, life)| (entity, place.translation.x, *life))
}

fn save(world: &mut World) -> Vec<u8> {
    walker(world).map_or(Vec::new(), |(_, x, _)| vec![x as u8])
}

/// A new entity has no move of the old future left to finish.
fn load(world: &mut World, bytes: &[u8]) {
    walker(world).map(|(old, ..)| world.despawn(old));
    let place = Transform::from_xyz(bytes[0].into(), 0.0, 0.0);
    world.spawn((place, TransformInterpolation, Life(Lifetime::existing())));
}

/// Runs frames, and returns where the walker was last drawn.
#[track_caller]
fn play(app: &mut App, frames: u32) -> f32 {
    let mut last = f32::NAN;
    for _ in 0..frames {
        app.update();
        let at = app.world().resource::<Clock>().render_time();
        let drawn = walker(app.world_mut()).filter(|(_, _, life)| life.is_visible(at));
        let expected = Some((at.as_secs_f64() * HZ) as f32).filter(|x| *x < WALL);
        assert_eq!(drawn.is_some(), expected.is_some(), "at {at}");
        if let Some(((_, x, _), expected)) = drawn.zip(expected) {
            assert!((x - expected).abs() < 1e-4, "{x} at {at}");
            last = x;
        }
    }
    last
}

#[test]
fn it_agrees_with_the_instant_through_a_pause_a_step_a_seek_and_a_life() {
    let mut app = App::new();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        TransformInterpolationPlugin::default(),
    ))
    .add_plugins(TickwarpPlugin::default())
    .insert_resource(Time::<Fixed>::from_hz(HZ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(7)))
    .add_timeline::<()>(1 << 20, save, load)
    .add_systems(Startup, |world: &mut World| load(world, &[0]))
    .add_systems(FixedUpdate, walk)
    .finish();
    let before_the_pause = play(&mut app, 30);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(play(&mut app, 3), before_the_pause);
    app.world_mut().resource_mut::<Clock>().request_ticks(Ticks::ONE);
    assert_eq!(play(&mut app, 3).round(), 11.0);

    for tick in [4, 9, 0, 7] {
        app.world_mut().seek(Tick::new(tick)).unwrap();
        assert_eq!(play(&mut app, 2).round(), tick as f32);
    }
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert!(play(&mut app, 100) > WALL - 0.4 && walker(app.world_mut()).is_none());
}
