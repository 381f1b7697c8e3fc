//! No engine at all.

use tickwarp::{FixedStepper, Step};

use crate::rules::{Engine, Fountain, Spark};

pub struct OnVec {
    fountain: Fountain,
    sparks: Vec<Spark>,
}

pub fn new(fountain: Fountain) -> OnVec {
    OnVec { fountain, sparks: Vec::new() }
}

impl FixedStepper for OnVec {
    fn step(&mut self, step: &mut Step) {
        self.sparks.extend(self.fountain.emit(step));
        self.sparks.iter_mut().for_each(|spark| spark.fly(step));
        self.sparks.retain(|spark| !spark.is_out(step));
    }
}

impl Engine for OnVec {
    fn sparks(&mut self) -> Vec<Spark> {
        self.sparks.clone()
    }
}
