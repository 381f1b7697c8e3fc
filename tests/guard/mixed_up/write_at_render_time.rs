use tickwarp::*;

pub fn frame(clock: &mut SimulationClock<ManualSource>, x: &mut Interpolated<f64>) {
    x.set(clock.render_time(), 1.0);
}

fn main() {}
