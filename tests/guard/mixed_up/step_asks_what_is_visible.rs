use tickwarp::prelude::*;

pub fn tick(life: &Lifetime, step: &mut Step) -> bool {
    life.is_visible(step.now())
}

fn main() {}
