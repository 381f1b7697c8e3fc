//! The check passes the game, and finds each bug that is planted in it.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_input::prelude::*;
use bevy_state::prelude::*;
use bevy_tickwarp::prelude::*;
use bevy_tickwarp::testing::check_app;
use bevy_time::{Real, Time};
use bevy_transform::prelude::*;
use rstest::rstest;

use crate::app;
use crate::game::{Body, Level, Order};

const TICKS: Ticks = Ticks::new(240);
/// Most bugs begin in the step that leaves this tick.
const BUG: u64 = 40;

fn scripted() -> App {
    let mut app = app::bare();
    app.add_systems(Startup, |mut orders: InputWriter<Order>| {
        [3, 20]
            .into_iter()
            .for_each(|tick| orders.push_for(Tick::new(tick), Order::Build { x: 1.0 }));
    });
    app
}

#[test]
fn the_game_passes() {
    let mut best = (0, 0);
    let digest = |world: &mut World| {
        let coasted = world.resource::<Clock>().report().coasted.get();
        best = (best.0.max(world.resource::<Level>().score), best.1.max(coasted));
        world.digest()
    };
    check_app(scripted, TICKS, digest).unwrap();
    assert!(best.0 > 0 && best.1 > 10, "{best:?}");
}

fn is_time(now: SimNow) -> bool {
    now.tick().get() >= BUG
}

fn bonus(mut level: ResMut<Level>) {
    level.score += 1;
}

fn unordered_systems(app: &mut App) {
    let double = |mut level: ResMut<Level>| level.score = level.score * 2 % 1001;
    app.add_systems(FixedPostUpdate, (bonus, double).run_if(is_time));
}

fn state_in_update(app: &mut App) {
    app.add_systems(Update, bonus.run_if(is_time));
}

fn just_pressed(app: &mut App) {
    let press = |mut keys: ResMut<ButtonInput<KeyCode>>| {
        keys.clear();
        keys.press(KeyCode::KeyB);
    };
    let on_a_press =
        bonus.run_if(|keys: Res<ButtonInput<KeyCode>>| keys.just_pressed(KeyCode::KeyB));
    app.add_systems(PreUpdate, press.run_if(is_time)).add_systems(FixedPostUpdate, on_a_press);
}

fn real_time(app: &mut App) {
    let timed = |time: Res<Time<Real>>, mut level: ResMut<Level>| {
        level.score += time.elapsed().as_millis() as u64
    };
    app.add_systems(FixedPostUpdate, timed.run_if(is_time));
}

fn a_drawn_pose(app: &mut App) {
    let by_place = |bodies: Query<&GlobalTransform, With<Body>>, mut level: ResMut<Level>| {
        level.score += bodies.iter().map(|place| (place.translation().y * 1e4) as u64).sum::<u64>();
    };
    app.add_systems(FixedPostUpdate, by_place.run_if(is_time));
}

fn a_transition_without_a_halt(app: &mut App) {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    struct Frenzy(bool);

    let begin = |mut next: ResMut<NextState<Frenzy>>| next.set(Frenzy(true));
    let begins = |now: SimNow| now.tick().get() == BUG - 1;
    app.init_state::<Frenzy>()
        .add_systems(FixedPostUpdate, (begin.run_if(begins), bonus.run_if(in_state(Frenzy(true)))));
}

fn a_wrong_coast(app: &mut App) {
    app.add_systems(FixedPostUpdate, bonus.run_if(|now: SimNow| now.tick().get() == 190));
}

fn a_wrong_long_coast(app: &mut App) {
    let covers = |coast: Coast| {
        (coast.from().tick()..(coast.from() + coast.ticks()).tick()).contains(&190.into())
    };
    app.add_systems(
        FixedCoast,
        bonus.run_if(covers).run_if(|coast: Coast| coast.ticks().get() > 1),
    );
}

fn state_in_a_local(app: &mut App) {
    let streak = |mut streak: Local<u64>, mut level: ResMut<Level>| {
        *streak += 1;
        level.score += *streak;
    };
    app.add_systems(
        FixedPostUpdate,
        streak.run_if(|now: SimNow| (BUG..99).contains(&now.tick().get())),
    );
}

fn a_flag_that_is_not_saved(app: &mut App) {
    #[derive(Resource)]
    struct Medal;

    let award = |mut commands: Commands| commands.insert_resource(Medal);
    let has_a_medal =
        |now: SimNow, medal: Option<Res<Medal>>| medal.is_some() && now.tick().get() == BUG;
    let awards = |now: SimNow| now.tick().get() == 99;
    app.add_systems(FixedPostUpdate, (award.run_if(awards), bonus.run_if(has_a_medal)));
}

fn the_order_of_a_query(app: &mut App) {
    let first = |bodies: Query<&Transform, With<Body>>, mut level: ResMut<Level>| {
        level.score += bodies.iter().next().map_or(0, |place| place.translation.y as u64);
    };
    app.add_systems(
        FixedPostUpdate,
        first.run_if(|now: SimNow| now.tick().get() == BUG || now.tick().get() == BUG + 1),
    );
}

fn a_global(app: &mut App) {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    let count = |mut level: ResMut<Level>| level.score += SERIAL.fetch_add(1, Ordering::Relaxed);
    app.add_systems(FixedPostUpdate, count.run_if(is_time));
}

#[rstest]
#[case(unordered_systems, BUG + 1, "an order that is not stated")]
#[case(state_in_update, BUG + 1, "written in `Update`")]
#[case(just_pressed, BUG + 1, "`just_pressed`")]
#[case(real_time, BUG + 1, "real time")]
#[case(a_drawn_pose, BUG + 1, "a drawn pose")]
#[case(a_transition_without_a_halt, BUG + 1, "`halt_on_transition`")]
#[case(a_wrong_coast, 191, "a coast is probably wrong")]
#[case(a_wrong_long_coast, 191, "a coast is probably wrong")]
#[case(state_in_a_local, BUG + 1, "a `Local`")]
#[case(a_flag_that_is_not_saved, BUG + 1, "not in the save")]
#[case(the_order_of_a_query, BUG + 1, "sort it by `Saved`")]
#[case(a_global, BUG + 1, "a global")]
fn the_check_finds(#[case] plant: fn(&mut App), #[case] first: u64, #[case] cause: &str) {
    let new_app = || {
        let mut app = scripted();
        plant(&mut app);
        app
    };
    let found = check_app(new_app, TICKS, World::digest).unwrap_err();
    let (tick, message) = (found.tick().get(), found.to_string());
    assert!((first..=first + 1).contains(&tick), "{message}");
    assert!(message.contains(&format!("tick {tick} ")) && message.contains(cause), "{message}");
}
