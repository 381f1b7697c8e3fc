use std::time::{Duration, Instant};

use rstest::rstest;

use crate::common::*;

#[rstest]
#[case(1.0, [59, 60])]
#[case(100.0, [749, 6000])]
fn a_second_arrives_in_full(#[case] speed: f32, #[case] expected: [u64; 2]) {
    let counts = [started(stock(60.0)), app(60.0)].map(|mut app| {
        time::<Virtual>(&mut app).set_relative_speed(speed);
        frames(&mut app, 50, ms(20));
        count(&app)
    });
    assert_eq!(counts, expected);
}

#[derive(Message)]
struct Ping;

/// What systems read, in order: a name, and two durations or counts.
#[derive(Resource, Default, Debug, PartialEq)]
struct Seen(Vec<(&'static str, Duration, Duration)>);

fn watch(app: &mut App) {
    let note = |name| {
        move |time: Res<Time>, mut seen: ResMut<Seen>| {
            seen.0.push((name, time.delta(), time.elapsed()))
        }
    };
    let pings = |mut pings: MessageReader<Ping>, mut seen: ResMut<Seen>| {
        seen.0.push(("pings", ms(pings.read().count() as u64), ms(0)))
    };
    let others = |fixed: Res<Time<Fixed>>, time: Res<Time<Virtual>>, mut seen: ResMut<Seen>| {
        seen.0.push((
            "overstep",
            fixed.overstep(),
            Duration::from_secs_f64(time.effective_speed_f64()),
        ));
    };
    app.init_resource::<Seen>()
        .add_message::<Ping>()
        .add_systems(PreUpdate, note("before"))
        .add_systems(FixedUpdate, (note("fixed"), pings).chain())
        .add_systems(
            Update,
            (note("update"), others, |mut pings: MessageWriter<Ping>| _ = pings.write(Ping))
                .chain(),
        );
}

#[rstest]
fn systems_see_what_they_see_in_stock_bevy(#[values(64.0, 50.0, 1000.0)] hz: f64) {
    let [stock, ours] = [started(stock(hz)), app(hz)].map(|mut app| {
        watch(&mut app);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            match rng.u8(..20) {
                0 => time::<Virtual>(&mut app).toggle(),
                1 => time::<Virtual>(&mut app)
                    .set_relative_speed([0.0, 0.5, 1.0, 3.0][rng.usize(..4)]),
                _ => frame(&mut app, Duration::from_micros(rng.u64(..60_000))),
            }
        }
        app.world_mut().remove_resource::<Seen>().unwrap().0
    });
    assert!(stock.len() > 1500 && stock.len() == ours.len());
    stock.iter().zip(&ours).for_each(|(stock, ours)| assert_eq!(stock, ours));
}

#[rstest]
fn whole_timesteps_give_whole_ticks(
    #[values(30.0, 60.0, 64.0, 59.94, 144.0, 7.0)] hz: f64,
    #[values(1, 3, 14)] factor: u32,
    #[values(0, 1, 2)] strategy: u8,
) {
    let mut app = app(hz);
    time::<Virtual>(&mut app).set_max_delta(ms(2100));
    let delta = time::<Fixed>(&mut app).timestep() * factor;
    for update in 1..200 {
        let last: Instant = time::<Real>(&mut app).last_update().unwrap();
        app.insert_resource(match strategy {
            0 => TimeUpdateStrategy::FixedTimesteps(factor),
            1 => TimeUpdateStrategy::ManualDuration(delta),
            _ => TimeUpdateStrategy::ManualInstant(last + delta),
        });
        app.update();
        assert_eq!(count(&app), u64::from(update * factor));
    }
}

#[test]
fn automatic_time_is_followed() {
    let (sender, receiver) = bevy_time::create_time_channels();
    let mut app = app(60.0);
    app.insert_resource(TimeUpdateStrategy::Automatic).insert_resource(receiver);
    sender.0.send(time::<Real>(&mut app).last_update().unwrap() + ms(100)).unwrap();
    app.update();
    assert_eq!(count(&app), 6);
}

#[rstest]
#[case(Time::<Fixed>::from_hz(60.0), (60, 1))]
#[case(Time::<Fixed>::from_duration(Duration::from_secs(1) / 60), (60, 1))]
#[case(Time::<Fixed>::from_duration(Duration::from_secs_f32(1.0 / 60.0)), (60, 1))]
#[case(Time::<Fixed>::from_hz(59.94), (2997, 50))]
#[case(Time::<Fixed>::from_duration(ms(15)), (200, 3))]
#[case(Time::<Fixed>::from_seconds(120.0), (1, 120))]
#[case(Time::<Fixed>::from_hz(1e6), (1_000_000, 1))]
fn the_rate_is_the_one_that_was_meant(#[case] fixed: Time<Fixed>, #[case] ratio: (u32, u32)) {
    let mut app = App::new();
    app.add_plugins((TickwarpPlugin::default(), TimePlugin)).insert_resource(fixed);
    clock(&mut app).pause_at(Tick::new(600)).unwrap();
    app.add_systems(Startup, move |clock: Res<Clock>| assert_eq!(clock.rate().as_ratio(), ratio))
        .update();
    assert_eq!(clock(&mut app).status().pause_at, Some(Tick::new(600)));
    assert_eq!(time::<Fixed>(&mut app).timestep(), fixed.timestep());
}

#[rstest]
fn a_change_of_rate_goes_both_ways(#[values(false, true)] on_the_clock: bool) {
    let mut app = app(60.0);
    frames(&mut app, 50, ms(20));
    match on_the_clock {
        true => _ = clock(&mut app).set_rate(TickRate::hz(30)),
        false => time::<Fixed>(&mut app).set_timestep_hz(30.0),
    }
    frame(&mut app, ms(20));
    let changes: Vec<_> = app.world_mut().resource_mut::<Messages<RateChanged>>().drain().collect();
    assert_eq!(
        changes,
        [RateChanged(bevy_tickwarp::tickwarp::gameplay::RateChange::new(
            TickRate::HZ_60,
            TickRate::hz(30)
        ))]
    );
    frames(&mut app, 49, ms(20));
    assert_eq!((count(&app), clock(&mut app).tick().get()), (90, 60));
    assert_eq!(time::<Fixed>(&mut app).delta(), Duration::from_nanos(33_333_333));
    assert_eq!(time::<Virtual>(&mut app).elapsed(), ms(2000));
}

#[test]
fn pause_and_speed_go_both_ways() {
    let mut app = app(50.0);
    clock(&mut app).set_time_scale(TimeScale::of(4.0));
    frame(&mut app, ms(20));
    assert_eq!(
        (count(&app), time::<Virtual>(&mut app).relative_speed(), time::<()>(&mut app).delta()),
        (4, 4.0, ms(80))
    );
    clock(&mut app).set_paused(true);
    frame(&mut app, ms(20));
    let paused = *time::<Virtual>(&mut app);
    assert!(paused.is_paused() && paused.was_paused() && paused.delta().is_zero());
    time::<Virtual>(&mut app).unpause();
    frame(&mut app, ms(20));
    assert_eq!((count(&app), clock(&mut app).is_paused()), (8, false));
}

#[test]
fn a_fixed_system_can_pause_bevys_time() {
    let mut app = app(50.0);
    app.add_systems(FixedUpdate, |mut time: ResMut<Time<Virtual>>| time.pause());
    frames(&mut app, 5, ms(20));
    assert!(count(&app) == 1 && clock(&mut app).is_paused());
}

#[rstest]
#[case::stall(TickwarpPlugin::default(), 1.0, 25, 75)]
#[case::own_limit(TickwarpPlugin::new(|clock| clock.max_steps(Ticks::new(3))), 1.0, 3, 97)]
#[case::catch_up(TickwarpPlugin::new(|clock| clock.catch_up(ms(500))), 1.0, 25, 25)]
#[case::warp(TickwarpPlugin::new(|clock| clock.max_step_rate(1000)), 1000.0, 100, 99_900)]
fn virtual_time_moves_by_what_was_delivered(
    #[case] plugin: TickwarpPlugin,
    #[case] speed: f32,
    #[case] ran: u64,
    #[case] dropped: u64,
) {
    let mut app = with(plugin, 100.0);
    time::<Virtual>(&mut app).set_relative_speed(speed);
    frame(&mut app, ms(1000));
    assert_eq!((count(&app), clock(&mut app).report().dropped.get()), (ran, dropped));
    let time = *time::<Virtual>(&mut app);
    assert_eq!(
        (time.delta(), time.elapsed(), time.max_delta()),
        (ms(10 * ran), ms(10 * ran), ms(250))
    );
    assert_eq!((time.effective_speed_f64(), time.relative_speed()), (ran as f64 / 100.0, speed));
}

#[test]
fn added_overstep_runs_ticks() {
    let mut app = app(50.0);
    time::<Virtual>(&mut app).pause();
    for _ in 0..4 {
        time::<Fixed>(&mut app).accumulate_overstep(ms(10));
        frame(&mut app, ms(7));
    }
    assert_eq!(count(&app), 2);
}

#[test]
fn a_speed_or_a_timestep_that_cannot_be_taken_is_logged_once_and_undone() {
    testing_logger::setup();
    let mut app = app(50.0);
    time::<Virtual>(&mut app).set_relative_speed(1e10);
    time::<Fixed>(&mut app).set_timestep(Duration::from_nanos(100));
    frames(&mut app, 3, ms(20));
    assert_eq!(
        (
            count(&app),
            time::<Virtual>(&mut app).relative_speed(),
            time::<Virtual>(&mut app).elapsed()
        ),
        (3, 1.0, ms(60))
    );
    testing_logger::validate(|logs| {
        let errors: Vec<_> =
            logs.iter().filter(|log| log.level == log::Level::Error).map(|log| &log.body).collect();
        assert!(
            errors.len() == 2
                && errors[0].contains("1 MHz")
                && errors[1].contains("the limit is 1e9"),
            "{errors:?}"
        );
    });
}

#[test]
#[should_panic = "needs Bevy's `TimePlugin`"]
fn a_missing_time_plugin_is_named() {
    App::new().add_plugins(TickwarpPlugin::default()).update();
}

#[test]
#[should_panic = "`max_steps` is zero"]
fn a_bad_setting_is_named() {
    App::new().add_plugins(TickwarpPlugin::new(|clock| clock.max_steps(Ticks::ZERO)));
}
