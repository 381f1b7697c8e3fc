//! No value of a header or a packet does lasting harm.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;

fn numbers(value: &Value, path: String) -> Vec<(String, u64)> {
    let inner = |key: &dyn std::fmt::Display, value| numbers(value, format!("{path}/{key}"));
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| inner(key, value)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(key, value)| inner(&key, value)).collect()
        }
        _ => value.as_u64().map(|number| (path.clone(), number)).into_iter().collect(),
    }
}

const CHANGES: [fn(u64) -> u64; 8] = [
    |_| 0,
    |number| number.wrapping_sub(1),
    |number| number + 1,
    |number| number + 30,
    |number| number + 600,
    |number| number + 2_000_000_000,
    |_| u32::MAX.into(),
    |_| u64::MAX,
];

fn changed<T: Serialize + DeserializeOwned>(
    value: &T,
    path: &str,
    change: fn(u64) -> u64,
) -> Option<T> {
    let mut value = json!(value);
    let field = value.pointer_mut(path)?;
    *field = change(field.as_u64()?).into();
    serde_json::from_value(value).ok()
}

/// Shots are on their way, and the newest header and packet are about to arrive.
fn busy() -> (Game, Header, Packet<char, u32>) {
    let mut game = Game::settled(40);
    game.input(Control::Press('d'));
    for _ in 0..11 {
        game.shoot();
        game.play(10);
    }
    let header = game.down.receive(Duration::MAX).last().unwrap().0;
    let packet = game.up.receive(Duration::MAX).last().unwrap();
    (game, header, packet)
}

fn assert_recovers(mut game: Game, what: &str) {
    println!("{what}");
    game.play(2000);
    let (joins, late) = (game.joins, game.server.seat.late());
    game.corrections = 0;
    game.assert_shots_arrive();
    game.server.hero.state.place += 1;
    game.play(300);
    let (own, view) = game.offsets();
    assert_eq!((game.joins, game.server.seat.late(), game.corrections), (joins, late, 1), "{what}");
    assert!((0.0..0.2).contains(&own) && (0.0..0.2).contains(&view), "{what}: {own}, {view}");
    assert!(game.server.hero.controls.is_held(&'d'), "{what}");
}

#[test]
fn no_number_in_a_header_does_lasting_harm() {
    let fields = numbers(&json!(busy().1), String::new());
    assert!(fields.len() > 12);
    for (path, _) in fields {
        for (kind, change) in CHANGES.into_iter().enumerate() {
            let (mut game, header, _) = busy();
            if let Some(header) = changed(&header, &path, change) {
                game.down.send(game.now, (header, game.server.hero.state));
                assert_recovers(game, &format!("{path}, change {kind}"));
            }
        }
    }
}

#[test]
fn no_number_in_a_packet_does_lasting_harm() {
    let fields = numbers(&json!(busy().2), String::new());
    assert!(fields.len() > 12);
    for (path, _) in fields
        .into_iter()
        .filter(|(path, _)| !path.contains("events/") || path.contains("events/1/"))
    {
        for (kind, change) in CHANGES.into_iter().enumerate() {
            let (mut game, _, packet) = busy();
            if let Some(packet) = changed(&packet, &path, change) {
                game.up.send(game.now, packet);
                assert_recovers(game, &format!("{path}, change {kind}"));
            }
        }
    }
}

#[rstest::rstest]
#[case::far_ahead("/reading/time/tick", |tick| tick + 600)]
#[case::a_wrong_start("/reading/era_start/tick", |tick| tick + 1)]
#[case::a_start_that_explains_it("/reading/era_start/tick", |tick| tick + 139)]
#[case::a_start_at_another_rate("/reading/era_start/rate", |rate| rate + 1)]
#[case::another_seat("/seat", |seat| seat ^ 1)]
fn one_wrong_header_is_doubted_and_causes_no_join(
    #[case] path: &str,
    #[case] change: fn(u64) -> u64,
) {
    let (mut game, header, _) = busy();
    assert!(
        !game
            .client
            .receive(changed(&header, path, change).unwrap(), 0.0, |_| panic!("it is in doubt"))
    );
    game.play(1000);
    assert_eq!((game.joins, &game.server.shots), (1, &game.fired));
}

#[test]
fn a_packet_with_a_wrong_name_doubles_no_shot() {
    let (mut game, _, packet) = busy();
    game.up.send(game.now, packet.clone());
    game.play(100);
    game.server.seat.receive(
        changed(&packet, "/inputs/confirmed", |bits| bits ^ 1 << 20).unwrap(),
        &game.clock,
    );
    game.play(1000);
    assert_eq!(game.server.shots, game.fired);
}

#[test]
fn a_seat_holds_a_bounded_number_of_buttons() {
    let mut game = Game::settled(40);
    let buttons = || (1000..1300).filter_map(char::from_u32);
    buttons().for_each(|button| game.input(Control::Press(button)));
    game.assert_shots_arrive();
    assert_eq!(buttons().filter(|button| game.server.hero.controls.is_held(button)).count(), 128);
}
