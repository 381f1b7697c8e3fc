//! Pauses, seeks and rewinds.

use bevy_tickwarp::tickwarp::Error;
use bevy_time::DelayedCommandsExt;
use rstest::rstest;

use super::towers::*;
use crate::common::*;

fn keys(app: &mut App) -> Mut<'_, ButtonInput<KeyCode>> {
    app.world_mut().resource_mut()
}

#[rstest]
fn a_tower_that_is_built_in_a_pause_is_seen_heard_and_kept(
    #[values(false, true)] has_a_rewind: bool,
) {
    let mut app = if has_a_rewind { towers() } else { started(unstarted()) };
    play(&mut app, 30);
    app.insert_resource(NextState::Pending(Menu(true)));
    for kind in 1..=2 {
        order(&mut app, Order::Build(kind));
        play(&mut app, 1);
        let tower = *all::<Tower>(&mut app).last().unwrap();
        assert_eq!(
            (app.world().get(tower).copied(), heard(&mut app)),
            (Some(Visibility::Inherited), vec![kind.into()])
        );
        assert_eq!(
            app.world().get::<Tower>(tower).unwrap().stamp.to_string(),
            format!("30#{}", kind)
        );
    }
    let state = digest(&mut app);
    if has_a_rewind {
        seek(&mut app, 10);
        order(&mut app, Order::Build(9));
        play(&mut app, 2);
        assert_eq!(all::<Tower>(&mut app), []);
        seek(&mut app, 30);
    }
    assert_eq!((digest(&mut app), tick(&app)), (state, 30));
    app.insert_resource(NextState::Pending(Menu(false)));
    frames(&mut app, 10, ms(5));
    assert_eq!((heard(&mut app), all::<Tower>(&mut app).len()), (vec![], 2));
    assert!(tick(&app) > 30);
}

#[test]
fn a_seek_keeps_each_entity_that_is_alive_at_both_ends() {
    let mut app = unstarted();
    app.add_rewind::<Order>(1 << 24).set_keyframe_spacing(Ticks::new(1000));
    let mut app = started(app);
    play(&mut app, 5);
    order(&mut app, Order::Build(1));
    play(&mut app, 70);
    let (state, kept) = (
        digest(&mut app),
        (all::<Tower>(&mut app), all::<Creep>(&mut app), all::<Sprite>(&mut app)),
    );
    order(&mut app, Order::Build(2));
    play(&mut app, 20);
    seek(&mut app, 75);
    assert_eq!((all::<Tower>(&mut app), all::<Creep>(&mut app), all::<Sprite>(&mut app)), kept);
    assert_eq!(
        (digest(&mut app), app.world().get::<Tower>(kept.0[0]).unwrap().target),
        (state, Some(kept.1[0]))
    );
}

#[rstest]
fn a_rewind_across_a_transition_is_even_and_leaves_nothing_behind(#[values(0.25, 2.0)] speed: f64) {
    let mut app = unstarted();
    let drop_a_sprite = |mut commands: Commands| _ = commands.delayed().secs(3.0).spawn(Sprite(7));
    app.add_systems(
        FixedPostUpdate,
        drop_a_sprite.run_if(|now: SimNow| [20, 52].contains(&now.tick().get())),
    )
    .add_rewind::<Order>(1 << 24);
    let mut app = started(app);
    play(&mut app, 51);
    assert_eq!(heard(&mut app), [1000]);
    play(&mut app, 7);
    let (creep, era) = (all::<Creep>(&mut app)[0], clock(&mut app).era());

    app.world_mut().rewind(TimeScale::of(speed));
    let mut shown = clock(&mut app).render_time().as_secs_f64();
    while tick(&app) > 45 {
        frame(&mut app, ms(7));
        let at = clock(&mut app).render_time();
        shown -= 0.007 * speed;
        assert!(
            (at.as_secs_f64() - shown).abs() < 1e-6
                && at.era() == era
                && !at.is_cut()
                && heard(&mut app).is_empty()
        );
        assert_eq!(all::<Banner>(&mut app).len(), usize::from(tick(&app) >= 50));
        if shown > 1.02 {
            assert!(
                (f64::from(app.world().get::<Transform>(creep).unwrap().translation.x)
                    - (shown * 50.0 - 50.0))
                    .abs()
                    < 1e-3
            );
        }
    }
    app.world_mut().branch_timeline();
    assert_eq!(
        (heard(&mut app), state::<InCombat>(&app), state::<Pace>(&app)),
        (vec![], None, None)
    );
    assert_eq!(app.world().timeline_span().unwrap().end.get(), tick(&app));
    clock(&mut app).pause_at(Tick::new(400)).unwrap();
    play(&mut app, 400);
    assert_eq!(
        (all::<Sprite>(&mut app).len(), clock(&mut app).time_scale()),
        (2, TimeScale::REAL_TIME)
    );
}

#[test]
fn keys_are_recorded_and_the_players_own_count_after_the_past() {
    let mut app = towers();
    play(&mut app, 70);
    keys(&mut app).press(KeyCode::Space);
    play(&mut app, 1);
    keys(&mut app).clear();
    play(&mut app, 99);
    keys(&mut app).release(KeyCode::Space);
    seek(&mut app, 150);
    assert_eq!((purse(&app).jumps, purse(&app).held), (1, 80));
    play(&mut app, 30);
    assert_eq!((purse(&app).jumps, purse(&app).held), (1, 100));

    let span = app.world().timeline_span().unwrap();
    let refusal = app.world_mut().make_recording::<Order>(span, World::digest).unwrap_err();
    assert!(refusal.to_string().contains("make_recording_with_buttons"));
}

#[test]
fn a_direct_spawn_stops_a_recording_and_stays() {
    let mut app = towers();
    order(&mut app, Order::Build(1));
    play(&mut app, 70);
    let span = app.world().timeline_span().unwrap();
    for is_edited in [false, true] {
        if is_edited {
            app.world_mut().spawn((Saved::default(), Creep(5)));
        }
        let before = (
            digest(&mut app),
            all::<Saved>(&mut app),
            all::<Sprite>(&mut app),
            clock(&mut app).era(),
        );
        let made = app.world_mut().make_recording::<Order>(span.clone(), World::digest);
        assert_eq!(matches!(made, Err(Error::WorldEdited { .. })), is_edited);
        assert_eq!(
            (
                digest(&mut app),
                all::<Saved>(&mut app),
                all::<Sprite>(&mut app),
                clock(&mut app).era()
            ),
            before
        );
    }
}

#[test]
fn a_filter_that_no_save_holds_is_an_error_that_names_it() {
    let mut app = unstarted();
    let charge = |new: Query<(), Added<Tower>>, mut purse: ResMut<Purse>| {
        purse.gold -= new.iter().count() as i64
    };
    app.add_systems(FixedPostUpdate, charge).add_rewind::<Order>(1 << 24);
    let mut app = started(app);
    order(&mut app, Order::Build(1));
    play(&mut app, 200);
    seek(&mut app, 0);
    seek(&mut app, 100);
    play(&mut app, 60);
    let fault = app.world().timeline_fault().unwrap().to_string();
    assert!(fault.contains("at tick 101") && fault.contains("`Added`"), "{fault}");
    assert_eq!((tick(&app), clock(&mut app).is_paused()), (101, true));
    clock(&mut app).set_paused(false);
    play(&mut app, 110);
    assert!(tick(&app) > 200);
}
