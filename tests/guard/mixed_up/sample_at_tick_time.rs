use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, x: &Interpolated<f64>) -> f64 {
    x.sample(clock.time())
}

fn main() {}
