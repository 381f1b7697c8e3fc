//! A headless Bevy app with avian2d and bevy_transform_interpolation, with and without the plugin.

#[cfg(test)]
mod easing_tests;
#[path = "../../common/exit.rs"]
mod exit;
mod scene;
#[path = "../../common/table.rs"]
mod table;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tickwarp::TickwarpPlugin;
use bevy_tickwarp::tickwarp::testing::frames;

use crate::scene::{Digest, Glider, TICKS};

struct Outcome {
    ticks: u32,
    digest: Option<u64>,
    /// The most that the glider's drawn speed was off, by `Time<Virtual>`.
    unevenness: f32,
}

/// The frames in which 600 ticks are due, and the speed.
fn deliveries() -> [(&'static str, Vec<Duration>, f32); 4] {
    let until = |wall: Duration, frames: &mut dyn Iterator<Item = Duration>| {
        let cut = |left: &mut Duration, frame: Duration| {
            let frame = frame.min(*left);
            *left -= frame;
            (!frame.is_zero()).then_some(frame)
        };
        frames.scan(wall, cut).collect()
    };
    let whole = Duration::from_secs(1) * TICKS / 60;
    [
        ("30 fps", until(whole, &mut frames::steady(30)), 1.0),
        ("144 fps", until(whole, &mut frames::steady(144)), 1.0),
        ("jitter", until(whole, &mut frames::jittered(90, 1)), 1.0),
        ("100×, 50 fps", until(whole / 100, &mut frames::steady(50)), 100.0),
    ]
}

fn play(frames: &[Duration], speed: f32, has_the_plugin: bool) -> Outcome {
    let mut app = scene::app();
    if has_the_plugin {
        app.add_plugins(TickwarpPlugin::default());
    }
    app.finish();
    app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
    app.update();

    let (mut last_x, mut unevenness) = (0.0, 0.0_f32);
    let mut glider = app.world_mut().query_filtered::<&Transform, With<Glider>>();
    for frame in frames {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(*frame)).update();
        let x = glider.single(app.world()).expect("there is one glider").translation.x;
        if last_x > 0.0 {
            let speed = (x - last_x) / app.world().resource::<Time>().delta_secs();
            unevenness = unevenness.max((speed / Glider::SPEED - 1.0).abs());
        }
        last_x = x;
    }
    let Digest { ticks, at_the_end } = *app.world().resource();
    Outcome { ticks, digest: at_the_end, unevenness }
}

fn main() -> ExitCode {
    exit::report(compare())
}

fn compare() -> Result<()> {
    let runs = deliveries().map(|(name, frames, speed)| {
        (name, play(&frames, speed, false), play(&frames, speed, true))
    });
    let rows = runs.iter().map(|(name, stock, ours)| {
        [
            name.to_string(),
            format!("{} of {TICKS}", stock.ticks),
            format!("{} of {TICKS}", ours.ticks),
            ours.digest.map_or("none".into(), |digest| format!("{digest:016x}")),
            format!("{:.2}%", 100.0 * ours.unevenness),
        ]
    });
    println!(
        "{}",
        table::table(
            ["Frames", "Stock Bevy", "With the plugin", "Digest", "Drawn speed off by"],
            rows
        )
    );
    for (name, _, ours) in &runs {
        ensure!(
            ours.digest.is_some() && ours.digest == runs[0].2.digest,
            "the stack differs at {name}"
        );
        ensure!(ours.unevenness < 0.01, "the glider is drawn unevenly at {name}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stack_is_the_same_and_drawn_evenly_however_time_comes() {
        compare().unwrap();
    }

    #[test]
    fn the_plugin_changes_no_physics() {
        let frames = vec![Duration::from_millis(20); 501];
        let [stock, ours] =
            [false, true].map(|has_the_plugin| play(&frames, 1.0, has_the_plugin).digest);
        assert!(stock.is_some() && stock == ours);
    }
}
