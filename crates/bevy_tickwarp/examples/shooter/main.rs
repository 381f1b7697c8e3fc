//! A whole game on the plugin, with no window. A script presses the keys, and a second app then
//! replays the run.

mod app;
#[cfg(test)]
mod bugs;
mod controls;
mod game;
mod save;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_tickwarp::prelude::*;

use crate::controls::Selection;
use crate::game::{Level, Order, Sound, Turret};

#[derive(Resource, Default)]
struct Heard(usize);

/// Holds `keys` for some frames, and returns the state.
fn play(app: &mut App, what: &str, keys: &[KeyCode], frames: u32) -> u64 {
    let mut input = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
    let held: Vec<_> = input.get_pressed().copied().collect();
    held.into_iter().filter(|key| !keys.contains(key)).for_each(|key| input.release(key));
    keys.iter().for_each(|key| input.press(*key));
    for _ in 0..frames {
        app.update();
        app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
    }
    let (state, world) = (app.world_mut().digest(), app.world_mut());
    let (tick, score) = (world.resource::<Clock>().tick(), world.resource::<Level>().score);
    let (turrets, heard) =
        (world.query::<&Turret>().iter(world).count(), world.resource::<Heard>().0);
    println!(
        "{what:<24} tick {tick:>4}, {turrets} turrets, score {score:>3}, {heard:>3} sounds, state {state:016x}"
    );
    state
}

fn main() -> Result {
    use KeyCode::*;

    let mut app = app::with_a_rewind();
    app.add_plugins(controls::plugin).init_resource::<Heard>();
    app.add_systems(Update, |mut sounds: MessageReader<Sound>, mut heard: ResMut<Heard>| {
        heard.0 += sounds.read().count();
    });

    play(&mut app, "fire", &[Space], 150);
    play(&mut app, "open the menu", &[Escape], 50);
    play(&mut app, "build a turret", &[KeyB], 2);
    let saved = play(&mut app, "save", &[F5], 1);
    play(&mut app, "close the menu", &[Escape], 2);
    play(&mut app, "go right", &[KeyD, Space], 100);
    play(&mut app, "open the menu", &[Escape], 2);
    assert_eq!(play(&mut app, "load", &[F9], 1), saved);
    play(&mut app, "restart", &[Enter], 2);

    play(&mut app, "close the menu", &[Escape], 40);
    play(&mut app, "fire", &[Space], 40);
    play(&mut app, "open the menu", &[Escape], 2);
    play(&mut app, "build a turret", &[KeyB], 2);
    play(&mut app, "select it", &[Tab], 1);
    play(&mut app, "close the menu", &[Escape], 150);
    play(&mut app, "rewind", &[KeyR], 100);
    play(&mut app, "let go", &[], 1);
    play(&mut app, "rewind slowly", &[KeyR, ShiftLeft], 180);
    play(&mut app, "go left instead", &[KeyA, Space], 200);
    assert!(app.world().get::<Turret>(app.world().resource::<Selection>().0).is_some());
    play(&mut app, "open the menu", &[Escape], 2);
    play(&mut app, "sell the selected turret", &[Delete], 2);
    let played = play(&mut app, "close the menu", &[Escape], 50);

    let span = app.world().timeline_span().ok_or("the app has no timeline")?;
    let recording = app
        .world_mut()
        .make_recording_with_buttons::<KeyCode, Order>(span.clone(), World::digest)?;
    let bytes = postcard::to_stdvec(&recording)?;

    let mut second = app::with_a_rewind();
    second.update();
    second.world_mut().open_recording_with_buttons::<KeyCode, Order>(
        postcard::from_bytes(&bytes)?,
        World::digest,
    )?;
    second.world_mut().resource_mut::<Clock>().pause_at(span.end)?;
    while !second.world().resource::<Clock>().is_paused() {
        second.update();
        second.world().timeline_fault().map_or(Ok(()), Err)?;
    }
    let replayed = second.world_mut().digest();
    println!("a second app replays {} bytes to state {replayed:016x}", bytes.len());
    assert_eq!(replayed, played);
    Ok(())
}

#[test]
fn it_loads_rewinds_and_replays() {
    main().unwrap();
}
