use hecs::World;
use tickwarp::hecs::{HecsStepper, despawn_ended, ticks_until_despawn};
use tickwarp::prelude::*;

use crate::common::*;

fn ended_at(tick: u64) -> Lifetime {
    let mut life = Lifetime::existing();
    life.end(at(tick));
    life
}

#[test]
fn only_the_visible_are_visited() {
    let mut stepper = HecsStepper::new(World::new(), ());
    let world = stepper.world_mut();
    world.spawn(("scenery",));
    world.spawn(("dying", ended_at(4)));
    world.spawn(("new", Lifetime::new(at(4))));
    let drawn = |at| {
        let mut names = Vec::new();
        stepper.view().for_each_visible::<&&str>(at, |_, name| names.push(*name));
        names
    };
    assert_eq!(
        [instant(4, 0.9), instant(5, 0.0)].map(drawn),
        [["scenery", "dying"], ["scenery", "new"]]
    );
}

#[test]
fn ids_are_freed_in_one_order_whatever_the_archetypes_and_the_coasts() {
    let next_ids = |marked: u32, coasts: bool| {
        let mut world = World::new();
        for index in 0..6 {
            let entity = world.spawn((ended_at(if index == 0 { 50 } else { 20 }),));
            if index == marked {
                world.insert_one(entity, true).unwrap();
            }
        }
        let mut stepper = HecsStepper::new(world, ()).with_system(despawn_ended);
        if coasts {
            stepper = stepper
                .with_coast(|world, _, from, limit| limit.min(ticks_until_despawn(world, from)));
        }
        let stepped = clock(60).run_ticks(Ticks::new(100), &mut stepper).stepped;
        assert_eq!((stepper.world().len(), stepped.get()), (0, if coasts { 3 } else { 100 }));
        [(); 6].map(|()| stepper.world_mut().spawn(()))
    };
    assert_eq!(next_ids(1, false), next_ids(3, true));
}
