//! A hecs world to postcard, beside hecs's own column serializer.

use hecs::serialize::column::{self, SerializeContext, try_serialize, try_serialize_id};
use hecs::{Archetype, World};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize};
use tickwarp::hecs::{WorldSave, saved_components};
use tickwarp::prelude::*;

use crate::race::{Contender, Race};

pub type Place = Interpolated<[f32; 2]>;

saved_components! {
    #[derive(PartialEq, Serialize, Deserialize)]
    pub enum Saved { Place(Place), Speed([f32; 2]), Health(u32), Life(Lifetime) }
}

saved_components! {
    #[derive(Serialize, Deserialize)]
    enum WithALargeOne { Place(Place), Speed([f32; 2]), Health(u32), Life(Lifetime), Unused([[u64; 32]; 2]) }
}

/// Half of its entities have a health and a life.
pub fn world_of(entities: usize) -> World {
    let (mut world, mut rng) = (World::new(), fastrand::Rng::with_seed(1));
    for _ in 0..entities {
        let entity = world.spawn((Place::new([rng.f32(), rng.f32()]), [rng.f32(), rng.f32()]));
        if rng.bool() {
            world
                .insert(entity, (rng.u32(..1000), Lifetime::existing()))
                .expect("it was just spawned");
        }
    }
    world
}

struct Columns;

impl SerializeContext for Columns {
    fn component_count(&self, archetype: &Archetype) -> usize {
        archetype.component_types().len()
    }

    fn serialize_component_ids<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        try_serialize_id::<Place, _, _>(archetype, &0_u8, &mut out)?;
        try_serialize_id::<[f32; 2], _, _>(archetype, &1_u8, &mut out)?;
        try_serialize_id::<u32, _, _>(archetype, &2_u8, &mut out)?;
        try_serialize_id::<Lifetime, _, _>(archetype, &3_u8, &mut out)?;
        out.end()
    }

    fn serialize_components<S: SerializeTuple>(
        &mut self,
        archetype: &Archetype,
        mut out: S,
    ) -> Result<S::Ok, S::Error> {
        try_serialize::<Place, _>(archetype, &mut out)?;
        try_serialize::<[f32; 2], _>(archetype, &mut out)?;
        try_serialize::<u32, _>(archetype, &mut out)?;
        try_serialize::<Lifetime, _>(archetype, &mut out)?;
        out.end()
    }
}

struct ByColumns<'a>(&'a World);

impl Serialize for ByColumns<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        column::serialize(self.0, &mut Columns, serializer)
    }
}

fn bytes(value: impl Serialize) -> usize {
    postcard::to_stdvec(&value).expect("it serializes").len()
}

pub fn hecs_world() {
    let world = &world_of(100_000);
    type Saver = fn(&World) -> usize;
    let ways: [(_, Saver); 3] = [
        ("hecs's columns", |world| bytes(ByColumns(world))),
        ("WorldSave", |world| bytes(WorldSave::<Saved>::capture_exact(world).unwrap())),
        ("with an unused 512 bytes", |world| {
            bytes(WorldSave::<WithALargeOne>::capture_exact(world).unwrap())
        }),
    ];
    let race =
        Race { title: "Saving 100,000 entities", turns: 20, rounds_per_turn: 3, tolerance: None };
    race.run(ways.map(|(name, save)| Contender::new(name, 1, move || save(world) as u64)).into());
    for (name, save) in ways {
        let peak = allocation_counter::measure(|| _ = save(world)).bytes_max;
        println!(
            "{name}: {:.1} MB, with a peak of {:.1} MB",
            save(world) as f64 / 1e6,
            peak as f64 / 1e6
        );
    }
}
