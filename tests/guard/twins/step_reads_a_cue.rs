use tickwarp::prelude::*;

pub fn draw(cues: &Cues<char>, at: PresentationInstant) -> usize {
    CueReader::new().read(cues, at).count()
}

fn main() {}
