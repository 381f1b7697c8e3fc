use tickwarp::prelude::*;

pub fn draw(life: &mut Lifetime, at: PresentationInstant) {
    life.end(at);
}

fn main() {}
