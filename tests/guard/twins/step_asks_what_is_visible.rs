use tickwarp::prelude::*;

pub fn draw(life: &Lifetime, at: PresentationInstant) -> bool {
    life.is_visible(at)
}

fn main() {}
