use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::towers::*;
use crate::common::*;

/// In a pause in a wave, with a tower just built.
fn played() -> App {
    let mut app = towers();
    order(&mut app, Order::Build(1));
    play(&mut app, 80);
    clock(&mut app).set_paused(true);
    order(&mut app, Order::Build(2));
    play(&mut app, 1);
    app
}

fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 8);
    file.extend(xxh3_64(&file).to_le_bytes());
    file
}

#[test]
fn the_golden_save_is_written_alike_and_plays_on_in_an_app_with_other_ids() {
    let (mut first, path) =
        (played(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/game-v1.tickbevy"));
    let written = first.world_mut().save_game();
    if std::env::var_os("ADD_GOLDEN").is_some() && !std::fs::exists(path).unwrap() {
        std::fs::write(path, &written).unwrap();
    }
    assert_eq!(std::fs::read(path).unwrap(), written);

    let mut second = towers();
    second.world_mut().spawn_batch((0..77).map(Sprite)).count();
    second.world_mut().load_game(&written).unwrap();
    assert_eq!(
        (tick(&second), all::<Tower>(&mut second).len(), state(&second)),
        (80, 2, Some(Pace::Late))
    );
    clock(&mut first).set_paused(false);
    for app in [&mut first, &mut second] {
        order(app, Order::Build(3));
        clock(app).pause_at(Tick::new(170)).unwrap();
        play(app, 99);
    }
    assert_eq!(second.world_mut().save_game(), first.world_mut().save_game());
}

#[test]
fn a_bad_save_is_refused_and_changes_nothing() {
    let (file, mut app) = (played().world_mut().save_game(), towers());
    play(&mut app, 20);
    let before = (app.world_mut().save_game(), clock(&mut app).era());
    let mut refusal = |bytes: &[u8]| app.world_mut().load_game(bytes).unwrap_err().to_string();
    for index in 8..file.len() {
        let mut flipped = file.clone();
        flipped[index] ^= 1 << (index % 8);
        assert!(
            refusal(&flipped).contains("damaged") && refusal(&file[..index]).contains("damaged")
        );
    }
    assert!(refusal(b"{}").contains("not a saved game"));
    assert!(refusal(&resealed([&file[..8], &[2], &file[9..]].concat())).contains("newer"));
    let mut faster = unstarted();
    time::<Fixed>(&mut faster).set_timestep_hz(60.0);
    assert!(refusal(&faster.world_mut().save_game()).contains("60 Hz"));
    assert_eq!((app.world_mut().save_game(), clock(&mut app).era()), before);
}

#[test]
fn no_change_behind_the_checksum_panics_a_load() {
    let file = played().world_mut().save_game();
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    let mut app = unstarted();
    app.update();
    for _ in 0..3000 {
        let mut bytes = file.clone();
        bytes[rng.usize(8..file.len() - 8)] = *rng.choice(&[0, 1, 2, 3, 127, 255]).unwrap();
        let outcome = app.world_mut().load_game(&resealed(bytes));
        outcomes[usize::from(outcome.is_ok())] += 1;
        app.world_mut().load_game(&file).unwrap();
    }
    assert!(outcomes.iter().all(|count| *count > 300), "{outcomes:?}");
}

mod old {
    use super::*;

    #[derive(Component, Clone, Serialize, Deserialize)]
    pub struct Health(pub u8);

    #[derive(Resource, Clone, Serialize, Deserialize)]
    pub struct Gold(pub u8);
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Health(u8, u8);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Gems(u8);

#[test]
fn types_go_by_name_and_an_upgrade_changes_them() {
    let mut old = app(50.0);
    old.save_resource::<old::Gold>().save_component::<old::Health>().insert_resource(old::Gold(7));
    old.world_mut().spawn((Saved::default(), old::Health(9)));
    let file = old.world_mut().save_game();
    let refusal = |app: &mut App| app.world_mut().load_game(&file).unwrap_err().to_string();

    let mut new = app(50.0);
    assert!(refusal(new.save_component::<Health>()).contains("has `Gold`"));
    assert!(
        refusal(new.add_save_upgrade(|save| save.rename("Gold", "Gems")).save_resource::<Gems>())
            .contains("`Health` cannot be read")
    );
    new.add_save_upgrade(|save| save.convert("Health", |old::Health(left)| Health(left, 10)));
    assert!(
        refusal(new.save_component::<Creep>().save_resource::<Purse>()).contains("lacks `Creep`")
    );
    new.add_save_upgrade(|save| {
        save.add_component("Creep");
        save.add_value("Purse", Purse { gold: 5, ..Purse::default() });
        Ok(())
    });
    for bytes in [Some(file.clone()), None] {
        let bytes = bytes.unwrap_or_else(|| new.world_mut().save_game());
        new.world_mut().load_game(&bytes).unwrap();
        let health = all::<Health>(&mut new)[0];
        assert_eq!(
            (new.world().get(health), new.world().resource::<Gems>().0, purse(&new).gold),
            (Some(&Health(9, 10)), 7, 5)
        );
    }
    assert!(
        old.world_mut()
            .load_game(&new.world_mut().save_game())
            .unwrap_err()
            .to_string()
            .contains("newer")
    );
}

#[test]
fn two_types_of_one_name_keep_apart_in_any_order() {
    let (mut first, mut second) = (app(50.0), app(50.0));
    first.save_component::<Health>().save_component::<old::Health>();
    second.save_component::<old::Health>().save_component::<Health>();
    first.world_mut().spawn((Saved::default(), Health(1, 2), old::Health(3)));
    second.world_mut().load_game(&first.world_mut().save_game()).unwrap();
    assert_eq!(digest(&mut second), digest(&mut first));
}
