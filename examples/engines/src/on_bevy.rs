//! bevy_ecs: one tick is one run of a `Schedule`, with the `Step` lent to it as a resource.

use bevy_ecs::prelude::*;
use tickwarp::{FixedStepper, Step};

use crate::rules::{Engine, Fountain, Spark};

#[derive(Resource)]
struct CurrentStep(Step);

#[derive(Resource)]
struct Emitter(Fountain);

#[derive(Component)]
struct Particle(Spark);

pub struct OnBevy {
    world: World,
    schedule: Schedule,
}

pub fn new(fountain: Fountain) -> OnBevy {
    let mut world = World::new();
    world.insert_resource(Emitter(fountain));
    let mut schedule = Schedule::default();
    // Chained, because Bevy is free to order systems otherwise.
    schedule.add_systems((emit, fly, burn_out).chain());
    OnBevy { world, schedule }
}

impl FixedStepper for OnBevy {
    fn step(&mut self, step: &mut Step) {
        step.lend(|step| {
            self.world.insert_resource(CurrentStep(step));
            self.schedule.run(&mut self.world);
            self.world.remove_resource::<CurrentStep>().expect("no system removes it").0
        });
    }
}

fn emit(mut commands: Commands, mut emitter: ResMut<Emitter>, mut step: ResMut<CurrentStep>) {
    commands.spawn_batch(emitter.0.emit(&mut step.0).into_iter().map(Particle));
}

fn fly(mut particles: Query<&mut Particle>, step: Res<CurrentStep>) {
    particles.iter_mut().for_each(|mut particle| particle.0.fly(&step.0));
}

fn burn_out(mut commands: Commands, particles: Query<(Entity, &Particle)>, step: Res<CurrentStep>) {
    for (entity, _) in particles.iter().filter(|(_, particle)| particle.0.is_out(&step.0)) {
        commands.entity(entity).despawn();
    }
}

impl Engine for OnBevy {
    fn sparks(&mut self) -> Vec<Spark> {
        self.world
            .query::<&Particle>()
            .iter(&self.world)
            .map(|particle| particle.0.clone())
            .collect()
    }
}
