use tickwarp::*;

fn save(_: impl serde::Serialize) {}

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    save(clock.time());
}

fn main() {}
