//! All that keeps a past: sessions, timelines, recordings, predictions and the determinism check.

use std::error::Error;

use fastrand::Rng;
use tickwarp::prelude::*;
use tickwarp::replay::{Keyframe, Recorder, Recording, Replay, Timeline};
use tickwarp::sync::{Inbox, Moment, Prediction};
use tickwarp::testing::DeterminismCheck;

use super::parts::{FRAME, RATE, clock};
use super::{Feature, Meter};

pub const FEATURES: &[Feature] = &[
    ("Session, for a minute", "bytes of world", 100_000, |bytes, meter| {
        session(bytes, 3600, meter)
    }),
    ("Session, of 1 KB", "ticks with a mouse", 54_000, |ticks, meter| session(1000, ticks, meter)),
    ("Timeline, of 1 KB", "ticks with a mouse", 54_000, timeline),
    ("Recorder", "ticks with a mouse", 54_000, recorder),
    ("Prediction", "bytes of world", 10_000, prediction),
    ("run_and_diff, for 1,200 ticks", "bytes of world", 10_000, check),
];

const MOVE: Control<()> = Control::Motion([1, 0]);

/// Each step changes every byte.
#[derive(Clone, PartialEq, serde::Serialize)]
pub struct Bytes(Vec<u8>);

impl Bytes {
    pub fn new(count: usize) -> Self {
        Self(vec![0; count])
    }
}

impl<E> InputHandler<E> for Bytes {
    fn handle(&mut self, _: Input<E>, _: &mut Step) {
        self.0[0] ^= 0x55;
    }
}

impl FixedStepper for Bytes {
    fn step(&mut self, _: &mut Step) {
        self.0.iter_mut().for_each(|byte| *byte = byte.wrapping_add(1));
    }
}

impl Save for Bytes {
    fn save(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(bytes.into()))
    }
}

/// Frames come on mock time, and the work within them takes real time.
fn session(bytes: usize, ticks: usize, meter: &mut Meter) {
    let (waited, worked, mut rng) = (ManualSource::new(), InstantSource::new(), Rng::with_seed(1));
    let mut session =
        Session::new(Bytes::new(bytes), tickwarp::source_fn(|| waited.now() + worked.now()), RATE);
    let frame = |meter: &mut Meter, call, session: &mut Session<_, _, _, _>| {
        waited.advance(FRAME);
        meter.time(call, || session.advance().unwrap())
    };
    for _ in 0..ticks {
        session.input(MOVE).unwrap();
        frame(meter, "a frame", &mut session);
    }
    session.set_paused(true);
    meter.time("a command in a pause", || session.input(Control::Event(())).unwrap());
    let save = meter.time("save", || session.save());
    let replay = meter.time("save_replay", || session.save_replay());
    session.rewind(TimeScale::of(2.0));
    (0..600).for_each(|_| _ = frame(meter, "a frame of a rewind", &mut session));
    for _ in 0..20 {
        session.seek(Tick::new(rng.u64(..ticks as u64)));
        while !frame(meter, "a frame of a seek", &mut session).arrived {}
    }
    meter.time("branch", || session.branch());
    meter.time("load, of a replay", || session.load(&replay).unwrap());
    session.rewind(TimeScale::of(2.0));
    (0..60).for_each(|_| _ = frame(meter, "a frame of a rewind, after that", &mut session));
    meter.time("watch", || session.watch(&replay).unwrap());
    meter.time("load", || session.load(&save).unwrap());
}

fn digest(world: &Bytes, _: SimTime) -> u64 {
    world.0[0].into()
}

fn play(
    ticks: usize,
    world: &mut (impl FixedStepper + InputHandler<Control<()>>),
    meter: &mut Meter,
) -> SimulationClock<ManualSource> {
    let (mut clock, mut queue) = (clock(), ControlQueue::new());
    for _ in 0..ticks {
        queue.push(MOVE).unwrap();
        meter.time("a frame", || clock.advance_by(FRAME, &mut queue.feed(&clock, world)));
    }
    clock
}

fn timeline(ticks: usize, meter: &mut Meter) {
    let timeline = Timeline::new(Bytes::new(1000), &clock(), 64_000_000, |world| {
        Keyframe::cloned(world, 1000)
    });
    let (mut timeline, mut rng) =
        (timeline.unwrap().with_keyframe_spacing(Ticks::new(8)), Rng::with_seed(1));
    let mut clock = play(ticks, &mut timeline, meter);
    let clip = clock.tick() - Ticks::new(600)..clock.tick();
    meter.time("to_recording, of 10 s", || {
        timeline.to_recording(clip, &mut Bytes::new(1000), digest).unwrap()
    });
    for _ in 0..200 {
        meter.time("seek", || {
            timeline.seek(&mut clock, Tick::new(rng.u64(..ticks as u64))).unwrap()
        });
    }
    for frame in 0..2000 {
        let slider = Moment::new(Tick::new(ticks as u64 / 3 - frame), 0.5);
        meter.time("a slider, going back", || timeline.seek_to_moment(&mut clock, slider).unwrap());
    }
    meter.time("forget_before", || timeline.forget_before(Tick::new(ticks as u64 / 4)));
    meter.time("branch", || timeline.branch());
}

fn recorder(ticks: usize, meter: &mut Meter) {
    let mut recorder =
        Recorder::new(Bytes::new(8), clock().time(), Ticks::new(60), digest).unwrap();
    play(ticks, &mut recorder, meter);
    let bytes = meter.time("to_recording and save", || {
        postcard::to_stdvec(&recorder.to_recording().unwrap()).unwrap()
    });
    let mut replay = meter.time("load and Replay::new", || {
        let recording: Recording<Control<()>> = postcard::from_bytes(&bytes).unwrap();
        Replay::new(Bytes::new(8), clock().time(), recording, digest).unwrap()
    });
    let mut clock = clock();
    (0..ticks).for_each(|_| {
        _ = meter.time("a frame of the replay", || clock.advance_by(FRAME, &mut replay))
    });
    assert_eq!(replay.outcome(), Some(Ok(())));
}

fn prediction(bytes: usize, meter: &mut Meter) {
    let (mut clock, inbox) = (clock(), Inbox::<()>::new());
    let mut me = Prediction::<_, ()>::new(Bytes::new(bytes), clock.time(), Ticks::new(120));
    for frame in 0..600 {
        meter.time("a frame", || clock.advance_by(FRAME, &mut me));
        if frame > 20 && frame % 3 == 0 {
            let receipt = inbox.receipt(clock.tick() - Ticks::new(12));
            assert!(
                meter
                    .time("a correction of 12 ticks", || me
                        .correct(receipt, |world| world.0[1] ^= 1))
                    .is_some()
            );
        }
    }
}

fn check(bytes: usize, meter: &mut Meter) {
    let check = DeterminismCheck::new(
        RATE,
        Ticks::new(1200),
        || Bytes::new(bytes),
        |world, _| world.clone(),
    );
    meter.time("the check", || check.run_and_diff().unwrap());
}
