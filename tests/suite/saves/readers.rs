//! Every type that deserializes, with a use of it that must not panic. The fuzzer shares this.

use std::fmt::Debug;
use std::hint::black_box;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwarp::hecs::{WorldSave, saved_components};
use tickwarp::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {}

saved_components! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    pub enum Part { Health(u32), Marker(Marker), Name(String) }
}

#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Postcard,
}

/// Reads bytes as one type, and tells whether they were valid.
pub type Reader = fn(Format, &[u8]) -> bool;

/// By the name of its golden files.
pub const READERS: &[(&str, Reader)] = &[
    ("tick", |f, b| read(f, b, |tick: Tick| tick + Ticks::MAX)),
    ("ticks", |f, b| read(f, b, |ticks: Ticks| ticks + Ticks::MAX)),
    ("tick-rate", |f, b| read(f, b, |rate| play(SimulationClock::new(ManualSource::new(), rate)))),
    ("time-scale", |f, b| read(f, b, use_scale)),
    ("slew", |f, b| read(f, b, |slew: Slew| assert!((0.9..=1.1).contains(&slew.as_f64())))),
    ("sim-time", |f, b| read(f, b, |time: SimTime| (time.secs_since(at(5)), time < at(u64::MAX)))),
    ("unique-stamp", |f, b| read(f, b, |stamp: UniqueStamp| stamp.to_string())),
    ("game-clock", |f, b| {
        read(f, b, |mut clock: GameClock| clock.step(&mut step_fn(|step| _ = step.unique_now())))
    }),
    ("clock-save-v1", |f, b| read(f, b, use_clock_save)),
    ("cooldown", |f, b| {
        read(f, b, |mut timer: Cooldown| {
            times().map(|now| (timer.progress(now), timer.try_trigger(now)))
        })
    }),
    ("interval", |f, b| read(f, b, use_interval)),
    ("interval-phased", |f, b| read(f, b, use_interval)),
    ("cadence", |f, b| {
        read(f, b, |mut gun: gameplay::Cadence| {
            times().map(|now| (gun.take_due(now), gun.take_held(now)))
        })
    }),
    ("game-time", |f, b| read(f, b, use_game_time)),
    ("lifetime", |f, b| {
        read(f, b, |life: gameplay::Lifetime| {
            (life.is_visible(use_scale(TimeScale::MAX)), times().map(|now| life.is_removable(now)))
        })
    }),
    ("timer-id", |f, b| read(f, b, |id| Scheduler::<()>::new().cancel(id))),
    ("scheduler-v1", |f, b| read(f, b, use_scheduler)),
    ("interpolated", |f, b| read(f, b, |value: Interpolated<[i32; 2]>| *value.get(at(0)))),
    ("cues", |f, b| read(f, b, use_cues)),
    ("history-v1", |f, b| read(f, b, use_history)),
    ("moment", |f, b| read(f, b, |moment: sync::Moment| assert!(moment.fraction() < 1.0))),
    ("reading", |f, b| read(f, b, use_reading)),
    ("inputs", |f, b| read(f, b, use_inputs)),
    ("receipt", |f, b| read(f, b, use_receipt)),
    ("header-v1", |f, b| read(f, b, |header| use_a_connection(Some(header), None))),
    ("packet-v1", |f, b| read(f, b, |packet| use_a_connection(None, Some(packet)))),
    ("sleepers", |f, b| read(f, b, |mut all: gameplay::Sleepers| all.next_awake(Tick::MAX, 3))),
    ("angle", |f, b| read(f, b, |angle: present::Angle| assert!(angle.degrees().abs() <= 180.0))),
    ("control", |f, b| read(f, b, use_each_control)),
    ("control-levels", |f, b| read(f, b, use_each_control)),
    ("controls", |f, b| read(f, b, use_controls)),
    ("controls-with-axes", |f, b| read(f, b, use_controls)),
    ("input", |f, b| read(f, b, |input: Input<u64>| assert!(input.fraction() < 1.0))),
    ("recording-v1", |f, b| read(f, b, use_recording)),
    ("recording-v2", |f, b| read(f, b, use_recording)),
    ("world-save-v1", |f, b| read(f, b, use_world_save)),
];

fn use_each_control(all: Vec<Control<char, u8>>) -> usize {
    let mut controls = Controls::new();
    all.into_iter().filter_map(|control| controls.apply(at(9), control)).count()
}

fn use_controls(mut controls: Controls<char>) {
    controls.apply::<()>(at(9), Control::Motion([i32::MAX; 2]));
    controls.apply::<()>(at(9), Control::ReleaseOthers { buttons: 1, axes: u32::MAX });
}

fn read<T: Serialize + DeserializeOwned + PartialEq + Debug, U>(
    format: Format,
    bytes: &[u8],
    put_to_use: impl FnOnce(T) -> U,
) -> bool {
    let value: Option<T> = match format {
        Format::Json => serde_json::from_slice(bytes).ok(),
        Format::Postcard => postcard::from_bytes(bytes).ok(),
    };
    let Some(value) = value else { return false };
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_stdvec(&value).unwrap()).unwrap(), value);
    black_box(put_to_use(value));
    true
}

fn at(tick: u64) -> SimTime {
    GameClock::new(TickRate::HZ_60).now() + Ticks::new(tick)
}

fn times() -> [SimTime; 4] {
    [0, 1000, u64::MAX, 3].map(at)
}

#[derive(Clone, PartialEq)]
struct Idle;

impl FixedStepper for Idle {
    fn step(&mut self, step: &mut Step) {
        step.unique_now();
    }

    fn coast(&mut self, _: SimTime, limit: Ticks) -> Ticks {
        limit
    }
}

impl<E> InputHandler<E> for Idle {
    fn handle(&mut self, _: Input<E>, _: &mut Step) {}
}

fn play(mut clock: SimulationClock<ManualSource>) -> PresentationInstant {
    clock.advance_by(std::time::Duration::from_millis(16), &mut Idle);
    clock.advance_by(std::time::Duration::MAX, &mut Idle);
    black_box(clock.time_until_next_tick());
    clock.render_time()
}

fn use_scale(scale: TimeScale) -> PresentationInstant {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    clock.set_time_scale(scale);
    play(clock)
}

fn use_clock_save(save: ClockSave) -> PresentationInstant {
    let mut clock = SimulationClock::new(ManualSource::new(), save.time().rate());
    clock.load(&save).unwrap();
    play(clock)
}

fn use_game_time(mut time: GameTime) {
    let instant = use_scale(TimeScale::MAX);
    for now in times() {
        black_box((
            time.elapsed(now),
            time.tick_reaching(now.tick()),
            time.elapsed_at(instant),
            time.dilated_at(instant),
        ));
        time.set_dilation(now, TimeScale::MAX);
    }
}

fn use_scheduler(mut timers: Scheduler<char>) {
    let id = timers.schedule_at(Tick::new(7), 'z');
    assert_eq!(timers.cancel(id), Some('z'));
    for _ in 0..50 {
        assert_eq!(timers.next_due(), timers.pop_due(Tick::MAX).map(|fired| fired.0));
    }
}

fn use_recording(recording: Recording<u64>) {
    let mut clock = SimulationClock::new(ManualSource::new(), recording.start().rate());
    clock.restore(recording.start().tick());
    if let Ok(mut replay) = Replay::new(Idle, clock.time(), recording, |_, _| 0) {
        clock.run_ticks(Ticks::MAX, &mut replay);
        assert!(replay.outcome().is_some());
    }
}

fn use_world_save(save: WorldSave<Part>) {
    let mut world = save.into_world();
    world.spawn((1_u32,));
    WorldSave::<Part>::capture_exact(&world).unwrap();
}

/// As the first reading, and among true ones.
fn use_reading(reading: sync::Reading) {
    let [mut server, mut client] =
        [(); 2].map(|()| SimulationClock::new(ManualSource::new(), TickRate::HZ_60));
    let (mut playout, mut lead) = (sync::Playout::new(TickRate::HZ_60), sync::InputLead::new());
    for frame in 0..12 {
        let (now, reading) =
            (client.source().now(), if frame % 6 < 2 { reading } else { server.reading() });
        lead.steer(&mut client);
        lead.observe_reading(now, reading);
        playout.observe_reading(reading, now);
        assert!(playout.render_time(now).unwrap().as_secs_f64().is_finite());
        black_box((playout.status(), lead.status()));
        for clock in [&mut server, &mut client] {
            clock.source().advance(std::time::Duration::from_millis(20));
            clock.advance(&mut Idle);
        }
    }
}

fn use_inputs(mut inputs: sync::Inputs<u64>) {
    let mut inbox = sync::Inbox::new();
    for now in times().map(SimTime::tick) {
        inbox.receive(inputs.oldest(3));
        while inbox.pop_due(now).is_some() {}
        inputs.confirm(inbox.receipt(now));
        _ = inputs.push(Input::new(now, 0));
    }
}

fn use_receipt(receipt: sync::Receipt) {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    let (mut me, mut queue) =
        (sync::Prediction::new(Idle, at(0), Ticks::new(60)), InputQueue::new());
    for _ in 0..3 {
        queue.push(7).unwrap();
        clock.run_ticks(Ticks::new(50), &mut queue.feed(&clock, &mut me));
        me.correct(receipt, |_| {});
    }
}

/// Each comes first, and again in the middle of a game.
fn use_a_connection(header: Option<sync::Header>, packet: Option<sync::Packet<char, u64>>) {
    let mut clock = SimulationClock::new(ManualSource::new(), TickRate::HZ_60);
    let (mut client, mut seat) =
        (sync::Client::new(Idle, clock.source().clone()), sync::Seat::<char, u64>::new());
    for frame in 0..12 {
        clock.source().advance(std::time::Duration::from_millis(50));
        clock.advance(&mut step_fn(|step| while seat.pop_due(step.tick()).is_some() {}));
        let false_header = header.filter(|_| frame % 8 == 0);
        client.receive(false_header.unwrap_or(seat.header(&clock)), 0.0, |_| {});
        _ = client.input(Control::Event(7));
        black_box((client.advance(), client.status()));
        let false_packet = packet.clone().filter(|_| frame % 8 == 0).map(|packet| {
            // Only a packet with the seat's ticket gets far.
            let mut packet = serde_json::json!(packet);
            if packet["inputs"]["restarts"] == 0 {
                packet["inputs"]["confirmed"] =
                    serde_json::json!(seat.header(&clock))["taken"].clone();
            }
            serde_json::from_value(packet).unwrap()
        });
        for packet in false_packet.into_iter().chain(std::iter::from_fn(|| client.poll_transmit()))
        {
            seat.receive(packet, &clock);
        }
    }
}

fn use_cues(mut cues: present::Cues<()>) -> usize {
    times().into_iter().for_each(|now| cues.raise(now, ()));
    present::CueReader::new().read(&cues, use_scale(TimeScale::MAX)).count()
}

/// Of integers, since a float that is read may be NaN and so unequal to itself.
fn use_history(mut history: present::History<i32>) -> Option<i32> {
    times().into_iter().for_each(|now| history.record(now, 0));
    history.sample_discrete(use_scale(TimeScale::MAX)).copied()
}

fn use_interval(mut timer: Interval) -> [(Ticks, u64); 4] {
    times().map(|now| (timer.remaining(now), timer.take_due(now)))
}
