use tickwarp::prelude::*;

pub fn draw(cues: &mut Cues<char>, at: PresentationInstant) {
    cues.raise(at, '!');
}

fn main() {}
