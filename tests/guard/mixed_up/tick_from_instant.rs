use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) -> Tick {
    clock.render_time().tick()
}

fn main() {}
