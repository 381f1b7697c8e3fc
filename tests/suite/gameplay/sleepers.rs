use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use tickwarp::gameplay::{ChangeRate, Sleepers};
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Timeline};
use tickwarp::testing::DeterminismCheck;

use crate::common::*;

fn awake(sleepers: &mut Sleepers, now: u64, count: u32) -> Vec<u32> {
    std::iter::from_fn(|| sleepers.next_awake(Tick::new(now), count)).collect()
}

/// When its alarm rings or it has mail, it may write to another thing, add one or remove one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Thing {
    alarm: Option<Tick>,
    mail: u64,
    memory: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct World {
    things: Vec<Thing>,
    sleepers: Sleepers,
}

/// The same world, run by a loop over all its things.
struct Plain<'a>(&'a mut World);

impl World {
    fn new(count: u64, seed: u64) -> Self {
        let thing = |id| Thing { alarm: Some(Tick::new(id % 90)), mail: 0, memory: seed ^ id };
        Self { things: (0..count).map(thing).collect(), sleepers: Sleepers::new() }
    }

    fn visit(&mut self, id: u32, now: Tick) {
        let (count, thing) = (self.things.len() as u32, &mut self.things[id as usize]);
        if thing.alarm.is_none_or(|alarm| alarm > now) && thing.mail == 0 {
            thing.alarm.into_iter().for_each(|alarm| self.sleepers.wake_at(id, alarm));
            return;
        }
        let mut dice =
            fastrand::Rng::with_seed(thing.memory ^ std::mem::take(&mut thing.mail) ^ now.get());
        thing.memory = dice.u64(..);
        let sleep = Ticks::new([1, 3, 200, 5000][dice.usize(..4)]);
        thing.alarm = (dice.u8(..20) > 0).then_some(now + sleep);
        thing.alarm.into_iter().for_each(|alarm| self.sleepers.wake_at(id, alarm));

        let other = dice.u32(..count);
        match dice.u8(..12) {
            0..5 => self.things[other as usize].mail += 1,
            5 => self.things.push(Thing { alarm: None, mail: 1, memory: dice.u64(..) }),
            6 => _ = self.things.swap_remove(other as usize),
            _ => return,
        }
        self.sleepers.wake(if self.things.len() as u32 > count { count } else { other });
    }
}

impl FixedStepper for World {
    fn step(&mut self, step: &mut Step) {
        while let Some(id) = self.sleepers.next_awake(step.tick(), self.things.len() as u32) {
            self.visit(id, step.tick());
        }
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.sleepers.next_due().map_or(limit, |due| limit.min(from.tick().until(due)))
    }
}

impl InputHandler<()> for World {
    fn handle(&mut self, _: Input<()>, _: &mut Step) {}
}

impl FixedStepper for Plain<'_> {
    fn step(&mut self, step: &mut Step) {
        let mut id = 0;
        while id < self.0.things.len() as u32 {
            self.0.visit(id, step.tick());
            id += 1;
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_world_that_sleeps_has_the_state_of_the_plain_loop(
        seed: u64,
        count in prop::sample::select(vec![1, 15, 16, 17, 255, 257, 600]),
        changes in prop::collection::vec((0..8_u8, 1..150_u64), 1..25),
    ) {
        let (mut world, mut plain) = (World::new(count, seed), World::new(count, seed));
        let (mut clock, mut kept) = (clock(60), (world.clone(), at(0)));
        for (kind, amount) in changes {
            let start = clock.time();
            match kind {
                0 => world = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap(),
                1 => kept = (world.clone(), start),
                2 | 3 if kept.1.rate() == start.rate() && kept.1 + Ticks::ONE < start => {
                    // A rollback may bring its sleepers along, or leave them to see an earlier tick.
                    if kind == 2 { world.clone_from(&kept.0) } else { world.things.clone_from(&kept.0.things) }
                    plain = kept.0.clone();
                    clock.rewind(kept.1.tick());
                    if kind == 3 {
                        clock.run_ticks(Ticks::ONE, &mut (&mut world, Plain(&mut plain)));
                    }
                }
                4 => {
                    let change = clock.set_rate(hz(amount as u32));
                    for thing in world.things.iter_mut().chain(&mut plain.things) {
                        thing.alarm.change_rate(change);
                    }
                    world.sleepers.change_rate(change);
                }
                _ => {}
            }
            // In one piece, which coasts, or tick by tick.
            let pieces = if kind == 5 { vec![10 * amount] } else { vec![1; amount as usize] };
            for ticks in pieces.into_iter().map(Ticks::new) {
                GameClock::starting_at(clock.time()).run_until(clock.tick() + ticks, &mut Plain(&mut plain));
                clock.run_ticks(ticks, &mut world);
                prop_assert!(world == plain, "at {}", clock.tick());
            }
        }
    }
}

#[test]
fn a_timeline_seeks_through_sleeping_things() {
    let (mut clock, mut plain) = (clock(60), World::new(40, 1));
    let keyframe = |world: &World| Keyframe::cloned(world, 2000);
    let mut timeline =
        Timeline::<_, ()>::new(World::new(40, 1), &clock, 1 << 20, keyframe).unwrap();
    clock.run_ticks(Ticks::new(6000), &mut timeline);
    let mut states = vec![plain.clone()];
    GameClock::new(hz(60)).run_until(
        clock.tick(),
        &mut step_fn(|step| {
            Plain(&mut plain).step(step);
            states.push(plain.clone());
        }),
    );
    for tick in [10, 5999, 3000, 2999, 0, 4321] {
        timeline.seek(&mut clock, Tick::new(tick)).unwrap();
        assert_eq!(timeline.world(), &states[tick as usize]);
    }
}

#[test]
fn a_world_with_no_missed_wake_passes_the_check_and_calls_add_up() {
    let check = || {
        DeterminismCheck::new(
            hz(60),
            Ticks::new(3000),
            || World::new(40, 1),
            |world, _| world.clone(),
        )
        .harmless("waking everything", |world| world.sleepers.wake_all())
        .round_trip(|world| serde_json::from_value(serde_json::json!(world)).unwrap())
    };
    check().run().unwrap();
    let found = check().harmless("writing", |world| world.things[0].mail += 1).run().unwrap_err();
    assert_eq!((found.scenario(), found.tick().get()), ("writing", 1));
}

#[test]
fn a_thing_that_does_not_ask_again_is_found() {
    #[derive(Default)]
    struct Egg {
        sleepers: Sleepers,
        has_hatched: bool,
    }

    impl FixedStepper for Egg {
        fn step(&mut self, step: &mut Step) {
            while let Some(id) = self.sleepers.next_awake(step.tick(), 1) {
                match step.tick().get() {
                    0 => self.sleepers.wake_at(id, Tick::new(500)),
                    tick => self.has_hatched = tick >= 500,
                }
            }
        }
    }

    let check =
        DeterminismCheck::new(hz(60), Ticks::new(900), Egg::default, |egg, _| egg.has_hatched);
    let found =
        check.harmless("waking everything", |egg| egg.sleepers.wake_all()).run().unwrap_err();
    assert!(
        found.tick().get() == 501 && found.to_string().contains("does not ask again"),
        "{found}"
    );
}

#[test]
fn a_wake_counts_in_this_step_only_if_its_number_is_still_to_come() {
    let mut sleepers = Sleepers::new();
    assert_eq!(sleepers.next_due(), Some(Tick::ZERO));
    assert_eq!((awake(&mut sleepers, 1, 300).len(), sleepers.next_due()), (300, None));
    sleepers.wake_at(100, Tick::new(9));
    sleepers.wake_at(100, Tick::new(5));
    sleepers.wake_at(100, Tick::new(7));
    assert_eq!((sleepers.next_due(), awake(&mut sleepers, 4, 300)), (Some(Tick::new(5)), vec![]));

    assert_eq!(sleepers.next_awake(Tick::new(5), 300), Some(100));
    [3, 100, 299].into_iter().for_each(|id| sleepers.wake(id));
    assert_eq!(awake(&mut sleepers, 5, 300), [299]);
    assert_eq!(sleepers.next_awake(Tick::new(6), 300), Some(3));
    assert_eq!(
        awake(&mut sleepers, 7, 302),
        [100, 300, 301],
        "what a loop did not reach stays awake"
    );
    assert_eq!((awake(&mut sleepers, u64::MAX, 302), sleepers.next_due()), (vec![], None));
}

#[test]
fn a_thing_that_is_added_between_steps_stops_a_coast() {
    let mut sleepers = Sleepers::new();
    awake(&mut sleepers, 0, 2);
    sleepers.wake(2);
    assert_eq!((sleepers.next_due(), awake(&mut sleepers, 1, 3)), (Some(Tick::ZERO), vec![2]));
    assert_eq!(sleepers.next_due(), None);
}

/// The manual's recipe: a vessel on rails has a formula, and only one under thrust is stepped.
#[test]
fn a_tick_costs_only_the_vessel_under_thrust() {
    #[derive(Clone, Copy, PartialEq, Debug)]
    struct Vessel {
        epoch: Tick,
        speed: u64,
        burn: (Tick, Tick),
    }

    let mut vessels =
        vec![Vessel { epoch: Tick::ZERO, speed: 7, burn: (Tick::MAX, Tick::MAX) }; 5000];
    vessels[1234].burn = (Tick::new(1000), Tick::new(1600));
    let (mut sleepers, mut visits) = (Sleepers::new(), 0);
    GameClock::new(hz(60)).run_until(
        Tick::new(100_000),
        &mut step_fn(|step| {
            let now = step.tick();
            while let Some(id) = sleepers.next_awake(now, vessels.len() as u32) {
                let vessel = &mut vessels[id as usize];
                if (vessel.burn.0..vessel.burn.1).contains(&now) {
                    (vessel.epoch, vessel.speed) = (now + Ticks::ONE, vessel.speed + 1);
                }
                if now + Ticks::ONE < vessel.burn.1 {
                    sleepers.wake_at(id, vessel.burn.0);
                }
                visits += 1;
            }
        }),
    );
    assert_eq!((visits, vessels[1234].speed, sleepers.next_due()), (5000 + 600, 607, None));
}
