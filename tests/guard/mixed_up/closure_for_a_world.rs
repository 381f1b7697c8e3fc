use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    clock.advance(&mut |_: &mut Step| ());
}

fn main() {}
