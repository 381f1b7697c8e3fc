use ::hecs::{Entity, World};
use proptest::prelude::*;
use tickwarp::hecs::{HecsStepper, WorldSave, saved_components, sorted};
use tickwarp::{Error, Ticks};

use crate::common::*;

struct Passing;

saved_components! {
    #[derive(Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    enum Saved { Number(u32), Flag(bool), Letter(char) }
    transient { Passing(Passing) }
}

#[test]
fn systems_run_in_order_with_a_coast_and_a_readiness() {
    let mut stepper = HecsStepper::new(World::new(), String::new())
        .with_system(|_, log, step| *log += &format!("a{}", step.tick()))
        .with_system(|world, log, _| {
            world.reserve_entity();
            *log += "b ";
        });
    let mut clock = clock(60);
    assert_eq!(counts(clock.run_ticks(Ticks::new(2), &mut stepper)), [2, 0, 0]);

    let mut stepper = stepper
        .with_coast(|_, _, _, limit| limit.min(Ticks::new(2)))
        .with_readiness(|_, tick| tick.get() < 5);
    assert_eq!(counts(clock.run_ticks(Ticks::new(9), &mut stepper)), [1, 2, 6]);
    let (world, log) = (stepper.world(), stepper.resources());
    assert_eq!((world.len(), log.as_str()), (3, "a0b a1b a4b "));
}

#[test]
fn sorted_iteration_ignores_the_worlds_history() {
    let mut stepper = HecsStepper::new(World::new(), ());
    let world = stepper.world_mut();
    let entities = [0_u32, 1, 2].map(|number| world.spawn((number,)));
    world.insert_one(entities[0], true).unwrap();
    assert!(!world.query_mut::<&u32>().into_iter().is_sorted());
    assert!(sorted::<&mut u32>(world).map(|row| row.0).eq(entities));

    let mut seen = Vec::new();
    stepper.view().for_each_sorted::<&u32>(|_, number| seen.push(*number));
    assert_eq!(seen, [0, 1, 2]);
}

#[test]
fn a_save_refuses_to_lose_anything() {
    let mut world = World::new();
    _ = [world.spawn((1_u32,)), world.spawn((2_u32, "unlisted"))];
    assert!(matches!(
        WorldSave::<Saved>::capture_exact(&world),
        Err(Error::ComponentUnlisted { entity_id: 1, .. })
    ));
    world = World::new();
    let [_, gone, _] = [world.spawn((1_u32,)), world.spawn((2_u32,)), world.spawn(())];
    world.despawn(gone).unwrap();
    // The first reservation takes the freed id, and the second a new one.
    for _ in 0..2 {
        world.reserve_entity();
        assert!(
            WorldSave::<Saved>::capture_exact(&world).unwrap_err().to_string().contains("flush")
        );
        world.flush();
        assert!(WorldSave::<Saved>::capture_exact(&world).is_ok());
    }
}

#[test]
fn an_exact_save_refuses_a_past_that_it_cannot_rebuild() {
    let mut world = World::new();
    let entity = world.spawn((1_u32, Passing));
    let error = WorldSave::<Saved>::capture_exact(&world).unwrap_err();
    assert!(error.to_string().starts_with("entity 0 has `Passing`"), "{error}");

    world.exchange_one::<Passing, _>(entity, "unlisted").unwrap();
    world.remove_one::<&str>(entity).unwrap();
    assert_eq!(WorldSave::<Saved>::capture_exact(&world), Err(Error::ComponentOnceUnlisted));
}

fn change(world: &mut World, (action, number): (u8, u32)) {
    let picked = world
        .iter()
        .nth(number as usize % world.len().max(1) as usize)
        .map(|entity| entity.entity());
    match (action, picked) {
        (0, _) => _ = world.spawn(()),
        (1, Some(entity)) => world.insert_one(entity, true).unwrap(),
        (2, Some(entity)) => world.insert_one(entity, 'x').unwrap(),
        (3, Some(entity)) => _ = world.remove_one::<u32>(entity),
        (4 | 5, Some(entity)) => world.despawn(entity).unwrap(),
        (6, Some(entity)) => {
            world.insert_one(entity, Passing).unwrap();
            // What a system would do in the order of its query, while the marker is on.
            let last = world.query_mut::<Entity>().into_iter().last().unwrap();
            world.insert_one(last, number).unwrap();
            world.remove_one::<Passing>(entity).unwrap();
        }
        _ => _ = world.spawn((number,)),
    }
}

fn rows(world: &mut World) -> Vec<(Entity, Option<u32>, bool, bool)> {
    let query = world.query_mut::<(Entity, Option<&u32>, Option<&bool>, Option<&char>)>();
    query
        .into_iter()
        .map(|(entity, number, flag, letter)| {
            (entity, number.copied(), flag.is_some(), letter.is_some())
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_loaded_world_goes_on_with_the_same_ids_and_order(
        before in prop::collection::vec((0..9_u8, any::<u32>()), 0..60),
        after in prop::collection::vec((0..9_u8, any::<u32>()), 0..60),
    ) {
        let mut world = World::new();
        before.into_iter().for_each(|action| change(&mut world, action));
        let save = WorldSave::<Saved>::capture_exact(&world).unwrap();
        #[cfg(feature = "serde")]
        let save: WorldSave<Saved> = postcard::from_bytes(&postcard::to_stdvec(&save).unwrap()).unwrap();
        let mut loaded = save.into_world();
        for action in after {
            change(&mut world, action);
            change(&mut loaded, action);
            prop_assert_eq!(rows(&mut loaded), rows(&mut world));
        }
        prop_assert_eq!(WorldSave::<Saved>::capture_exact(&loaded), WorldSave::capture_exact(&world));
    }
}
