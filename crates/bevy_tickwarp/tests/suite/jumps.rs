//! New games, loads and changes of rate.

use bevy_state::app::StatesPlugin;
use bevy_tickwarp::tickwarp::gameplay::ChangeRate;
use rstest::rstest;

use crate::common::*;

#[derive(Resource)]
struct Gun(Cooldown);

fn with_a_gun(hz: f64) -> App {
    let mut app = app(hz);
    app.insert_resource(Gun(Cooldown::new(Ticks::new(60)))).add_observer(
        |changed: On<RateChanged>, mut gun: ResMut<Gun>| gun.0.change_rate(changed.0),
    );
    frames(&mut app, 5, ms(20));
    app
}

fn reload(app: &App) -> u64 {
    app.world().resource::<Gun>().0.duration().get()
}

#[rstest]
#[case::before_the_load(false, 60)]
#[case::and_after_it(true, 20)]
fn only_a_change_of_rate_since_a_load_converts_the_world(
    #[case] changes_again: bool,
    #[case] expected: u64,
) {
    let mut app = with_a_gun(30.0);
    let save = SimulationClock::new(ManualSource::new(), TickRate::HZ_60).save();
    _ = clock(&mut app).set_rate(TickRate::HZ_60);
    clock(&mut app).load(&save).unwrap();
    if changes_again {
        time::<Fixed>(&mut app).set_timestep_hz(20.0);
    }
    frames(&mut app, 2, ms(20));
    assert_eq!(reload(&app), expected);
}

#[test]
fn a_change_of_rate_in_a_pause_converts_the_timers_with_the_clock() {
    let mut app = with_a_gun(60.0);
    time::<Virtual>(&mut app).pause();
    time::<Fixed>(&mut app).set_timestep_hz(30.0);
    assert_eq!((clock(&mut app).save().time().rate(), reload(&app)), (TickRate::HZ_60, 60));
    frame(&mut app, ms(20));
    assert_eq!((clock(&mut app).save().time().rate(), reload(&app)), (TickRate::hz(30), 30));
}

#[test]
fn the_start_tick_and_the_rate_are_right_from_the_first_state_on() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    struct Title;

    let (mut app, start) = (App::new(), SimTime::new(Tick::new(1000), TickRate::HZ_60));
    app.add_plugins((
        TickwarpPlugin::new(|clock| clock.start_tick(Tick::new(1000))),
        TimePlugin,
        StatesPlugin,
    ))
    .insert_resource(Time::<Fixed>::from_hz(60.0))
    .init_state::<Title>()
    .add_systems(OnEnter(Title), move |now: SimNow, mut commands: Commands| {
        commands.insert_resource(Count(u64::from(*now == start)));
    });
    frames(&mut app, 2, ms(20));
    assert_eq!((count(&app), clock(&mut app).era().start()), (1, start));
    assert_eq!(time::<Fixed>(&mut app).elapsed(), time::<Fixed>(&mut app).timestep());
}

#[test]
fn a_plugin_that_chooses_its_own_rate_gives_it_to_bevy() {
    let mut app = with(TickwarpPlugin::new(|_| ClockBuilder::new(TickRate::hz(10))), 50.0);
    frame(&mut app, ms(200));
    assert_eq!((count(&app), time::<Fixed>(&mut app).timestep()), (2, ms(100)));
}

#[test]
fn the_time_before_the_first_update_is_not_on_the_clock() {
    let mut app = stock(1000.0);
    app.add_plugins(TickwarpPlugin::default());
    std::thread::sleep(ms(20));
    let before = clock(&mut app).source().now();
    app.update();
    let (moment, after) = (clock(&mut app).moment(), clock(&mut app).source().now());
    assert!(u128::from(moment.tick().get()) <= (after - before).as_millis());
}

#[test]
fn a_load_at_the_present_tick_drops_the_old_cues_and_a_rewind_repeats_none() {
    let mut app = app(50.0);
    app.add_cue::<Beat>().add_systems(FixedUpdate, beat);
    frame(&mut app, ms(60));
    assert_eq!(heard(&mut app), [0, 1]);
    let save = clock(&mut app).save();
    clock(&mut app).load(&save).unwrap();
    frame(&mut app, ms(60));
    assert_eq!(heard(&mut app), [3, 4]);
    clock(&mut app).rewind(Tick::new(3));
    frame(&mut app, ms(80));
    assert_eq!(heard(&mut app), [5]);
}

#[cfg(feature = "visibility")]
#[test]
fn a_new_game_shows_what_lives_and_removes_what_has_ended() {
    let mut app = app(50.0);
    frames(&mut app, 60, ms(200));
    let now = clock(&mut app).time();
    let (living, mut ended) = (Lifetime::new(now), Lifetime::new(now - Ticks::new(9)));
    ended.end(now);
    let [living, ended] =
        [living, ended].map(|life| app.world_mut().spawn((Life(life), Visibility::Visible)).id());
    clock(&mut app).reset();
    frame(&mut app, ms(20));
    assert_eq!(app.world().get(living), Some(&Visibility::Visible));
    assert!(app.world().get_entity(ended).is_err());
}

#[rstest]
fn a_life_that_ends_at_another_rate_goes_in_the_same_tick_at_any_speed(
    #[values(1.0, 50.0)] speed: f32,
) {
    let mut app = app(60.0);
    let end = |mut step: FixedStepMut, mut life: Single<&mut Life>| {
        step.at_rate(TickRate::hz(240), |fast| life.end(fast.now() + Ticks::new(40)));
    };
    app.add_cue::<Beat>()
        .add_systems(FixedUpdate, end)
        .add_coast_limit(|_: In<SimTime>| Ticks::MAX);
    app.add_observer(|_: On<Despawn<Life>>, step: FixedStep, mut count: ResMut<Count>| {
        count.0 += 1000 * step.tick().get();
    });
    app.world_mut().spawn(Life(Lifetime::existing()));
    time::<Virtual>(&mut app).set_relative_speed(speed);
    frames(&mut app, 20, ms(20));
    assert_eq!(count(&app) / 1000, 11);
}
