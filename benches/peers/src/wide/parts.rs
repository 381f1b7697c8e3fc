//! Timers, input, drawing and hecs.

use std::time::Duration;

use fastrand::Rng;
use tickwarp::gameplay::{ChangeRate, RateChange, Sleepers};
use tickwarp::hecs::{HecsStepper, WorldSave, despawn_ended, sorted};
use tickwarp::prelude::*;
use tickwarp::present::History;
use tickwarp::testing::diff;

use super::{Feature, Meter};
use crate::saves::{Place, Saved, world_of};

pub const RATE: TickRate = TickRate::HZ_60;
pub const FRAME: Duration = Duration::from_nanos(16_666_667);

pub const FEATURES: &[Feature] = &[
    ("Scheduler", "timers", 10_000, scheduler),
    ("Sleepers", "things", 10_000, sleepers),
    ("ControlQueue", "controls a frame", 20, controls),
    ("History", "states", 64, history),
    ("Cues", "cues a tick", 2, cues),
    ("hecs", "entities", 10_000, entities),
];

pub fn clock() -> SimulationClock<ManualSource> {
    SimulationClock::new(ManualSource::new(), RATE)
}

/// Mostly short, and now and then an hour.
fn wait(rng: &mut Rng) -> Ticks {
    let bits = rng.u32(5..=18);
    Ticks::new(rng.u64(1..1 << bits))
}

fn scheduler(count: usize, meter: &mut Meter) {
    let (mut timers, mut rng) = (Scheduler::new(), Rng::with_seed(1));
    let mut schedule = |event| {
        meter.time("schedule_at", || timers.schedule_at(Tick::ZERO + wait(&mut rng), event))
    };
    let mut ids: Vec<_> = (0..count).map(&mut schedule).collect();
    for now in (0..2000).map(Tick::new) {
        meter.time("a tick", || {
            while let Some((_, event)) = timers.pop_due(now) {
                ids[event] = timers.schedule_at(now + wait(&mut rng), event);
            }
        });
    }
    let bytes = meter.time("save", || postcard::to_stdvec(&timers).unwrap());
    let mut loaded: Scheduler<usize> = meter.time("load", || postcard::from_bytes(&bytes).unwrap());
    assert!(meter.time("==", || loaded == timers));
    meter.time("clone", || timers.clone());
    meter.time("retain", || loaded.retain(|_, event| *event % 2 == 0));
    meter.time("change_rate", || loaded.change_rate(RateChange::new(RATE, TickRate::hz(50))));
    rng.shuffle(&mut ids);
    ids.into_iter().for_each(|id| assert!(meter.time("cancel", || timers.cancel(id)).is_some()));
}

fn sleepers(count: usize, meter: &mut Meter) {
    let (mut sleepers, mut rng) = (Sleepers::new(), Rng::with_seed(1));
    for now in (0..3000).map(Tick::new) {
        meter.time("a tick", || {
            sleepers.wake(rng.u32(..count as u32));
            while let Some(id) = sleepers.next_awake(now, count as u32) {
                sleepers.wake_at(id, now + wait(&mut rng));
            }
            sleepers.next_due()
        });
    }
}

fn controls(count: usize, meter: &mut Meter) {
    struct Pad(Controls<u8>);

    impl InputHandler<Control<u8>> for Pad {
        fn handle(&mut self, input: Input<Control<u8>>, step: &mut Step) {
            self.0.apply(step.now(), input.into_event());
        }
    }

    impl FixedStepper for Pad {
        fn step(&mut self, _: &mut Step) {}
    }

    let (mut clock, mut queue, mut pad, mut rng) =
        (clock(), ControlQueue::new(), Pad(Controls::new()), Rng::with_seed(1));
    for _ in 0..1000 {
        meter.time("a frame", || {
            for _ in 0..count {
                let name = rng.u8(..30);
                let kinds = [
                    Control::Press(name),
                    Control::Release(name),
                    Control::Axis(name, rng.i32(..)),
                    Control::Motion([1, 2]),
                ];
                clock.source().advance(FRAME / count as u32);
                queue.push_at(clock.source().now(), kinds[rng.usize(..4)]).unwrap();
            }
            clock.advance(&mut queue.feed(&clock, &mut pad))
        });
    }
}

fn history(capacity: usize, meter: &mut Meter) {
    let (mut clock, mut history, mut rng) = (clock(), History::new(capacity), Rng::with_seed(1));
    for _ in 0..20_000 {
        clock.advance_by(
            FRAME,
            &mut step_fn(|step| meter.time("record", || history.record(step.now(), rng.f32()))),
        );
        let back = Ticks::new(rng.u64(..capacity as u64));
        meter.time("insert", || history.insert(clock.time() - back, 0.0));
        meter.time("sample", || history.sample(clock.render_time().delayed(back)));
    }
}

fn cues(count: usize, meter: &mut Meter) {
    for (call, back, differs) in [
        ("read", 0, false),
        ("read after a rollback", 12, false),
        ("read, when they all differ", 12, true),
    ] {
        let (mut clock, mut cues, mut reader) = (clock(), Cues::new(), CueReader::new());
        for frame in 0..2000 {
            let (now, salt) = (clock.tick(), if differs { frame } else { 0 });
            let mut world =
                step_fn(|step| (0..count).for_each(|cue| cues.raise(step.now(), (cue, salt))));
            clock.advance_by(FRAME, &mut world);
            let mut again = GameClock::starting_at(clock.time() - Ticks::new(back));
            cues.forget_from(again.now());
            again.run_until(
                now + Ticks::ONE,
                &mut step_fn(|step| (0..count).for_each(|cue| cues.raise(step.now(), (cue, salt)))),
            );
            meter.time(call, || reader.read(&cues, clock.render_time()).count());
            meter.time("clone", || cues.clone());
        }
    }
}

fn entities(count: usize, meter: &mut Meter) {
    let (mut game, mut clock) =
        (HecsStepper::new(world_of(count), ()).with_system(despawn_ended), clock());
    for _ in 0..3 {
        let lives = game.world_mut().query_mut::<&mut Lifetime>();
        lives.into_iter().step_by(100).for_each(|life| life.end(clock.time()));
        meter.time("despawn_ended, in two ticks", || clock.run_ticks(Ticks::new(2), &mut game));
        meter.time("sorted", || sorted::<&mut Place>(game.world_mut()).count());
        let (at, mut sum) = (clock.render_time(), 0.0);
        meter.time("for_each_visible", || {
            game.view().for_each_visible::<&Place>(at, |_, place| sum += place.sample(at)[0])
        });
        assert!(sum > 0.0);

        let capture = || WorldSave::<Saved>::capture_exact(game.world()).unwrap();
        let bytes = meter.time("save", || postcard::to_stdvec(&capture()).unwrap());
        let loaded = meter.time("load", || {
            postcard::from_bytes::<WorldSave<Saved>>(&bytes).unwrap().into_world()
        });
        let both = (capture(), WorldSave::capture_exact(&loaded).unwrap());
        meter.time("diff", || diff(&both.0, &both.1).unwrap());
    }
}
