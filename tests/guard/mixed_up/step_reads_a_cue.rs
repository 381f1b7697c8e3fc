use tickwarp::prelude::*;

pub fn tick(cues: &Cues<char>, step: &mut Step) -> usize {
    CueReader::new().read(cues, step.now()).count()
}

fn main() {}
