use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) -> PresentationInstant {
    clock.render_time()
}

fn main() {}
