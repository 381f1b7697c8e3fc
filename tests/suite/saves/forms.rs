use rstest::rstest;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwarp::*;

use crate::common::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Settings {
    rate: TickRate,
    scale: TimeScale,
}

#[rstest]
#[case("rate = 60\nscale = 2", "60", 2.0)]
#[case("rate = 60.0\nscale = 0.1", "60", 0.1)]
#[case("rate = \"60000/1001\"\nscale = 1e9", "60000/1001", 1e9)]
#[case("rate = \" 120 / 2 Hz\"\nscale = 0", "60", 0.0)]
fn settings_read_as_typed_and_round_trip(
    #[case] text: &str,
    #[case] rate: TickRate,
    #[case] factor: f64,
) {
    let settings = Settings { rate, scale: scale(factor) };
    assert_eq!(toml::from_str::<Settings>(text).unwrap(), settings);
    assert_eq!(toml::from_str::<Settings>(&toml::to_string(&settings).unwrap()).unwrap(), settings);
    assert_eq!(serde_json::from_value::<Settings>(json!(settings)).unwrap(), settings);
    assert_eq!(
        postcard::from_bytes::<Settings>(&postcard::to_stdvec(&settings).unwrap()).unwrap(),
        settings
    );
}

#[rstest]
#[case("rate = 0\nscale = 1", "zero ticks")]
#[case("rate = -60\nscale = 1", "a whole number")]
#[case("rate = 59.94\nscale = 1", "60000/1001")]
#[case("rate = \"60/0\"\nscale = 1", "zero seconds")]
#[case("rate = 4294967356\nscale = 1", "1 MHz")]
#[case("rate = true\nscale = 1", "a tick rate such as")]
#[case("rate = 60\nscale = -1", "negative")]
#[case("rate = 60\nscale = nan", "NaN")]
fn bad_settings_name_their_fault(#[case] text: &str, #[case] fault: &str) {
    let message = toml::from_str::<Settings>(text).unwrap_err().to_string();
    assert!(message.contains(fault), "{message}");
}

#[test]
fn binary_forms_are_validated_too() {
    assert!(postcard::from_bytes::<TickRate>(&[60, 0]).is_err());
    let too_large = postcard::to_stdvec(&(10_u64.pow(18) + 1)).unwrap();
    assert!(postcard::from_bytes::<TimeScale>(&too_large).is_err());
}

/// Checks that `value` is refused, with `fault` in the message, once `pointer` holds `bad`.
#[track_caller]
fn assert_refused<T: Serialize + DeserializeOwned>(
    value: &T,
    pointer: &str,
    bad: Value,
    fault: &str,
) {
    let mut saved = json!(value);
    *saved.pointer_mut(pointer).unwrap() = bad;
    let message =
        serde_json::from_value::<T>(saved).err().expect("it should be refused").to_string();
    assert!(message.contains(fault), "{message}");
}

#[test]
fn an_invalid_clock_or_timer_is_refused() {
    let save = clock(60).save();
    assert_refused(&save, "/version", json!(2), "version 2 is newer");
    assert_refused(&save, "/version", json!(0), "no such format version");
    assert_refused(&save, "/sequence", json!(u64::MAX), "too large");
    assert_refused(&GameClock::new(hz(60)), "/rate", json!(0), "zero ticks");
    assert_refused(&take_a_stamp(&mut clock(60)), "", json!("5#0 at 60 Hz"), "a sequence from 1");
    assert_refused(
        &Interval::new(at(0), Ticks::ONE).unwrap(),
        "/period",
        json!(0),
        "period is zero",
    );

    let mut time = GameTime::new(at(0));
    assert_refused(&time, "/billionths", json!(1_000_000_000), "a whole tick or more");
    time.set_dilation(at(0), scale(0.5));
    time.set_dilation(at(1), scale(2.0));
    assert_refused(&time, "/ticks", json!(u64::MAX), "past the last tick");
}

#[test]
fn an_invalid_scheduler_is_refused() {
    let mut timers = Scheduler::new();
    timers.schedule_every(Tick::new(1), Ticks::new(9), 'a').unwrap();
    timers.schedule_at(Tick::new(5), 'b');
    assert_refused(&timers, "/timers/0/due", json!(2), "does not match its `due`");
    assert_refused(&timers, "/timers/0/due", json!(2), "whose id is \"1#0\"");
    timers.pop_due(Tick::new(1));
    assert_refused(&timers, "/next_serial", json!(2), "not below `next_serial`");
    assert_refused(&timers, "/timers/0/due", json!(11), "not in firing order");
    assert_refused(&timers, "/timers/0/serial", json!(2), "share a serial");
    assert_refused(&timers, "/timers/1/repeat/id", json!("1#1"), "share a serial");
    assert_refused(&timers, "/timers/1/repeat/id", json!("soon"), "a timer id such as");
    assert_refused(&timers, "/timers/1/repeat/period", json!(0), "period is zero");
}

#[test]
fn a_truncated_or_altered_recording_is_refused() {
    let (_, recording) = crate::replay::recordings::played();
    let shortened =
        |list: &str| json!(json!(recording)[list].as_array().unwrap().split_last().unwrap().1);
    assert_refused(&recording, "/inputs", shortened("inputs"), "truncated");
    assert_refused(&recording, "/checkpoints", shortened("checkpoints"), "truncated");
    assert_refused(&recording, "/checkpoints", json!([]), "truncated");
    assert_refused(&recording, "/version", json!(7), "version 7 is newer");
    assert_refused(&recording, "/checkpoints/1/tick", json!(0), "digests are out of order");
    assert_refused(&recording, "/inputs/1/tick", json!(0), "inputs are out of order");
    assert_refused(
        &recording,
        &format!("/inputs/{}/tick", recording.inputs().len() - 1),
        json!(600),
        "outside its ticks",
    );

    let bytes = postcard::to_stdvec(&recording).unwrap();
    assert!(
        (0..bytes.len()).all(|end| postcard::from_bytes::<Recording<u64>>(&bytes[..end]).is_err())
    );
}

#[test]
fn an_invalid_world_is_refused() {
    let save = super::golden::world_save();
    assert_refused(&save, "/free", json!([]), "missing or listed twice");
    assert_refused(&save, "/free/0", json!(u64::MAX), "missing or listed twice");
    assert_refused(&save, "/archetypes/1/kinds/0", json!("Mana"), "unknown component, `Mana`");
    assert_refused(
        &save,
        "/archetypes/2/entities/0/1/1",
        json!({"Health": 77}),
        "exactly the components",
    );
    assert_refused(
        &save,
        "/archetypes/2/entities/0/1",
        json!([{"Health": 9}]),
        "exactly the components",
    );
    assert_refused(&save, "/archetypes/2/kinds/1", json!("Health"), "exactly the components");
}

#[test]
fn ids_can_be_the_keys_of_a_json_map() {
    use std::collections::BTreeMap;

    let id = Scheduler::new().schedule_at(Tick::new(90), ());
    let maps = BTreeMap::from([(take_a_stamp(&mut clock(60)), BTreeMap::from([(id, 7)]))]);
    let text = serde_json::to_string(&maps).unwrap();
    assert_eq!(text, r#"{"0#1 at 60 Hz":{"90#0":7}}"#);
    assert_eq!(serde_json::from_str::<BTreeMap<_, _>>(&text).unwrap(), maps);
}

/// What `JSON.stringify(JSON.parse(text))` makes of each number.
fn through_javascript(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().unwrap().to_string().parse().unwrap(),
        Value::Array(items) => items.into_iter().map(through_javascript).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (name, through_javascript(value))).collect()
        }
        other => other,
    }
}

#[rstest]
fn a_recording_survives_javascript(#[values(0, (1 << 53) - 50, 1 << 63)] start: u64) {
    for digest in [Farm::digest, |_: &Farm, _| 0] {
        let recording = super::golden::recording(start, digest);
        assert_eq!(
            serde_json::from_value(through_javascript(json!(recording))).ok(),
            Some(recording)
        );
    }
}

#[test]
fn a_version_1_recording_with_large_digests_still_opens() {
    let recording = super::golden::recording(0, Farm::digest);
    let mut saved = json!(recording);
    assert_eq!(std::mem::replace(&mut saved["version"], json!(1)), 2);
    for checkpoint in saved["checkpoints"].as_array_mut().unwrap() {
        checkpoint["digest"] = checkpoint["digest"].as_str().unwrap().parse().unwrap();
    }
    assert_eq!(serde_json::from_value(saved).ok(), Some(recording));
}

#[test]
fn a_newer_save_is_refused_whichever_field_is_read_first() {
    let text = "version = 2\nrate = 60\ntick = \"soon\"\nsequence = 0";
    assert!(toml::from_str::<ClockSave>(text).is_err());
    let text = r#"{"version": 2, "rate": 60, "tick": "soon", "sequence": 0}"#;
    assert!(serde_json::from_str::<ClockSave>(text).unwrap_err().to_string().contains("newer"));
}

#[test]
fn toml_takes_an_empty_struct_where_it_refuses_a_unit() {
    fn written<E: Serialize>(event: E) -> Result<String, toml::ser::Error> {
        let mut timers = Scheduler::new();
        timers.schedule_at(Tick::ZERO, event);
        toml::to_string(&timers)
    }
    assert!(written(()).unwrap_err().to_string().contains("unit"));
    let text = written(super::readers::Marker {}).unwrap();
    assert_eq!(toml::from_str::<Scheduler<super::readers::Marker>>(&text).unwrap().len(), 1);
}

#[test]
fn an_invalid_lifetime_is_refused() {
    let mut life = gameplay::Lifetime::new(at(5));
    life.end(at(9));
    assert_refused(&life, "/until/tick", json!(2), "ends before it begins");
}

#[rstest]
fn a_lifetime_at_the_end_of_time_opens_after_any_change_of_rate(
    #[values(1, 10, 60, 1000)] born_at: u32,
    #[values(1, 60)] ended_at: u32,
    #[values(1, 30, 1000)] new_rate: u32,
    #[values(0, 3)] early: u64,
) {
    let last = |rate| SimTime::new(Tick::MAX - Ticks::new(early), hz(rate));
    let mut life = Lifetime::new(last(born_at));
    life.end(last(ended_at));
    gameplay::ChangeRate::change_rate(&mut life, gameplay::RateChange::new(hz(60), hz(new_rate)));
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&life).unwrap()), Ok(life));
}

#[test]
fn an_invalid_history_or_moment_is_refused() {
    let mut history = present::History::new(2);
    [3, 4].into_iter().for_each(|tick| history.insert(at(tick), 0));
    assert_refused(&history, "/capacity", json!(1), "more than its capacity");
    assert_refused(&history, "/rate", json!(null), "a rate only if");
    assert_refused(&history, "/entries/1/tick", json!(3), "out of order");
    assert_refused(&sync::Moment::default(), "/billionths", json!(1_000_000_000), "a whole tick");
}

#[test]
fn an_angle_that_is_no_number_is_refused() {
    assert!(
        ron::from_str::<present::Angle>("NaN").unwrap_err().to_string().contains("NaN or infinite")
    );
}
