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
use bevy_tickwarp::TickwarpWorldExt;
use bevy_tickwarp::prelude::*;

use crate::game::{Helm, Level, Sound};

#[derive(Resource, Default)]
struct Heard(usize);

/// Holds `keys` for some frames, and returns the state.
fn play(app: &mut App, what: &str, keys: &[KeyCode], frames: u32) -> u64 {
    let mut input = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
    input.reset_all();
    keys.iter().for_each(|key| input.press(*key));
    for _ in 0..frames {
        app.update();
        app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
    }
    let (world, state) = (app.world_mut(), save::digest);
    let (tick, score) = (world.resource::<Clock>().tick(), world.resource::<Level>().score);
    let heard = world.resource::<Heard>().0;
    println!(
        "{what:<24} tick {tick:>4}, score {score:>3}, {heard:>3} sounds, state {:016x}",
        state(world)
    );
    state(world)
}

fn main() -> Result {
    use KeyCode::*;

    let mut app = app::with_a_timeline();
    app.add_plugins(controls::plugin)
        .init_resource::<ButtonInput<KeyCode>>()
        .init_resource::<Heard>();
    app.add_systems(Update, |mut sounds: MessageReader<Sound>, mut heard: ResMut<Heard>| {
        heard.0 += sounds.read().count();
    });

    play(&mut app, "fire", &[Space], 150);
    play(&mut app, "open the menu", &[Escape], 50);
    let saved = play(&mut app, "save", &[F5], 1);
    play(&mut app, "close it, and go right", &[Escape, KeyD, Space], 100);
    play(&mut app, "open the menu", &[Escape], 2);
    assert_eq!(play(&mut app, "load", &[F9], 1), saved);
    play(&mut app, "restart", &[Enter], 1);

    let mut pad = Gamepad::default();
    pad.analog_mut().set(GamepadAxis::LeftStickX, -0.1);
    pad.digital_mut().press(GamepadButton::South);
    let pad = app.world_mut().spawn(pad).id();
    play(&mut app, "play with a gamepad", &[Escape], 300);
    app.world_mut().despawn(pad);
    play(&mut app, "rewind", &[KeyR], 100);
    play(&mut app, "rewind slowly", &[KeyR, ShiftLeft], 100);
    let played = play(&mut app, "go right instead", &[KeyD, Space], 200);

    let span = app.world().timeline_span().ok_or("the app has no timeline")?;
    let recording = app.world_mut().make_recording::<Helm>(span.clone(), save::digest)?;
    let bytes = postcard::to_stdvec(&recording)?;

    let mut second = app::with_a_timeline();
    second.update();
    second.world_mut().open_recording::<Helm>(postcard::from_bytes(&bytes)?, save::digest)?;
    second.world_mut().resource_mut::<Clock>().pause_at(span.end)?;
    while !second.world().resource::<Clock>().is_paused() {
        second.update();
        second.world().timeline_fault().map_or(Ok(()), Err)?;
    }
    let replayed = save::digest(second.world_mut());
    println!("a second app replays {} bytes to state {replayed:016x}", bytes.len());
    assert_eq!(replayed, played);
    Ok(())
}

#[test]
fn it_loads_rewinds_and_replays() {
    main().unwrap();
}
