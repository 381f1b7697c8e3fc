//! One tick that writes hecs positions, and one frame that samples them all.

use std::hint::black_box;
use std::time::Duration;

use glam::Vec3;
use hecs::{Bundle, World};
use tickwarp::{Interpolated, ManualSource, SimulationClock, TickRate, step_fn};

use crate::race::{Contender, Race};

struct Velocity(Vec3);
struct Previous(Vec3);

/// `round` runs a tick and fills the list of places to draw. One entity in `one_in` moves.
fn contender<B: Bundle + Send + Sync + 'static>(
    name: &'static str,
    (count, one_in): (usize, usize),
    at: fn(Vec3) -> B,
    mut round: impl FnMut(&mut World, &mut [Vec3]) + 'static,
) -> Contender<'static> {
    let mut drawn = vec![Vec3::ZERO; count];
    Contender::weighed(|| {
        let mut world = World::new();
        for index in 0..count {
            let entity = world.spawn(at(Vec3::splat(index as f32)));
            if index % one_in == 0 {
                world
                    .insert_one(entity, Velocity(Vec3::new(1.0, 2.0, 3.0)))
                    .expect("it was just spawned");
            }
        }
        Contender::new(name, count, move || {
            round(&mut world, &mut drawn);
            black_box(&drawn).iter().step_by(997).map(|place| u64::from(place.y.to_bits())).sum()
        })
    })
}

fn ours(size: (usize, usize)) -> Contender<'static> {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_64);
    clock.plan(Duration::from_secs(1) / 128);
    contender(
        "tickwarp",
        size,
        |at| (Interpolated::new(at),),
        move |world, drawn| {
            let mut movement = step_fn(|step| {
                let now = step.now();
                let moving = world.query_mut::<(&mut Interpolated<Vec3>, &Velocity)>();
                moving
                    .into_iter()
                    .for_each(|(place, velocity)| place.set(now, place.get(now) + velocity.0));
            });
            clock.advance_by(Duration::from_secs(1) / 64, &mut movement);

            let at = clock.render_time();
            let all = world.query_mut::<&Interpolated<Vec3>>().into_iter();
            all.enumerate().for_each(|(index, place)| drawn[index] = place.sample(at));
        },
    )
}

fn by_hand(size: (usize, usize)) -> Contender<'static> {
    contender(
        "a copy pass and a lerp pass",
        size,
        |at| (at, Previous(at)),
        |world, drawn| {
            let all = world.query_mut::<(&Vec3, &mut Previous)>();
            all.into_iter().for_each(|(place, previous)| previous.0 = *place);
            let moving = world.query_mut::<(&mut Vec3, &Velocity)>();
            moving.into_iter().for_each(|(place, velocity)| *place += velocity.0);

            let alpha = black_box(0.5);
            let all = world.query_mut::<(&Vec3, &Previous)>().into_iter();
            all.enumerate().for_each(|(index, (place, Previous(was)))| {
                drawn[index] = was + (place - was) * alpha
            });
        },
    )
}

pub fn write_and_sample(count: usize) {
    for (share, one_in) in [("all", 1), ("a tenth", 10)] {
        let title = format!("Write and sample one of {count} hecs positions, while {share} move");
        let race = Race { title: &title, turns: 20, rounds_per_turn: 10, tolerance: Some(0) };
        race.run(vec![ours((count, one_in)), by_hand((count, one_in))]);
    }
}
