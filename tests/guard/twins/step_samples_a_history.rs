use tickwarp::prelude::*;

pub fn tick(x: &History<f64>, step: &mut Step) -> Option<f64> {
    x.value_at(step.tick().into())
}

fn main() {}
