use tickwarp::*;

fn save(_: impl serde::Serialize) {}

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    save(clock.render_time());
}

fn main() {}
