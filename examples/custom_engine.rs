//! An engine with no ECS that implements all three traits: a lift, timed by an audio device.

use std::cell::Cell;
use std::time::Duration;

use tickwarp::{
    Error, FixedStepper, Interpolated, Presentation, PresentationInstant, SimTime, SimulationClock,
    Step, TickRate, Ticks, TimeScale, TimeSource,
};

/// Wall time, as the samples that a sound card has played.
#[derive(Default)]
struct AudioClock {
    samples: Cell<u64>,
}

impl TimeSource for AudioClock {
    fn now(&self) -> Duration {
        Duration::from_secs(self.samples.get()) / 48_000
    }
}

/// Rides up a 40 m shaft and down again, at 10 m/s.
struct Lift {
    started: SimTime,
    height: Interpolated<f64>,
}

impl Lift {
    /// From the epoch and never summed, so that a coast lands exactly where steps would.
    fn height_at(&self, now: SimTime) -> f64 {
        40.0 - (10.0 * now.secs_since(self.started) % 80.0 - 40.0).abs()
    }
}

impl FixedStepper for Lift {
    fn step(&mut self, step: &mut Step) {
        self.height.set(step.now(), self.height_at(step.now() + Ticks::ONE));
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.height.teleport(self.height_at(from + limit));
        limit
    }
}

/// Draws the shaft on its side, a line a frame.
struct Terminal;

impl Presentation<Lift> for Terminal {
    fn present(&mut self, lift: &Lift, at: PresentationInstant) {
        let height = lift.height.sample(at);
        let floor = height.round() as usize;
        println!("{at:>10.3} |{:floor$}#{:2$}| {height:5.2} m", "", "", 40 - floor);
    }
}

fn main() -> Result<(), Error> {
    let audio = AudioClock::default();
    let mut clock = SimulationClock::new(&audio, TickRate::from_hz(4)?);
    let mut lift = Lift { started: clock.time(), height: Interpolated::new(0.0) };

    for scale in [1.0, 100_005.0] {
        println!("10 frames a second, 4 ticks a second, at {scale}×");
        clock.set_time_scale(TimeScale::from_f64(scale)?);
        for _ in 0..12 {
            audio.samples.set(audio.samples.get() + 4_800);
            clock.advance(&mut lift);
            clock.present(&lift, &mut Terminal);
        }
    }
    Ok(())
}
