use tickwarp::prelude::*;

pub fn draw(place: &Interpolated<Linear<glam027::Vec2>>, at: PresentationInstant) {
    place.sample(at);
}

fn main() {}
