use tickwarp::prelude::*;

pub fn draw(place: &Interpolated<glam027::Vec2>, at: PresentationInstant) {
    place.sample(at);
}

fn main() {}
