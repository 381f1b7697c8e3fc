//! hecs, through the library's own stepper.

use hecs::World;
use tickwarp::Step;
use tickwarp::hecs::{HecsStepper, sorted};

use crate::rules::{Engine, Fountain, Spark};

pub fn new(fountain: Fountain) -> HecsStepper<Fountain> {
    HecsStepper::new(World::new(), fountain)
        .with_system(emit)
        .with_system(fly)
        .with_system(burn_out)
}

fn emit(world: &mut World, fountain: &mut Fountain, step: &mut Step) {
    for spark in fountain.emit(step) {
        world.spawn((spark,));
    }
}

fn fly(world: &mut World, _: &mut Fountain, step: &mut Step) {
    world.query_mut::<&mut Spark>().into_iter().for_each(|spark| spark.fly(step));
}

fn burn_out(world: &mut World, _: &mut Fountain, step: &mut Step) {
    let out: Vec<_> =
        sorted::<&Spark>(world).filter(|(_, spark)| spark.is_out(step)).map(|row| row.0).collect();
    for entity in out {
        world.despawn(entity).expect("the query just found it");
    }
}

impl Engine for HecsStepper<Fountain> {
    fn sparks(&mut self) -> Vec<Spark> {
        self.view().query::<&Spark>().iter().cloned().collect()
    }
}
