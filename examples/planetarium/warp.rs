//! Measures the speed that the clock delivers at each scale.

use std::time::Duration;

use tickwarp::{Error, GameClock, Ticks, TimeScale};

use crate::frames::Frames;
use crate::solar::{self, Engine};

const SCALES: [f64; 7] = [1.0, 5.0, 25.0, 100.0, 1e3, 1e4, 1e5];

#[derive(serde::Serialize)]
pub struct Warp {
    pub requested: f64,
    pub coasting: bool,
    /// Over the whole run, where the clock's own figure is for one frame.
    pub achieved: f64,
    pub stepped: u64,
    pub coasted: u64,
    pub dropped: u64,
}

pub fn measure_all(frames: &Frames) -> Result<Vec<Warp>, Error> {
    let runs = [Engine::Off, Engine::Thrusting]
        .into_iter()
        .flat_map(|engine| SCALES.map(|scale| (engine, scale)));
    runs.map(|(engine, scale)| Ok(measure(frames, engine, TimeScale::from_f64(scale)?))).collect()
}

fn measure(frames: &Frames, engine: Engine, scale: TimeScale) -> Warp {
    let mut world = solar::new_world(GameClock::new(solar::RATE).now());
    world.resources_mut().engine = engine;

    let [mut stepped, mut coasted, mut dropped] = [Ticks::ZERO; 3];
    frames.play(Duration::from_millis(350), |clock| {
        clock.set_time_scale(scale);
        let report = clock.advance(&mut world);
        stepped += report.stepped;
        coasted += report.coasted;
        dropped += report.dropped;
    });

    let ran = stepped + coasted;
    let share =
        if dropped == Ticks::ZERO { 1.0 } else { ran.get() as f64 / (ran + dropped).get() as f64 };
    Warp {
        requested: scale.as_f64(),
        coasting: engine == Engine::Off,
        achieved: scale.as_f64() * share,
        stepped: stepped.get(),
        coasted: coasted.get(),
        dropped: dropped.get(),
    }
}
