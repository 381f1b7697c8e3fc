//! What a load does to entities.

use bevy_ecs::entity_disabling::Disabled;
use rstest::rstest;
use serde::{Deserialize, Serialize};

use super::towers::*;
use crate::common::*;

#[test]
fn a_load_keeps_what_is_in_both_and_undoes_what_observers_do() {
    let mut app = towers();
    (1..=2).for_each(|kind| order(&mut app, Order::Build(kind)));
    play(&mut app, 60);
    let (file, state, towers) =
        (app.world_mut().save_game(), digest(&mut app), all::<Tower>(&mut app));
    let second = *app.world().get::<Saved>(towers[1]).unwrap();
    order(&mut app, Order::Sell(second));
    order(&mut app, Order::Build(3));
    play(&mut app, 50);
    heard(&mut app);

    app.world_mut().load_game(&file).unwrap();
    let loaded = all::<Tower>(&mut app);
    assert_eq!(
        (digest(&mut app), loaded[0], purse(&app).newest),
        (state, towers[0], Some(loaded[1]))
    );
    assert_eq!(
        Some(all::<Creep>(&mut app)[0]),
        app.world().get::<Tower>(loaded[0]).unwrap().target
    );
    let mut sprites: Vec<_> =
        app.world_mut().query::<&Sprite>().iter(app.world()).map(|sprite| sprite.0).collect();
    sprites.sort_unstable();
    play(&mut app, 3);
    assert_eq!((sprites, all::<Banner>(&mut app).len(), heard(&mut app)), (vec![1, 2], 1, vec![]));
    assert_eq!(app.world().timeline_span(), Some(Tick::new(60)..Tick::new(63)));
}

#[test]
fn an_entity_of_another_future_is_not_taken_for_the_saved_one() {
    let mut app = towers();
    let start = app.world_mut().save_game();
    let files = [1, 2].map(|kind| {
        app.world_mut().load_game(&start).unwrap();
        order(&mut app, Order::Build(kind));
        play(&mut app, 5);
        app.world_mut().save_game()
    });
    app.world_mut().load_game(&files[0]).unwrap();
    assert_eq!(app.world_mut().query::<&Sprite>().single(app.world()).unwrap().0, 1);
}

#[test]
fn a_load_drops_the_input_that_waits() {
    let mut app = towers();
    let file = app.world_mut().save_game();
    order(&mut app, Order::Build(1));
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Space);
    frame(&mut app, ms(1));
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
    app.world_mut().load_game(&file).unwrap();
    play(&mut app, 3);
    assert_eq!((all::<Tower>(&mut app), purse(&app).jumps, purse(&app).held), (vec![], 0, 3));
}

#[test]
fn saved_children_keep_their_order_and_unsaved_ones_stay() {
    let mut app = app(50.0);
    let world = app.save_component::<Creep>().world_mut();
    let (map, look) = (world.spawn(Sprite(0)).id(), world.spawn(Sprite(1)).id());
    let [parent, a, b, c] =
        [0, 1, 2, 3].map(|age| world.spawn((Saved::default(), Creep(age))).id());
    world.entity_mut(parent).insert(ChildOf(map)).add_children(&[c, look, a, b]);
    world.entity_mut(b).insert(Disabled);
    let file = world.save_game();

    let newcomer = world.spawn((Saved::default(), ChildOf(parent))).add_child(c).id();
    world.entity_mut(b).remove::<Disabled>();
    world.despawn(a);
    world.load_game(&file).unwrap();
    let children = world.get::<Children>(parent).unwrap().to_vec();
    let saved: Vec<_> =
        children.iter().filter_map(|child| Some(world.get::<Creep>(*child)?.0)).collect();
    assert_eq!(
        (saved, children.contains(&look), children.contains(&c)),
        (vec![3, 1, 2], true, true)
    );
    assert_eq!(world.get::<ChildOf>(parent), Some(&ChildOf(map)));
    assert!(world.get_entity(newcomer).is_err() && world.get::<Disabled>(b).is_some());
    assert_eq!(world.save_game(), file);
}

#[test]
fn a_link_to_a_dead_or_unsaved_entity_loads_as_a_dead_id() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(immutable)]
    struct Links(#[entities] Vec<Entity>);

    let mut app = app(50.0);
    let world = app.save_component::<Links>().world_mut();
    let (unsaved, dead, saved) = (
        world.spawn(Sprite(0)).id(),
        world.spawn(Saved::default()).id(),
        world.spawn(Saved::default()).id(),
    );
    world.despawn(dead);
    world.entity_mut(saved).insert(Links(vec![unsaved, dead, saved]));
    let file = world.save_game();
    world.load_game(&file).unwrap();
    let alive: Vec<_> = world
        .get::<Links>(saved)
        .unwrap()
        .0
        .iter()
        .map(|link| world.get_entity(*link).is_ok())
        .collect();
    assert_eq!(alive, [false, false, true]);
}

#[test]
fn a_drawn_transform_is_not_state_and_a_timeline_can_be_made_of_saves() {
    let mut app = unstarted();
    app.save_component::<Transform>().add_timeline::<Order>(
        1 << 24,
        World::save_game,
        |world, bytes| world.load_game(bytes).unwrap(),
    );
    let mut app = started(app);
    play(&mut app, 70);
    let state = digest(&mut app);
    frame(&mut app, ms(7));
    assert_eq!(digest(&mut app), state);
    play(&mut app, 70);
    seek(&mut app, 70);
    assert_eq!(digest(&mut app), state);
}

/// Its new game has gold from the first `OnEnter`, and a creep from `Startup`.
fn with_a_new_game() -> App {
    let mut app = unstarted();
    let spawn = |mut commands: Commands| _ = commands.spawn((Saved::default(), Creep(0)));
    app.add_systems(OnEnter(Phase::Building), |mut purse: ResMut<Purse>| purse.gold += 7)
        .add_systems(Startup, spawn)
        .add_rewind::<Order>(1 << 24);
    app
}

#[rstest]
fn startup_adds_nothing_to_a_game_that_was_loaded_before_it(#[values(0, 20, 80)] ticks: u32) {
    let (mut first, mut second) = (started(with_a_new_game()), with_a_new_game());
    play(&mut first, ticks);
    second.world_mut().load_game(&first.world_mut().save_game()).unwrap();
    assert_eq!(digest(&mut second), digest(&mut first));
    let creeps = all::<Creep>(&mut second);

    [&mut first, &mut second].into_iter().for_each(|app| order(app, Order::Build(1)));
    let mut second = started(second);
    assert_eq!(all::<Creep>(&mut second), creeps);
    [&mut first, &mut second].into_iter().for_each(|app| play(app, 60));
    assert_eq!((tick(&second), digest(&mut second)), (tick(&first), digest(&mut first)));
    seek(&mut second, u64::from(ticks) + 59);
}

#[test]
fn a_load_in_startup_takes_the_place_of_an_earlier_one() {
    let mut first = started(with_a_new_game());
    let [early, late] = [(); 2].map(|()| {
        play(&mut first, 10);
        first.world_mut().save_game()
    });
    let mut second = with_a_new_game();
    second.world_mut().load_game(&early).unwrap();
    second.add_systems(PostStartup, move |world: &mut World| world.load_game(&late).unwrap());
    assert_eq!(digest(&mut started(second)), digest(&mut first));
}

/// As the towers, but its creeps are spawned in two steps, and get a sprite of their age.
fn with_creeps_made_in_two_steps() -> App {
    let mut app = unstarted();
    let spawn = |In(age): In<u8>, mut commands: Commands| {
        commands.spawn(Saved::default()).insert(Creep(age.into()));
    };
    let dress = |added: On<Add<Creep>>, creeps: Query<&Creep>, mut commands: Commands| {
        commands.entity(added.entity).insert(Sprite(creeps.get(added.entity).unwrap().0 as u8));
    };
    app.add_input_handler(spawn).add_observer(dress).add_rewind::<Order>(1 << 24);
    started(app)
}

#[rstest]
fn what_is_inserted_right_after_the_spawn_tells_two_futures_apart(
    #[values(false, true)] is_paused: bool,
    #[values(false, true)] by_a_handler: bool,
) {
    let mut app = with_creeps_made_in_two_steps();
    clock(&mut app).set_paused(is_paused);
    let start = app.world_mut().save_game();
    let files = [1, 2].map(|age: u8| {
        app.world_mut().load_game(&start).unwrap();
        match by_a_handler {
            true => call(&mut app, move |mut ages: InputWriter<u8>| ages.push(age).unwrap()),
            false => _ = app.world_mut().spawn(Saved::default()).insert(Creep(age.into())),
        }
        play(&mut app, 5);
        app.world_mut().save_game()
    });
    let second = all::<Creep>(&mut app);
    app.world_mut().load_game(&files[1]).unwrap();
    assert_eq!(all::<Creep>(&mut app), second);
    app.world_mut().load_game(&files[0]).unwrap();
    assert_eq!(app.world_mut().query::<&Sprite>().single(app.world()).unwrap().0, 1);
}

#[rstest]
fn a_seek_keeps_an_entity_that_was_made_in_two_steps(#[values(0.3, 1.0, 7.0)] speed: f32) {
    let mut app = with_creeps_made_in_two_steps();
    let map = app.world_mut().spawn_empty().id();
    let adopt = move |new: Query<Entity, Added<Creep>>, mut commands: Commands| {
        new.iter().for_each(|creep| _ = commands.entity(creep).insert(ChildOf(map)));
    };
    let age = |mut creeps: Query<&mut Creep>| creeps.iter_mut().for_each(|mut creep| creep.0 += 1);
    app.add_systems(Update, adopt).add_systems(FixedUpdate, age);
    time::<Virtual>(&mut app).set_relative_speed(speed);
    call(&mut app, |mut ages: InputWriter<u8>| ages.push_for(Tick::new(2), 1));
    while tick(&app) < 20 {
        play(&mut app, 1);
    }
    let creeps = all::<Creep>(&mut app);
    seek(&mut app, 10);
    assert_eq!((all::<Creep>(&mut app), creeps.len()), (creeps, 1));
}
