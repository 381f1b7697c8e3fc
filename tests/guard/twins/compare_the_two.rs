use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, earlier: PresentationInstant) -> bool {
    earlier < clock.render_time()
}

fn main() {}
