use bevy_state::app::StatesPlugin;
use bevy_tickwarp::LoadError;
use rstest::rstest;

use super::towers::*;
use crate::common::*;

#[test]
fn transitions_under_warp_lose_no_tick_and_agree_with_slow_play() {
    let (mut fast, mut slow) = (towers(), towers());
    time::<Virtual>(&mut fast).set_relative_speed(1000.0);
    frames(&mut fast, 2, ms(7));
    play(&mut slow, 700);
    assert_eq!((tick(&fast), digest(&mut fast)), (700, digest(&mut slow)));
}

#[test]
fn a_handler_changes_a_state_at_once() {
    let mut app = towers();
    clock(&mut app).set_paused(true);
    order(&mut app, Order::StartTheWave);
    play(&mut app, 1);
    assert_eq!((state(&app), tick(&app), heard(&mut app)), (Some(InCombat), 0, vec![1000]));
}

#[test]
fn a_button_can_close_the_menu_and_seek() {
    let mut app = towers();
    play(&mut app, 80);
    app.insert_resource(NextState::Pending(Menu(true)));
    keys_in_the_menu(&mut app);
    app.insert_resource(NextState::Pending(Menu(false)));
    seek(&mut app, 55);
    assert_eq!(state(&app), Some(Menu(true)));
    app.world_mut().branch_timeline();
    play(&mut app, 10);
    assert_eq!((tick(&app), purse(&app).jumps, purse(&app).held), (65, 0, 0));
}

fn keys_in_the_menu(app: &mut App) {
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Space);
    play(app, 3);
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
    assert!(clock(app).is_paused());
}

#[rstest]
fn a_seek_in_a_transition_takes_effect_in_that_frame(#[values(false, true)] of_a_game_state: bool) {
    let mut reference = towers();
    play(&mut reference, 55);
    let mut app = towers();
    let kill_cam = |world: &mut World| world.seek(Tick::new(55)).unwrap();
    if of_a_game_state {
        app.add_systems(OnEnter(Pace::Late), kill_cam);
        time::<Virtual>(&mut app).set_relative_speed(100.0);
    } else {
        play(&mut app, 80);
        app.add_systems(OnEnter(Menu(true)), kill_cam)
            .insert_resource(NextState::Pending(Menu(true)));
    }
    play(&mut app, 1);
    assert_eq!((tick(&app), digest(&mut app)), (55, digest(&mut reference)));
}

#[rstest]
#[case::by_the_clock(|world: &mut World| world.resource_mut::<Clock>().set_paused(true))]
#[case::by_bevy(|world: &mut World| world.resource_mut::<Time<Virtual>>().pause())]
fn a_pause_in_an_on_enter_stops_at_that_tick_but_not_in_a_seek(#[case] pause: fn(&mut World)) {
    let mut app = towers();
    app.add_systems(OnEnter(Phase::Wave), pause);
    time::<Virtual>(&mut app).set_relative_speed(100.0);
    play(&mut app, 3);
    assert_eq!((tick(&app), heard(&mut app)), (50, vec![1000]));
    time::<Virtual>(&mut app).unpause();
    time::<Virtual>(&mut app).set_relative_speed(1.0);
    play(&mut app, 5);
    seek(&mut app, 0);
    seek(&mut app, 52);
    play(&mut app, 2);
    assert_eq!(tick(&app), 54);
}

#[rstest]
fn a_tick_that_is_played_again_leaves_other_states_alone_or_says_so(
    #[values(false, true)] is_a_game_state: bool,
) {
    let mut app = unstarted();
    let open = |mut next: ResMut<NextState<Menu>>| next.set(Menu(true));
    app.add_systems(FixedPostUpdate, open.run_if(|now: SimNow| now.tick().get() == 9))
        .add_rewind::<Order>(1 << 24);
    if is_a_game_state {
        app.halt_on_transition::<Menu>();
    }
    let mut app = started(app);
    play(&mut app, 20);
    assert_eq!(tick(&app), 10);
    app.insert_resource(NextState::Pending(Menu(false)));
    play(&mut app, 20);
    seek(&mut app, 5);
    let outcome = app.world_mut().seek(Tick::new(20));
    if is_a_game_state {
        play(&mut app, 1);
        assert_eq!((outcome, state(&app)), (Ok(()), Some(Menu(false))));
    } else {
        assert!(
            outcome
                .unwrap_err()
                .to_string()
                .contains("tick 9. That tick sets a state that is not registered")
        );
    }
}

#[test]
fn a_sub_state_loads_only_while_its_unregistered_source_allows_it() {
    let mut app = stock(50.0);
    app.add_plugins((StatesPlugin, TickwarpPlugin::default()))
        .insert_state(Phase::Wave)
        .add_sub_state::<Pace>()
        .save_state::<Pace>();
    let mut app = started(app);
    let file = app.world_mut().save_game();
    app.insert_resource(NextState::Pending(Pace::Late)).update();
    app.world_mut().load_game(&file).unwrap();
    assert_eq!(state(&app), Some(Pace::Early));

    app.insert_resource(NextState::Pending(Phase::Building));
    play(&mut app, 3);
    assert!(matches!(
        app.world_mut().load_game(&file),
        Err(LoadError::StateWithoutItsSource { .. })
    ));
    assert_eq!(tick(&app), 3);
}

#[rstest]
#[case(true)]
#[should_panic = "`DespawnOnExit<InCombat>`, which a load could not give back"]
#[case(false)]
fn the_scope_of_a_computed_state_is_saved_or_refused(#[case] is_registered: bool) {
    let mut app = started(unstarted());
    if is_registered {
        app.save_state_scopes::<InCombat>();
    }
    play(&mut app, 60);
    app.world_mut().spawn((Saved::default(), Creep(0), DespawnOnExit(InCombat)));
    let file = app.world_mut().save_game();
    for _ in 0..2 {
        play(&mut app, 45);
        assert_eq!(all::<Creep>(&mut app), []);
        app.world_mut().load_game(&file).unwrap();
        assert_eq!(all::<Creep>(&mut app).len(), 2);
    }
}

fn at(tick: u64) -> impl Fn(SimNow) -> bool {
    move |now| now.tick().get() == tick
}

#[test]
fn a_seek_within_a_state_runs_no_transition() {
    let mut app = towers();
    play(&mut app, 58);
    let banner = |app: &mut App| call(app, |banner: Single<Entity, With<Banner>>| *banner);
    let before = banner(&mut app);
    seek(&mut app, 52);
    assert_eq!(banner(&mut app), before);
}

#[test]
fn the_past_plays_through_a_pause_of_the_games_own() {
    let mut app = towers();
    let resume = |_: In<Order>, mut next: ResMut<NextState<Pace>>| next.set(Pace::Early);
    app.pause_in(Pace::Late).add_input_handler(resume);
    play(&mut app, 80);
    assert_eq!(tick(&app), 75);
    order(&mut app, Order::Build(1));
    play(&mut app, 10);
    let end = tick(&app);
    seek(&mut app, 70);
    play(&mut app, 20);
    assert!(end > 80 && tick(&app) > end && app.world().timeline_fault().is_none());
}

#[test]
fn an_on_enter_that_is_played_again_may_not_open_a_menu() {
    let mut app = unstarted();
    let open = |mut next: ResMut<NextState<Menu>>| next.set(Menu(true));
    app.add_systems(OnEnter(Phase::Wave), open).add_rewind::<Order>(1 << 24);
    let mut app = started(app);
    play(&mut app, 60);
    app.insert_resource(NextState::Pending(Menu(false)));
    play(&mut app, 5);
    seek(&mut app, 10);
    let error = app
        .world_mut()
        .seek_to_moment(tickwarp::sync::Moment::new(Tick::new(49), 0.5))
        .unwrap_err();
    assert!(error.to_string().contains("not registered"), "{error}");
}

#[test]
fn a_load_drops_the_delayed_commands_of_its_own_on_enter() {
    let mut app = towers();
    let later = |mut commands: Commands| {
        bevy_time::DelayedCommandsExt::delayed(&mut commands).secs(0.1).spawn(Sprite(9));
    };
    play(&mut app, 60);
    let save = app.world_mut().save_game();
    play(&mut app, 50);
    app.add_systems(OnEnter(Phase::Wave), later).world_mut().load_game(&save).unwrap();
    play(&mut app, 20);
    assert_eq!(call(&mut app, |sprites: Query<&Sprite>| sprites.iter().count()), 0);
}

#[test]
fn observers_can_query_what_a_seek_undoes_and_what_a_load_makes() {
    #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
    struct Flag;

    let mut app = unstarted();
    let plant = |mut commands: Commands| _ = commands.spawn((Saved::default(), Flag));
    app.save_component::<Flag>()
        .add_systems(FixedUpdate, plant.run_if(at(20)))
        .add_observer(|it: On<Add<Flag>>, saved: Query<&Saved>| assert!(saved.contains(it.entity)))
        .add_observer(|it: On<Despawn<Flag>>, flags: Query<&Flag>| {
            assert!(flags.contains(it.entity))
        })
        .add_rewind::<Order>(1 << 24);
    let mut app = started(app);
    play(&mut app, 30);
    let (save, flags) = (app.world_mut().save_game(), |flags: Query<&Flag>| flags.iter().count());
    seek(&mut app, 10);
    assert_eq!(call(&mut app, flags), 0);
    app.world_mut().load_game(&save).unwrap();
    assert_eq!(call(&mut app, flags), 1);
}

#[test]
fn a_load_keeps_what_has_been_put_into_a_newer_entity() {
    #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
    #[relationship(relationship_target = Contents)]
    struct Inside(#[entities] Entity);
    #[derive(Component)]
    #[relationship_target(relationship = Inside, linked_spawn)]
    struct Contents(Vec<Entity>);

    let mut app = unstarted();
    app.save_component::<Inside>();
    let world = app.world_mut();
    let [coin, gun] = [(); 2].map(|()| world.spawn(Saved::default()).id());
    let save = world.save_game();
    let cart = world.spawn(Saved::default()).id();
    let socket = world.spawn(ChildOf(cart)).id();
    world.entity_mut(coin).insert(Inside(cart));
    world.entity_mut(gun).insert(ChildOf(socket));
    world.load_game(&save).unwrap();
    assert_eq!(
        [coin, gun, cart].map(|entity| world.get_entity(entity).is_ok()),
        [true, true, false]
    );
}

#[test]
fn a_charge_for_what_was_added_is_noticed_right_after_a_keyframe() {
    let mut app = unstarted();
    let charge = |new: Query<(), Added<Tower>>, mut purse: ResMut<Purse>| {
        purse.gold -= new.iter().count() as i64
    };
    let sell = |mut commands: Commands, tower: Single<Entity, With<Tower>>| {
        commands.entity(*tower).despawn()
    };
    app.add_systems(FixedUpdate, (charge, sell.run_if(at(45))).chain())
        .add_rewind::<Order>(1 << 24)
        .set_keyframe_spacing(Ticks::new(20));
    let mut app = started(app);
    order(&mut app, Order::Build(1));
    play(&mut app, 48);
    assert!(app.world_mut().seek(Tick::new(22)).is_err());
}

#[rstest]
fn an_autosave_that_a_handler_has_caused_keeps_its_tick_open(
    #[values(false, true)] is_paused: bool,
) {
    #[derive(Resource)]
    struct Autosave(Vec<u8>);

    let (mut first, mut second) = (towers(), towers());
    first.add_systems(OnEnter(InCombat), |world: &mut World| {
        let file = world.save_game();
        world.insert_resource(Autosave(file));
    });
    play(&mut first, 10);
    clock(&mut first).set_paused(is_paused);
    [Order::Build(1), Order::StartTheWave].into_iter().for_each(|given| order(&mut first, given));
    play(&mut first, 1);

    clock(&mut second).set_paused(true);
    second.world_mut().load_game(&first.world().resource::<Autosave>().0).unwrap();
    order(&mut second, Order::Build(2));
    play(&mut second, 1);
    let stamps: Vec<_> = all::<Tower>(&mut second)
        .into_iter()
        .map(|tower| second.world().get::<Tower>(tower).unwrap().stamp.to_string())
        .collect();
    assert_eq!(stamps, ["10#1", "10#2"]);

    second.world_mut().load_game(&first.world().resource::<Autosave>().0).unwrap();
    play(&mut second, 1);
    assert!(call(&mut second, |life: Single<&Life>, at: RenderTime| life.is_visible(*at)));
}
