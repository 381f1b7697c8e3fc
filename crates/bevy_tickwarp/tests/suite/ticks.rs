//! The scope of a tick: parameters, observers, poses, halts and ticks that are run by hand.

use bevy_app::FixedMain;
use bevy_state::app::StatesPlugin;
use bevy_transform::helper::TransformHelper;
use rstest::rstest;

use crate::common::*;

#[test]
fn all_parameters_combine() {
    let mut app = app(50.0);
    type Readers<'w> = (FixedStep<'w>, SimNow<'w>, FixedInput<'w, KeyCode>, TickInput<'w, u8>);
    type Unused<'w> = (RenderTime<'w>, Coast<'w>, InputWriter<'w, u8>, ResMut<'w, Clock>);
    let system = |mut open: FixedStepMut,
                  mut beats: CueWriter<Beat>,
                  readers: Readers,
                  _: Unused| {
        let (step, now, keys, input) = readers;
        assert!(step.now() == *now && !keys.pressed(KeyCode::Space) && input.iter().count() == 0);
        beats.raise(Beat(open.unique_now().sequence()));
        open.halt();
    };
    app.add_cue::<Beat>()
        .add_fixed_input::<KeyCode>()
        .add_tick_input::<u8>()
        .add_systems(FixedUpdate, system);
    frames(&mut app, 2, ms(100));
    assert_eq!((count(&app), heard(&mut app)), (2, vec![1, 1]));
}

#[test]
fn observers_run_in_and_out_of_ticks() {
    #[derive(Event)]
    struct Spawn;

    let mut app = stock(50.0);
    let end = |now: SimNow, mut lives: Query<&mut Life>| {
        lives.iter_mut().for_each(|mut life| life.end(*now))
    };
    let spawn = |mut commands: Commands| commands.trigger(Spawn);
    app.add_plugins(TickwarpPlugin::default())
        .add_cue::<Beat>()
        .add_observer(|_: On<Spawn>, now: SimNow, mut commands: Commands| {
            commands.spawn(Life(Lifetime::new(*now)));
        })
        .add_observer(|_: On<Despawn<Life>>, now: SimNow, mut beats: CueWriter<Beat>| {
            beats.raise(Beat(now.tick().get()));
        })
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (end, spawn).chain());
    frames(&mut app, 2, ms(80));
    assert_eq!(heard(&mut app), [1, 2]);

    let mut lives = app.world_mut().query_filtered::<Entity, With<Life>>();
    let last = lives.iter(app.world()).next().unwrap();
    app.world_mut().despawn(last);
    frame(&mut app, ms(0));
    assert_eq!(heard(&mut app), [4]);
}

#[rstest]
fn a_fixed_system_reads_the_true_pose(
    #[values((33, 1.0), (7, 1.0), (20, 100.0))] pace: (u64, f32),
) {
    #[derive(Resource)]
    struct Found(f32);

    let mut app = app(60.0);
    let child = app.world_mut().spawn(Transform::from_xyz(0.5, 0.0, 0.0)).id();
    app.world_mut().spawn(InterpolatedTransform::new(Transform::IDENTITY)).add_child(child);
    let walk = |step: FixedStep, mut place: Single<&mut InterpolatedTransform>| {
        place.set(step.now(), Transform::from_xyz(step.tick().get() as f32 + 1.0, 0.0, 0.0));
    };
    let read = move |poses: TransformHelper, mut commands: Commands| {
        commands
            .insert_resource(Found(poses.compute_global_transform(child).unwrap().translation().x));
    };
    app.add_systems(FixedUpdate, (walk, read.run_if(|now: SimNow| now.tick().get() == 60)));
    time::<Virtual>(&mut app).set_relative_speed(pace.1);
    while count(&app) <= 60 {
        frame(&mut app, ms(pace.0));
    }
    assert_eq!(app.world().resource::<Found>().0, 60.5);
}

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Level(u8);

#[rstest]
#[case::set(|next: &mut NextState<Level>| next.set(Level(1)), Some(10))]
#[case::entered_again(|next: &mut NextState<Level>| next.set(Level(0)), Some(10))]
#[case::different(|next: &mut NextState<Level>| next.set_if_different(Level(1)), Some(10))]
#[case::not_different(|next: &mut NextState<Level>| next.set_if_different(Level(0)), None)]
fn a_game_state_changes_with_its_tick_and_the_frame_goes_on(
    #[case] ask: fn(&mut NextState<Level>),
    #[case] expected: Option<u64>,
    #[values(false, true)] by_request: bool,
) {
    #[derive(Resource)]
    struct Left(u64);

    let mut app = app(50.0);
    let ask = move |mut next: ResMut<NextState<Level>>| ask(&mut next);
    app.add_plugins(StatesPlugin).init_state::<Level>().halt_on_transition::<Level>();
    app.add_systems(OnExit(Level(0)), |now: SimNow, mut commands: Commands| {
        commands.insert_resource(Left(now.tick().get()))
    });
    app.add_systems(FixedLast, ask.run_if(|count: Res<Count>| count.0 == 10));
    clock(&mut app).request_ticks(Ticks::new(if by_request { 200 } else { 100 }));
    time::<Virtual>(&mut app).set_relative_speed(if by_request { 0.0 } else { 100.0 });
    frame(&mut app, ms(20));
    assert_eq!(
        (app.world().get_resource::<Left>().map(|left| left.0), count(&app)),
        (expected, 200)
    );
}

#[test]
fn a_pause_that_is_tied_to_a_state_stops_timers_and_plays_the_last_cue() {
    let mut app = app(50.0);
    let pause = |mut clock: ResMut<Clock>| {
        clock.set_paused(true);
        clock.show_latest();
    };
    app.add_plugins(StatesPlugin).init_state::<Level>().add_cue::<Beat>();
    app.add_systems(FixedUpdate, beat).add_systems(OnEnter(Level(1)), pause);
    frame(&mut app, ms(50));
    app.insert_resource(NextState::Pending(Level(1)));
    frame(&mut app, ms(10_000));
    assert_eq!((clock(&mut app).tick().get(), heard(&mut app)), (2, vec![0, 1]));
}

/// As lightyear does it.
fn roll_back(world: &mut World, ticks: u32) {
    let (fixed, generic) = (*world.resource::<Time<Fixed>>(), *world.resource::<Time>());
    let mut past = Time::<Fixed>::from_duration(fixed.timestep());
    past.advance_to(fixed.elapsed().saturating_sub(fixed.timestep() * ticks));
    for _ in 0..ticks {
        past.advance_by(fixed.timestep());
        world.insert_resource(past);
        world.insert_resource(past.as_generic());
        world.run_schedule(FixedMain);
    }
    world.insert_resource(fixed);
    world.insert_resource(generic);
}

#[rstest]
fn a_rollback_by_hand_repeats_ticks_and_nothing_else(#[values(0, 1_000_000_007)] start: u64) {
    #[derive(Resource, Default)]
    struct Log(Vec<(u64, usize, bool)>);

    let mut app = app(60.0);
    let log = move |step: FixedStep,
                    input: TickInput<u8>,
                    keys: FixedInput<KeyCode>,
                    mut log: ResMut<Log>| {
        log.0.push((
            step.tick().get() - start,
            input.iter().count(),
            keys.just_pressed(KeyCode::Space),
        ));
    };
    app.init_resource::<Log>().init_resource::<ButtonInput<KeyCode>>();
    app.add_cue::<Beat>().add_tick_input::<u8>().add_fixed_input::<KeyCode>();
    app.add_systems(FixedUpdate, (log, beat));
    clock(&mut app).restore(Tick::new(start));
    frame(&mut app, ms(100));
    let mut beats = heard(&mut app);

    call(&mut app, |mut input: InputWriter<u8>| input.push(1).unwrap());
    app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Space);
    frame(&mut app, ms(1));
    app.add_systems(PreUpdate, |world: &mut World| roll_back(world, 3));
    frame(&mut app, ms(17));
    beats.extend(heard(&mut app));
    assert_eq!(
        app.world().resource::<Log>().0[6..],
        [(3, 0, false), (4, 0, false), (5, 0, false), (6, 1, true)]
    );
    assert!(beats.into_iter().eq(start..start + 6) && clock(&mut app).tick().get() == start + 7);
}

#[test]
fn a_local_in_the_fixed_loop_can_be_made_from_what_startup_inserts() {
    #[derive(Resource)]
    struct Seed(u64);
    struct Made(u64);

    impl FromWorld for Made {
        fn from_world(world: &mut World) -> Self {
            Self(world.resource::<Seed>().0)
        }
    }

    let mut app = stock(50.0);
    let add = |made: Local<Made>, mut count: ResMut<Count>| count.0 = 10 * count.0 + made.0;
    app.add_plugins(TickwarpPlugin::default())
        .add_systems(Startup, |mut commands: Commands| commands.insert_resource(Seed(7)))
        .add_systems(RunFixedMainLoop, add.after(bevy_time::run_fixed_main_schedule));
    frames(&mut app, 2, ms(20));
    assert_eq!(count(&app), 87);
}

#[test]
fn only_real_frames_have_a_work_budget_by_default() {
    let mut app = app(60.0);
    let has_none = |app: &mut App| {
        let limits = clock(app).limits();
        limits == limits.work_budget(std::time::Duration::MAX)
    };
    time::<Virtual>(&mut app).set_relative_speed(100.0);
    frame(&mut app, ms(20));
    assert!(has_none(&mut app) && count(&app) == 120);
    app.insert_resource(TimeUpdateStrategy::Automatic).update();
    assert!(!has_none(&mut app));
}
