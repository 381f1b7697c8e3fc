use tickwarp::*;

pub fn tick(step: &mut Step) -> f64 {
    step.alpha()
}

fn main() {}
