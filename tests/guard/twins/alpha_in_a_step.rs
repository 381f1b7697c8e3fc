use tickwarp::*;

pub fn tick(step: &mut Step) -> f64 {
    step.delta_secs_f64()
}

fn main() {}
