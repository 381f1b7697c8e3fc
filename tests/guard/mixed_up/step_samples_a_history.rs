use tickwarp::prelude::*;

pub fn tick(x: &History<f64>, step: &mut Step) -> Option<f64> {
    x.sample(step.now())
}

fn main() {}
