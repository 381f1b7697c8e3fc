//! Saves keep opening: the files in `tests/golden` are never edited. A new format version adds
//! files, which `ADD_GOLDEN=1` writes, and keeps a test that the old ones still open.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwarp::hecs::WorldSave;
use tickwarp::input::{Control, Controls};
use tickwarp::*;

use super::formats::survives_every_format;
use super::readers::{Marker, Part, READERS};
use crate::common::*;

pub fn path(name: &str, extension: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "golden", &format!("{name}.{extension}")].iter().collect()
}

#[track_caller]
fn check<T: Clone + Serialize + DeserializeOwned + PartialEq + Debug>(
    name: &'static str,
    value: T,
) -> &'static str {
    survives_every_format(&value);
    check_files(name, value)
}

#[track_caller]
fn check_files<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    name: &'static str,
    value: T,
) -> &'static str {
    let (json, binary) = (path(name, "json"), path(name, "postcard"));
    let bytes = postcard::to_stdvec(&value).unwrap();
    if std::env::var_os("ADD_GOLDEN").is_some() && !json.exists() {
        fs::write(&json, serde_json::to_string_pretty(&value).unwrap() + "\n").unwrap();
        fs::write(&binary, &bytes).unwrap();
    }
    let (json, binary) = (fs::read(json).unwrap(), fs::read(binary).unwrap());
    for read in
        [serde_json::from_slice::<T>(&json).unwrap(), postcard::from_bytes(&binary).unwrap()]
    {
        assert_eq!(read, value, "{name}");
        // All `Cues` are equal, so only what is written again shows that they were read.
        assert_eq!(postcard::to_stdvec(&read).unwrap(), bytes, "{name}");
    }
    assert_eq!(
        serde_json::json!(value),
        serde_json::from_slice::<serde_json::Value>(&json).unwrap(),
        "{name}"
    );
    assert_eq!(bytes, binary, "{name}");

    name
}

pub fn world_save() -> WorldSave<Part> {
    let mut world = ::hecs::World::new();
    let gone = world.spawn((Marker {},));
    world.spawn((9_u32, String::from("hero")));
    world.spawn((3_u32, Marker {}));
    world.despawn(gone).unwrap();
    WorldSave::capture_exact(&world).unwrap()
}

/// Two inputs in 100 ticks.
pub fn recording(start: u64, digest: fn(&Farm, SimTime) -> u64) -> Recording<u64> {
    let (mut clock, mut queue) = (clock(60), InputQueue::new());
    clock.restore(Tick::new(start));
    let idle = Farm { harvests: Scheduler::new(), ..Farm::new() };
    let mut recorder = Recorder::new(idle, clock.time(), Ticks::new(64), digest).unwrap();
    queue.push(7).unwrap();
    queue.push_at(ms(1025), 8).unwrap();
    clock.run_ticks(Ticks::new(100), &mut queue.feed(&clock, &mut recorder));
    recorder.to_recording().unwrap()
}

fn reading() -> sync::Reading {
    let mut clock = clock(60);
    clock.restore(Tick::new(600));
    clock.set_time_scale(scale(0.25));
    frame(&mut clock, ms(150), &mut Stepping);
    clock.source().advance(ms(60));
    // No two clocks have the same number for an era.
    let mut fields = serde_json::json!(clock.reading());
    fields["era_number"] = 1.into();
    serde_json::from_value(fields).unwrap()
}

/// No two connections have the same identities, so those are written out.
fn connection() -> (sync::Inputs<u64>, sync::Receipt, sync::Header, sync::Packet<char, u64>) {
    use serde_json::{from_value, json};

    let input = recording(100, |_, _| 0).inputs()[1];
    let inputs = json!({ "restarts": 1, "confirmed": 1, "closed": 80, "events": [input] });
    let (postmark, taken) =
        (json!({ "client": 7, "sent": 5_000_000 }), (3_u64 << 35) + (2 << 17) + 1);
    let spread = json!({ "packets": 3, "micros_less": 200, "micros_more": 900 });
    let echo = json!({ "postmark": postmark, "spread": spread });
    let header =
        json!({ "version": 1, "seat": 4, "reading": reading(), "taken": taken, "echo": echo });
    let events =
        [Control::Press('w'), Control::Event(8)].map(|control| Input::new(Tick::new(605), control));
    let sent = json!({ "restarts": 0, "confirmed": taken, "closed": 0, "events": events });
    let packet =
        json!({ "version": 1, "postmark": postmark, "total": 2, "skipped": 0, "inputs": sent });
    (
        from_value(inputs).unwrap(),
        from_value(json!({ "tick": 91, "taken": 1 })).unwrap(),
        from_value(header).unwrap(),
        from_value(packet).unwrap(),
    )
}

#[test]
fn inputs_from_before_connections_had_identities_are_still_taken() {
    let (mut inputs, mut inbox) = (connection().0, sync::Inbox::new());
    inbox.receive(inputs.clone());
    assert_eq!(inbox.pop_due(Tick::new(161)).map(Input::into_event), Some(8));
    inputs.confirm(inbox.receipt(Tick::new(162)));
    assert!(inputs.is_empty());
}

#[test]
fn every_saved_type_matches_its_golden_files() {
    let mut clock = clock(60);
    clock.restore(Tick::new(123_456));
    let stamp = take_a_stamp(&mut clock);
    let mut game_clock = GameClock::new(TickRate::HZ_64);
    game_clock.advance_sim_step();
    game_clock.unique_now();
    let mut cooldown = Cooldown::new(Ticks::new(30));
    cooldown.try_trigger(at(12));
    let mut time = GameTime::new(at(10));
    time.set_dilation(at(20), scale(0.25));
    time.set_dilation(at(23), scale(1.5));
    let mut timers = Scheduler::new();
    timers.schedule_every(Tick::new(2), Ticks::new(10), 'r').unwrap();
    let id = timers.schedule_at(Tick::new(5), 'o');
    timers.pop_due(Tick::new(2));
    let mut lifetime = gameplay::Lifetime::new(at(3));
    lifetime.end(at(8));
    let mut history = present::History::new(4);
    history.insert(at(3), 15);
    history.insert_teleport(at(6), 90);
    let mut controls = Controls::new();
    for control in [Control::<_>::Press('w'), Control::Motion([3, -4])] {
        controls.apply(at(9), control);
    }
    let mut with_axes = controls.clone();
    with_axes.apply::<()>(at(9), Control::Axis('x', -7));
    let (inputs, receipt, header, packet) = connection();

    let checked = BTreeSet::from([
        check("tick", Tick::new(300)),
        check("ticks", Ticks::new(70_000)),
        check("tick-rate", TickRate::from_ratio(60_000, 1001).unwrap()),
        check("time-scale", scale(0.125)),
        check("slew", Slew::from_f64(1.025).unwrap()),
        check("sim-time", at(90)),
        check("unique-stamp", stamp),
        check("game-clock", game_clock),
        check("clock-save-v1", clock.save()),
        check("cooldown", cooldown),
        check("interval", Interval::new(at(5), Ticks::new(300)).unwrap()),
        check("interval-phased", Interval::first_due_at(Tick::new(2), Ticks::new(6)).unwrap()),
        check("cadence", gameplay::Cadence::new(at(5), TickRate::ratio(800, 60))),
        check("lifetime", lifetime),
        check("game-time", time),
        check("timer-id", id),
        check("scheduler-v1", timers),
        check("interpolated", Interpolated::new([3, -4])),
        check("cues", present::Cues::<()>::with_limits(ms(1500), 64)),
        check("history-v1", history),
        check("moment", sync::Moment::new(Tick::new(90), 0.25)),
        check("reading", reading()),
        check("inputs", inputs),
        check("receipt", receipt),
        check("header-v1", header),
        check("packet-v1", packet),
        check("angle", present::Angle::from_radians(-1.5)),
        check(
            "control",
            vec![
                Control::Press('w'),
                Control::Release('w'),
                Control::Motion([3, -4]),
                Control::Event(7_u8),
            ],
        ),
        check("controls", controls),
        check("controls-with-axes", with_axes),
        check(
            "control-levels",
            vec![
                Control::<_, u8>::Hold('w'),
                Control::Axis('x', -7),
                Control::ReleaseOthers { buttons: 1, axes: 1 },
            ],
        ),
        check("input", recording(0, |_, _| 0).inputs()[1]),
        check("recording-v1", recording(0, |_, _| 0)),
        check("recording-v2", recording(1 << 60, |_, now| !now.tick().get())),
        check_files("sleepers", gameplay::Sleepers::new()),
        check_files("world-save-v1", world_save()),
    ]);
    assert_eq!(checked, READERS.iter().map(|reader| reader.0).collect());
}

/// With no `Marker {}`, since RON cannot read an empty struct back inside a buffered type.
#[test]
fn a_world_survives_every_format() {
    let mut world = ::hecs::World::new();
    let [gone, _] = [world.spawn((1_u32,)), world.spawn((9_u32, String::from("hero")))];
    world.despawn(gone).unwrap();
    survives_every_format(&WorldSave::<Part>::capture_exact(&world).unwrap());
}
