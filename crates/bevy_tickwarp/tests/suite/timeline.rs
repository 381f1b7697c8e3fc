use bevy_state::app::StatesPlugin;
use bevy_tickwarp::tickwarp::Error;
use bevy_tickwarp::tickwarp::sync::Moment;

use crate::common::*;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
struct IsDoubled(bool);

/// Counts ticks and adds its inputs. The fifth tick asks for a state whose `OnEnter` doubles the count.
fn game(budget_bytes: usize) -> App {
    let save = |world: &mut World| {
        let flags = (
            world.resource::<State<IsDoubled>>().0,
            matches!(world.resource(), NextState::<IsDoubled>::Pending(_)),
        );
        postcard::to_stdvec(&(
            world.resource::<Clock>().tick().get(),
            world.resource::<Count>().0,
            flags,
        ))
        .unwrap()
    };
    let load = |world: &mut World, bytes: &[u8]| {
        let (tick, count, (is_doubled, is_pending)): (u64, _, _) =
            postcard::from_bytes(bytes).unwrap();
        assert_eq!(world.resource::<Clock>().tick().get(), tick);
        world.insert_resource(Count(count));
        for mut place in world.query::<&mut InterpolatedTransform>().iter_mut(world) {
            place.teleport(Transform::from_xyz(tick as f32, 0.0, 0.0));
        }
        world.insert_resource(State::new(IsDoubled(is_doubled)));
        world.insert_resource(if is_pending {
            NextState::Pending(IsDoubled(true))
        } else {
            NextState::Unchanged
        });
    };
    let add = |input: TickInput<u64>, mut count: ResMut<Count>| {
        count.0 += input.iter().map(Input::event).sum::<u64>()
    };
    let ask = |mut next: ResMut<NextState<IsDoubled>>| next.set(IsDoubled(true));
    let double = |mut count: ResMut<Count>, mut clock: ResMut<Clock>| {
        count.0 *= 2;
        clock.set_time_scale(TimeScale::of(2.0));
    };
    let mut app = stock(50.0);
    app.add_plugins((StatesPlugin, TickwarpPlugin::default()))
        .init_state::<IsDoubled>()
        .halt_on_transition::<IsDoubled>()
        .add_cue::<Beat>()
        .add_timeline::<u64>(budget_bytes, save, load)
        .add_systems(FixedPostUpdate, (add, beat, ask.run_if(|now: SimNow| now.tick().get() == 4)))
        .add_systems(OnEnter(IsDoubled(true)), double);
    started(app)
}

fn digest(world: &mut World) -> u64 {
    world.resource::<Count>().0
}

fn send(app: &mut App, tick: u64, amount: u64) {
    call(app, move |mut input: InputWriter<u64>| input.push_for(Tick::new(tick), amount));
}

fn play_to(app: &mut App, tick: u64) {
    clock(app).pause_at(Tick::new(tick)).unwrap();
    clock(app).set_paused(false);
    frames(app, 30, ms(100));
}

#[test]
fn a_seek_repeats_input_and_transitions_and_is_silent() {
    let mut app = game(1 << 20);
    send(&mut app, 2, 100);
    play_to(&mut app, 20);
    clock(&mut app).set_time_scale(TimeScale::REAL_TIME);
    heard(&mut app);
    let elapsed = time::<Fixed>(&mut app).elapsed();
    for (tick, expected) in [(3, 103), (20, 225), (5, 210), (0, 0), (6, 211)] {
        app.world_mut().seek(Tick::new(tick)).unwrap();
        let (now, at) = call(&mut app, |now: SimNow, at: RenderTime| (*now, *at));
        assert_eq!((count(&app), now.tick().get(), at.secs_since(now)), (expected, tick, 0.0));
    }
    assert_eq!(
        (clock(&mut app).time_scale(), time::<Fixed>(&mut app).elapsed()),
        (TimeScale::REAL_TIME, elapsed)
    );
    assert!(matches!(app.world_mut().seek(Tick::new(21)), Err(Error::TickNotHeld { .. })));

    clock(&mut app).set_paused(false);
    frame(&mut app, ms(60));
    assert_eq!(
        (heard(&mut app), app.world().timeline_span()),
        (vec![6, 7], Some(Tick::ZERO..Tick::new(20)))
    );
    send(&mut app, 0, 1);
    frame(&mut app, ms(20));
    assert_eq!(app.world().timeline_span(), Some(Tick::ZERO..Tick::new(20)));
    app.world_mut().branch_timeline();
    assert_eq!(app.world().timeline_span(), Some(Tick::ZERO..Tick::new(10)));
}

#[test]
fn a_slow_rewind_moves_in_every_frame_is_silent_and_plays_on_from_there() {
    let follow_the_tick = |step: FixedStep, mut place: Single<&mut InterpolatedTransform>| {
        place.set(step.now(), Transform::from_xyz(step.tick().get() as f32 + 1.0, 0.0, 0.0));
    };
    let mut app = game(1 << 20);
    app.add_systems(FixedUpdate, follow_the_tick);
    let thing = app.world_mut().spawn(InterpolatedTransform::new(Transform::IDENTITY)).id();
    let drawn = |app: &App| app.world().get::<Transform>(thing).unwrap().translation.x;
    play_to(&mut app, 20);
    clock(&mut app).set_time_scale(TimeScale::REAL_TIME);
    heard(&mut app);

    for quarters in (41..80).rev() {
        let target = Moment::new(Tick::new(quarters / 4), (quarters % 4) as f64 / 4.0);
        app.world_mut().seek_to_moment(target).unwrap();
        assert_eq!(drawn(&app), quarters as f32 / 4.0);
        frame(&mut app, ms(5));
        assert_eq!((drawn(&app), heard(&mut app)), (quarters as f32 / 4.0, vec![]));
    }
    assert_eq!(time::<Fixed>(&mut app).overstep(), ms(5));
    let beyond = app.world_mut().seek_to_moment(Moment::new(Tick::new(20), 0.5));
    assert!(matches!(beyond, Err(Error::TickNotHeld { .. })));

    clock(&mut app).set_paused(false);
    frame(&mut app, ms(45));
    assert_eq!((drawn(&app), heard(&mut app)), (12.5, vec![10, 11]));
}

#[test]
fn the_keyframe_spacing_bounds_a_seek_also_after_a_jump() {
    #[derive(Resource, Default)]
    struct Runs(u64);

    let mut app = game(1 << 20);
    app.set_keyframe_spacing(Ticks::new(10))
        .add_systems(FixedUpdate, |mut runs: ResMut<Runs>| runs.0 += 1)
        .init_resource::<Runs>();
    for _ in 0..2 {
        play_to(&mut app, 100);
        app.insert_resource(Runs(0)).world_mut().seek(Tick::new(97)).unwrap();
        assert_eq!(app.world().resource::<Runs>().0, 7);
        clock(&mut app).reset();
    }
}

#[test]
fn a_seek_changes_no_life_and_a_jump_or_a_change_of_rate_starts_another_timeline() {
    let mut app = game(1 << 20);
    play_to(&mut app, 20);
    let life = Life(Lifetime::new(clock(&mut app).time()));
    let entity = app.world_mut().spawn(life).id();
    app.world_mut().seek(Tick::new(10)).unwrap();
    frame(&mut app, ms(0));
    assert_eq!(app.world().get(entity), Some(&life));

    time::<Fixed>(&mut app).set_timestep_hz(100.0);
    play_to(&mut app, 30);
    assert_eq!(app.world().timeline_span(), Some(Tick::new(20)..Tick::new(60)));
    clock(&mut app).restore(Tick::new(60));
    assert!(app.world_mut().seek(Tick::new(59)).is_err() && app.world().timeline_fault().is_none());
}

#[test]
fn a_recording_leaves_the_app_where_it_was_and_stops_one_that_differs() {
    let mut app = game(1 << 20);
    send(&mut app, 2, 100);
    play_to(&mut app, 120);
    let recording =
        app.world_mut().make_recording::<u64>(Tick::ZERO..Tick::new(110), digest).unwrap();
    assert_eq!(
        (count(&app), clock(&mut app).tick().get(), recording.inputs().len()),
        (325, 120, 1)
    );

    let mut other = game(1 << 20);
    other.add_systems(
        FixedLast,
        (|mut count: ResMut<Count>| count.0 += 1).run_if(|now: SimNow| now.tick().get() == 70),
    );
    other.world_mut().open_recording(recording, digest).unwrap();
    play_to(&mut other, 110);
    let fault = other.world().timeline_fault().unwrap().to_string();
    assert_eq!(
        (fault.as_str(), clock(&mut other).tick().get()),
        ("the replay differs from the recording at tick 100", 100)
    );
}

#[test]
fn a_budget_that_is_too_small_is_an_error_and_the_game_goes_on() {
    let mut app = game(10);
    play_to(&mut app, 4);
    assert!(matches!(app.world_mut().seek(Tick::ZERO), Err(Error::BudgetTooSmall { .. })));
    assert!(count(&app) == 4 && app.world().timeline_fault().is_some());
}

#[test]
fn the_check_says_when_an_app_does_not_go_on() {
    let new_app = || {
        let mut app = stock(50.0);
        let stop = |mut time: ResMut<Time<Virtual>>| time.set_relative_speed(0.0);
        app.add_plugins(TickwarpPlugin::default());
        app.add_systems(PreUpdate, stop.run_if(|count: Res<Count>| count.0 >= 3));
        app
    };
    let found = bevy_tickwarp::testing::check_app(new_app, Ticks::new(9), digest).unwrap_err();
    assert!(found.to_string().starts_with("the app does not go on from tick 3"), "{found}");
}
