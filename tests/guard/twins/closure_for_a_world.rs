use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    clock.advance(&mut step_fn(|_| ()));
}

fn main() {}
