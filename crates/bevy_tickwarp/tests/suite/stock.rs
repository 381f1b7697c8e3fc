//! Bevy's `Time` resources: beside those of stock Bevy, and through each change of time.

use std::time::Duration;

use bevy_time::DelayedCommandsExt;
use fastrand::Rng;
use rstest::rstest;

use crate::common::*;

/// What a user does to Bevy's times.
#[derive(Clone, Copy, Debug)]
enum Poke {
    Toggle,
    Speed(f32),
    MaxDelta(Duration),
    WrapPeriod(Duration),
    AdvanceBy(Duration),
    AddOverstep(Duration),
}

/// The poke of this frame, and whether it comes before the frame's ticks.
#[derive(Resource, Default)]
struct Script(Option<(Poke, bool)>);

fn poke<const IS_EARLY: bool>(
    script: Res<Script>,
    mut time: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
) {
    match script.0.filter(|(_, is_early)| *is_early == IS_EARLY).map(|(poke, _)| poke) {
        Some(Poke::Toggle) => time.toggle(),
        Some(Poke::Speed(speed)) => time.set_relative_speed(speed),
        Some(Poke::MaxDelta(most)) => time.set_max_delta(most),
        Some(Poke::WrapPeriod(period)) => {
            (time.set_wrap_period(period), fixed.set_wrap_period(period)).0
        }
        Some(Poke::AdvanceBy(delta)) => time.advance_by(delta),
        Some(Poke::AddOverstep(delta)) => fixed.accumulate_overstep(delta),
        None => {}
    }
}

/// Who looked, and the delta and the wrapped time that it saw.
#[derive(Resource, Default)]
struct Seen(Vec<(u8, Duration, Duration)>);

/// An app with systems in random schedules, played with random frames and pokes.
fn seen(mut app: App, seed: u64) -> (Vec<(u8, Duration, Duration)>, Duration) {
    let (mut rng, mut added) = (Rng::with_seed(seed), Duration::ZERO);
    app.init_resource::<Seen>().init_resource::<Script>();
    app.add_systems(PreUpdate, poke::<true>).add_systems(Last, poke::<false>);
    let look = |who| {
        move |time: Res<Time>, mut seen: ResMut<Seen>| {
            seen.0.push((who, time.delta(), time.elapsed_wrapped()))
        }
    };
    app.add_systems(FixedUpdate, look(0));
    let adds_overstep = rng.bool();
    match (rng.bool(), adds_overstep) {
        (true, _) => app.add_systems(
            FixedLast,
            look(1).run_if(bevy_time::common_conditions::on_timer(ms(170))),
        ),
        (false, true) => app.add_systems(FixedFirst, look(2)),
        (false, false) => app.add_systems(Update, look(3)),
    };
    for _ in 0..400 {
        let time = Duration::from_micros(rng.u64(1..60_000));
        let poke = match rng.u8(..30) {
            0 => Some((Poke::Toggle, false)),
            1 => Some((Poke::Speed([0.0, 0.25, 0.3, 1.0][rng.usize(..4)]), false)),
            2 => Some((Poke::MaxDelta(ms(rng.u64(5..240))), false)),
            3 => Some((Poke::WrapPeriod(ms(rng.u64(5000..9000)) + time), false)),
            4 => Some((Poke::AdvanceBy(time), rng.bool())),
            5 if adds_overstep => Some((Poke::AddOverstep(time), rng.bool())),
            _ => None,
        };
        if let Some((Poke::AddOverstep(time), _)) = poke {
            added += time;
        }
        app.insert_resource(Script(poke));
        frame(
            &mut app,
            if rng.u8(..40) == 0 { ms(900) } else { Duration::from_micros(rng.u64(..60_000)) },
        );
    }
    frame(app.insert_resource(Script(None)), ms(1));
    let elapsed = time::<Virtual>(&mut app).elapsed();
    (
        app.world_mut().remove_resource::<Seen>().unwrap().0,
        elapsed.saturating_add(added * u32::from(!app.is_plugin_added::<TickwarpPlugin>())),
    )
}

#[rstest]
fn random_apps_see_what_they_see_in_stock_bevy(
    #[values(60.0, 30.0, 59.94, 144.0, 7.0, 64.0)] hz: f64,
) {
    for seed in 0..8 {
        let [stock, ours] = [started(stock(hz)), app(hz)].map(|app| seen(app, seed));
        // Stock Bevy's sum drifts by up to half a nanosecond a tick.
        let is_near = |a: Duration, b: Duration| a.abs_diff(b) < Duration::from_micros(1);
        assert!(
            stock.0.len() > 5 && stock.0.len() == ours.0.len() && is_near(stock.1, ours.1),
            "seed {seed}"
        );
        for (stock, ours) in stock.0.iter().zip(&ours.0) {
            let is_the_same_delta = stock.1 == ours.1 || stock.0 == 3 && is_near(stock.1, ours.1);
            assert!(
                stock.0 == ours.0 && is_the_same_delta && is_near(stock.2, ours.2),
                "{seed}: {stock:?} {ours:?}"
            );
        }
    }
}

#[rstest]
fn advancing_by_a_timestep_is_a_single_step(#[values(30.0, 60.0)] hz: f64) {
    let mut app = app(hz);
    time::<Virtual>(&mut app).pause();
    app.add_systems(PreUpdate, |mut time: ResMut<Time<Virtual>>, fixed: Res<Time<Fixed>>| {
        time.advance_by(fixed.timestep());
    });
    for update in 1..100 {
        frame(&mut app, ms(7));
        assert_eq!(count(&app), update);
    }
}

#[test]
fn max_delta_is_a_time() {
    let mut short = app(64.0);
    time::<Virtual>(&mut short).set_max_delta(ms(20));
    frames(&mut short, 500, ms(20));
    let mut stalled = app(10.0);
    frames(&mut stalled, 2, ms(5020));
    assert_eq!(
        (count(&short), time::<()>(&mut stalled).delta(), count(&stalled)),
        (640, ms(250), 5)
    );
}

#[rstest]
fn fixed_time_stays_within_a_timestep_behind_virtual_time(#[values(1, 2, 3, 4)] seed: u64) {
    let (mut app, mut rng) = (
        with(TickwarpPlugin::new(move |clock| clock.smoothing(seed == 4)), 60.0),
        Rng::with_seed(seed),
    );
    app.add_coast_limit(|_: In<SimTime>| Ticks::MAX).add_timeline::<()>(
        1 << 20,
        |_| Vec::new(),
        |_, _| {},
    );
    let mut before = [Duration::ZERO; 2];
    for _ in 0..1500 {
        let hz = [7, 30, 60, 144][rng.usize(..4)];
        match rng.u8(..60) {
            0 => time::<Fixed>(&mut app).set_timestep_hz(hz.into()),
            1 => _ = clock(&mut app).set_rate(TickRate::hz(hz)),
            2 => _ = app.insert_resource(Time::<Fixed>::from_hz(hz.into())),
            3 => clock(&mut app).restore(Tick::new(rng.u64(..1 << 40))),
            4 => time::<Virtual>(&mut app).set_relative_speed([0.3, 1.0, 1.0, 1e5][rng.usize(..4)]),
            5 => clock(&mut app).show_latest(),
            6 => clock(&mut app).request_ticks(Ticks::new(3)),
            7 => clock(&mut app).set_paused(rng.u8(..3) == 0),
            8 if let Some(span) = app.world().timeline_span() => {
                app.world_mut().seek(span.start).unwrap()
            }
            _ => {}
        }
        frame(&mut app, ms(20));
        let (fixed, time) = (*time::<Fixed>(&mut app), *time::<Virtual>(&mut app));
        assert!(fixed.elapsed() <= time.elapsed(), "{fixed:?} {time:?}");
        assert!(
            time.elapsed() - fixed.elapsed() <= fixed.timestep() + Duration::from_nanos(10),
            "{fixed:?} {time:?}"
        );
        assert!(fixed.elapsed() >= before[0] && time.elapsed() == before[1] + time.delta());
        before = [fixed.elapsed(), time.elapsed()];
    }
}

#[test]
fn a_delayed_command_waits_for_the_time_that_is_delivered() {
    let mut app =
        with(TickwarpPlugin::new(|clock| clock.max_steps(Ticks::ONE).max_step_rate(5000)), 10.0);
    time::<Virtual>(&mut app).set_max_delta(Duration::MAX);
    time::<Virtual>(&mut app).set_relative_speed(100_000.0);
    call(&mut app, |mut commands: Commands| {
        commands.delayed().secs(600.0).spawn(Name::new("alarm"));
    });
    let (mut alarms, mut delivered) = (app.world_mut().query::<&Name>(), Duration::ZERO);
    while alarms.iter(app.world()).count() == 0 {
        delivered = time::<Virtual>(&mut app).elapsed();
        frame(&mut app, ms(20));
    }
    assert_eq!(delivered, ms(600_000));
}

#[test]
fn a_speed_that_eases_to_zero_is_no_error() {
    testing_logger::setup();
    let mut app = app(60.0);
    app.add_systems(Update, |mut time: ResMut<Time<Virtual>>| {
        let slower = time.relative_speed() * 0.9;
        time.set_relative_speed(slower);
    });
    frames(&mut app, 600, ms(20));
    assert_eq!((logged_errors().len(), clock(&mut app).time_scale()), (0, TimeScale::ZERO));
    assert!(time::<Virtual>(&mut app).relative_speed() < 1e-20);
}
