use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>) {
    clock.present(&1.0, &mut present_fn(|_: &f64, _| ()));
}

fn main() {}
