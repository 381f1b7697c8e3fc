use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) -> PresentationInstant {
    clock.time().into()
}

fn main() {}
