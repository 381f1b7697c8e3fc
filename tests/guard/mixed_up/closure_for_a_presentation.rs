use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    clock.present(&1.0, &mut |_: &f64, _: PresentationInstant| ());
}

fn main() {}
