use tickwarp::prelude::*;

pub fn tick(cues: &mut Cues<char>, step: &mut Step) {
    cues.raise(step.now(), '!');
}

fn main() {}
