use bevy_tickwarp::testing::check_app;
use rstest::rstest;
use serde::{Deserialize, Serialize};

use super::towers::*;
use crate::common::*;

fn check(plant: fn(&mut App)) -> Result<(), String> {
    let new_app = || {
        let mut app = unstarted();
        app.add_systems(Startup, |mut orders: InputWriter<Order>| {
            [(0, 1), (30, 2), (55, 3)]
                .into_iter()
                .for_each(|(tick, kind)| orders.push_for(Tick::new(tick), Order::Build(kind)));
        });
        plant(&mut app);
        app
    };
    check_app(new_app, Ticks::new(110), World::digest).map_err(|found| found.to_string())
}

#[test]
fn the_game_passes() {
    check(|_| {}).unwrap();
}

fn an_unmarked_entity(app: &mut App) {
    #[derive(Resource, Clone, Serialize, Deserialize)]
    struct Favourite(Entity);

    let note = |tower: On<Add<Tower>>, mut commands: Commands| {
        commands.insert_resource(Favourite(tower.entity))
    };
    app.save_resource::<Favourite>().add_observer(note);
}

fn added(app: &mut App) {
    app.add_systems(FixedPostUpdate, |new: Query<(), Added<Tower>>, mut purse: ResMut<Purse>| {
        purse.gold -= new.iter().count() as i64
    });
}

#[rstest]
#[case(an_unmarked_entity, &["in `Favourite`", "`#[entities]`"])]
#[case(added, &["`Added`"])]
#[case(|app: &mut App| _ = app.add_rewind::<Order>(10), &["a seek failed", "budget"])]
#[case(|app: &mut App| _ = app.add_systems(FixedLast, |_: Res<ButtonInput<KeyCode>>| {}), &["`ButtonInput`"])]
#[case(|app: &mut App| _ = app.add_systems(FixedLast, (|| {}).run_if(bevy_input::common_conditions::input_pressed(KeyCode::KeyA))), &["`ButtonInput`"])]
fn the_check_finds(#[case] plant: fn(&mut App), #[case] words: &[&str]) {
    let message = check(plant).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}
