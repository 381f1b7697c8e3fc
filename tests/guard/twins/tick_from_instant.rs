use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) -> Tick {
    clock.time().tick()
}

fn main() {}
