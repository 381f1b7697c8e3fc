use tickwarp::prelude::*;

pub fn tick(life: &mut Lifetime, step: &mut Step) {
    life.end(step.now());
}

fn main() {}
