use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, x: &Interpolated<f64>) -> f64 {
    x.sample(clock.render_time())
}

fn main() {}
