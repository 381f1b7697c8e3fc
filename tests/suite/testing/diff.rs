use std::collections::{BTreeMap, HashMap, HashSet};

use proptest::prelude::*;
use serde::Serialize;
use tickwarp::testing::{DeterminismCheck, diff};
use tickwarp::*;

use crate::common::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Velocity {
    x: f32,
    y: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
enum Order {
    #[default]
    Idle,
    Follow(i64),
    Patrol(u8, u8),
    Dock {
        port: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Ship {
    velocity: Velocity,
    order: Order,
    #[serde(skip_serializing_if = "Option::is_none")]
    shield: Option<Option<i8>>,
    #[serde(skip)]
    cache: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Fleet {
    ships: Vec<Ship>,
}

fn lines<T: Serialize>(left: T, right: T) -> Vec<String> {
    diff(&left, &right)
        .err()
        .iter()
        .flat_map(|diff| diff.differences())
        .map(ToString::to_string)
        .collect()
}

#[test]
fn floats_are_compared_by_their_bits() {
    let fleet = |x, y| {
        let ship = Ship { velocity: Velocity { x, y }, ..Ship::default() };
        Fleet { ships: vec![Ship::default(), Ship::default(), ship] }
    };
    assert_eq!(
        lines(fleet(3.5, 0.0), fleet(3.5_f32.next_up(), -0.0)),
        ["ships[2].velocity.x: 3.5 and 3.5000002", "ships[2].velocity.y: 0.0 and -0.0"]
    );
    assert_eq!(diff(&fleet(f32::NAN, f64::NAN), &fleet(f32::NAN, f64::NAN)), Ok(()));
    assert_eq!(lines(f32::NAN, -f32::NAN), ["the value: NaN (0x7fc00000) and NaN (0xffc00000)"]);
}

#[test]
fn enums_and_options_name_their_variants() {
    let dock = |port: &str| Order::Dock { port: port.into() };
    assert_eq!(lines(Order::Idle, Order::Follow(-3)), ["the value: Idle and Follow(-3)"]);
    assert_eq!(lines(Order::Patrol(1, 2), Order::Patrol(1, 3)), ["Patrol[1]: 2 and 3"]);
    assert_eq!(lines(dock("a\n"), dock("b")), [r#"Dock.port: "a\n" and "b""#]);
    let shield = |shield| Ship { shield, ..Ship::default() };
    assert_eq!(lines(shield(None), shield(Some(None))), ["shield: nothing and Some(None)"]);
    assert_eq!(lines(shield(Some(Some(-1))), shield(Some(Some(1)))), ["shield: -1 and 1"]);
    assert_eq!(lines((i128::MIN, 'é'), (0, 'e'))[0], format!("[0]: {} and 0", i128::MIN));
}

#[test]
fn sequences_of_different_lengths_say_so() {
    assert_eq!(
        lines(vec![1, 2], vec![1, 5, 3]),
        ["the value: length 2 and length 3", "[1]: 2 and 5", "[2]: nothing and 3"]
    );
}

#[test]
fn maps_take_any_key_in_any_order() {
    let grid = || (0..100).map(|x| ((x, -x), true)).collect::<HashMap<(i32, i32), _>>();
    assert_eq!(diff(&grid(), &grid()), Ok(()));
    let mut other = grid();
    other.remove(&(7, -7));
    other.insert((9, -9), false);
    assert_eq!(lines(grid(), other), ["[[7, -7]]: true and nothing", "[[9, -9]]: true and false"]);
    assert_eq!(
        lines((0..99).collect::<HashSet<u8>>(), (0..100).collect()),
        ["[99]: nothing and 99"]
    );
}

#[test]
fn a_large_state_gives_a_short_message() {
    let state = |word: &str| vec![word.repeat(100); 100_000];
    let message = diff(&state("é"), &state("b")).unwrap_err().to_string();
    assert!(
        message.lines().count() == 7 && message.len() < 800 && message.ends_with("and more"),
        "{message}"
    );
}

#[test]
fn a_state_that_cannot_be_serialized_says_why() {
    let cell = std::cell::RefCell::new(1);
    let _held = cell.borrow_mut();
    let message = diff(&cell, &cell).unwrap_err().to_string();
    assert_eq!(message, "the states cannot be compared: already mutably borrowed");
}

#[cfg(feature = "hecs")]
#[test]
fn a_hecs_world_names_the_entity_and_the_component() {
    use tickwarp::hecs::{WorldSave, saved_components};
    saved_components! {
        #[derive(Serialize)]
        enum Saved { Velocity(Velocity), Order(Order) }
    }
    let save = |change: fn(&mut ::hecs::World, &[::hecs::Entity])| {
        let mut world = ::hecs::World::new();
        let entities: Vec<_> = (0..4).map(|_| world.spawn((Velocity::default(),))).collect();
        change(&mut world, &entities);
        WorldSave::<Saved>::capture_exact(&world).unwrap()
    };
    let changed = save(|world, entities| {
        world.insert_one(entities[0], Order::Idle).unwrap();
        world.despawn(entities[1]).unwrap();
        world.get::<&mut Velocity>(entities[3]).unwrap().x = 1.0;
    });
    assert_eq!(
        lines(save(|_, _| {}), changed),
        [
            "[entity 0v1].Order: nothing and Idle",
            "[entity 1v1]: [Velocity({x: 0.0, y: 0.0})] and nothing",
            "[entity 3v1].Velocity.x: 0.0 and 1.0"
        ]
    );
    let reordered = save(|world, entities| {
        world.insert_one(entities[0], Order::Idle).unwrap();
        world.remove_one::<Order>(entities[0]).unwrap();
    });
    assert!(lines(save(|_, _| {}), reordered)[0].starts_with("archetypes"));
}

/// A ship whose coast goes wrong over tick 700, in the way that it is given.
struct Voyage(Ship, fn(&mut Ship));

impl FixedStepper for Voyage {
    fn step(&mut self, _: &mut Step) {
        self.0.velocity.x += 1.0;
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.0.velocity.x += limit.get() as f32;
        if (from.tick()..from.tick() + limit).contains(&Tick::new(700)) {
            self.1(&mut self.0);
        }
        limit
    }
}

fn sail(y: f64, fault: fn(&mut Ship)) -> Result<(), testing::Divergence> {
    let new = || Voyage(Ship { velocity: Velocity { x: 0.0, y }, ..Ship::default() }, fault);
    DeterminismCheck::new(hz(60), Ticks::new(5000), new, |voyage, _| voyage.0.clone())
        .run_and_diff()
}

#[rstest::rstest]
fn a_check_names_the_field_at_its_tick(#[values(0.0, f64::NAN)] y: f64) {
    assert_eq!(sail(y, |_| {}), Ok(()));
    let desync = sail(y, |ship| ship.velocity.x += 0.5).unwrap_err();
    assert_eq!(
        (desync.tick().get(), desync.scenario(), desync.differences().len()),
        (701, "coasts of one tick", 1)
    );
    assert!(desync.to_string().ends_with("\n  velocity.x: 701.0 and 701.5"), "{desync}");
}

#[test]
fn a_check_says_when_the_field_is_not_serialized() {
    let desync = sail(0.0, |ship| ship.cache = 1).unwrap_err();
    assert!(desync.to_string().contains("only in what is not serialized"), "{desync}");
}

type Nested = Vec<(Option<i16>, BTreeMap<(bool, char), Vec<String>>)>;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn it_agrees_with_equality(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut state = || -> Nested {
            let mut few = || 0..rng.usize(..8) / 6;
            let words = |count: std::ops::Range<usize>| count.map(|_| String::new()).collect();
            let row = |_| (few().next().map(|_| -1), few().map(|_| ((true, 'a'), words(0..1))).collect());
            (0..2).map(row).collect()
        };
        let (left, right) = (state(), state());
        prop_assert_eq!(diff(&left, &right).is_ok(), left == right);
    }
}
