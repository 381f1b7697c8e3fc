//! The level, as a map with a metre for each letter.

use hecs::{Entity, World};
use rapier2d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector,
};
use tickwarp::prelude::*;

use super::hero::{self, Hero};
use super::{Look, Pose};

/// `#` is rock, `c` a crate, `o` a lantern to shoot, and `@` the hero.
const MAP: [&str; 20] = [
    "############################################################",
    "#                                                          #",
    "#                                                          #",
    "#      o                                             o     #",
    "#                               o                          #",
    "#    #####                                       c         #",
    "#              ####                            ######      #",
    "#                      #####      c c                      #",
    "#                               ########                  o#",
    "#                                          ###           ###",
    "#          o                                               #",
    "#                          o                      ####     #",
    "#        #####                                             #",
    "#                   c                  o                ####",
    "#                 #####                                 ####",
    "#             c              ##      ####          c    ####",
    "#   @        cc          c   ##                   cc  ######",
    "##################      ########    o      #################",
    "####################  ##########         ###################",
    "############################################################",
];
pub const SIZE: Vector = Vector::new(MAP[0].len() as f32, MAP.len() as f32);
pub const CRATE_SIDE: f32 = 0.9;
pub const LANTERN_RADIUS: f32 = 0.35;

/// The middle of each square that holds `letter`.
pub fn places_of(letter: u8) -> impl Iterator<Item = Vector> {
    MAP.iter().rev().zip(0_u8..).flat_map(move |(row, y)| {
        let columns = row.bytes().zip(0_u8..).filter(move |square| square.0 == letter);
        columns.map(move |(_, x)| Vector::new(x.into(), y.into()) + 0.5)
    })
}

pub fn is_rock(place: Vector) -> bool {
    let row = MAP.iter().rev().nth(place.y as usize);
    row.and_then(|row| row.as_bytes().get(place.x as usize)).is_none_or(|square| *square == b'#')
}

/// Returns the hero.
pub fn build(world: &mut World, physics: &mut PhysicsWorld) -> Entity {
    // One collider for each row of rock, so that nothing catches on the seams of a floor.
    for left in places_of(b'#').filter(|place| place.x < 1.0 || !is_rock(place - Vector::X)) {
        let run = (0_u8..)
            .map(f32::from)
            .take_while(|x| left.x + x < SIZE.x && is_rock(left + Vector::X * x));
        let width = run.count() as f32;
        let middle = left + Vector::X * (width - 1.0) / 2.0;
        physics
            .insert_collider(ColliderBuilder::cuboid(width / 2.0, 0.5).translation(middle), None);
    }

    let mut spawn = |look, place, body: RigidBodyBuilder, collider: ColliderBuilder| {
        let pose = Interpolated::new(Pose { place, turn: Angle::default() });
        let (body, _) = physics.insert(body.translation(place), collider);
        let entity = world.spawn((pose, look, Lifetime::existing(), body));
        physics.bodies[body].user_data = entity.to_bits().get().into();
        entity
    };
    for place in places_of(b'c') {
        spawn(
            Look::Crate,
            place,
            RigidBodyBuilder::dynamic(),
            ColliderBuilder::cuboid(CRATE_SIDE / 2.0, CRATE_SIDE / 2.0),
        );
    }
    for place in places_of(b'o') {
        spawn(
            Look::Lantern,
            place,
            RigidBodyBuilder::fixed(),
            ColliderBuilder::ball(LANTERN_RADIUS).sensor(true),
        );
    }
    let shape =
        ColliderBuilder::capsule_y(hero::HALF_HEIGHT - hero::RADIUS, hero::RADIUS).density(3.0);
    let slippery = shape.friction(0.0).friction_combine_rule(CoefficientCombineRule::Min);
    let place = places_of(b'@').next().expect("the map has a hero");
    let hero = spawn(
        Look::Hero,
        place,
        RigidBodyBuilder::dynamic().lock_rotations().can_sleep(false),
        slippery,
    );
    world.insert_one(hero, Hero::new()).expect("it was just spawned");
    hero
}
