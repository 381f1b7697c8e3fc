use bevy_ecs::schedule::ScheduleLabel;
use rstest::rstest;

use crate::common::*;

fn run<M>(schedule: impl ScheduleLabel, system: impl IntoSystem<(), (), M>) {
    let mut app = app(50.0);
    app.add_systems(schedule, IntoSystem::into_system(system));
    frame(&mut app, ms(20));
}

#[test]
#[should_panic = "`FixedStep` was used outside the fixed schedules"]
fn a_step_is_refused_in_update() {
    run(Update, |step: FixedStep| _ = step.now());
}

#[test]
#[should_panic = "`RenderTime` was used in a fixed schedule"]
fn an_instant_is_refused_in_a_step() {
    run(FixedUpdate, |at: RenderTime| _ = at.as_secs_f64());
}

#[test]
#[should_panic = "`Clock` was used in a fixed system"]
fn the_clock_is_refused_in_a_step() {
    run(FixedUpdate, |clock: Res<Clock>| _ = clock.alpha());
}

#[test]
#[should_panic = "`Coast` was used outside a coast"]
fn a_coast_is_refused_in_a_step() {
    run(FixedUpdate, |coast: Coast| _ = coast.ticks());
}

#[test]
#[should_panic = "call `app.add_fixed_input`"]
fn buttons_that_are_not_registered_say_so() {
    run(FixedUpdate, |_: FixedInput<KeyCode>| {});
}

#[derive(Resource)]
struct Alarms {
    timers: Scheduler<()>,
    rung: Vec<UniqueStamp>,
}

#[test]
fn full_warp_coasts_from_timer_to_timer_and_halts() {
    let (mut app, mut timers) = (app(60.0), Scheduler::new());
    timers.schedule_at(Tick::new(200_000), ());
    let ring = |mut step: FixedStepMut, mut alarms: ResMut<Alarms>| {
        if alarms.timers.pop_due(step.tick()).is_some() {
            alarms.rung.push(step.unique_now());
            step.halt();
        }
    };
    app.insert_resource(Alarms { timers, rung: Vec::new() })
        .add_systems(FixedUpdate, ring)
        .add_systems(FixedCoast, |coast: Coast, mut count: ResMut<Count>| {
            count.0 += coast.ticks().get()
        })
        .add_coast_limit(|_: In<SimTime>| Ticks::MAX)
        .add_coast_limit(|In(from): In<SimTime>, alarms: Res<Alarms>| {
            from.tick().until(alarms.timers.next_due().unwrap_or(Tick::MAX))
        });
    time::<Virtual>(&mut app).set_relative_speed(100_000.0);

    frame(&mut app, ms(20));
    let report = clock(&mut app).report();
    assert_eq!((count(&app), report.stepped.get(), report.dropped.get()), (120_000, 2, 0));
    let delivered = *time::<Virtual>(&mut app);
    assert_eq!((delivered.delta(), delivered.effective_speed()), (ms(2_000_000), 100_000.0));
    assert!(time::<Fixed>(&mut app).elapsed().abs_diff(ms(2_000_000)) < ms(1));

    frame(&mut app, ms(20));
    assert!(clock(&mut app).report().halted && count(&app) == 200_001);
    assert_eq!(app.world().resource::<Alarms>().rung[0].to_string(), "200000#1");
}

#[rstest]
#[case(10, 10)]
#[case(7, 7)]
#[case(600, 60)]
fn a_run_condition_keeps_another_rate(#[case] hz: u32, #[case] runs: u64) {
    let mut app = app(60.0);
    app.add_systems(
        FixedPostUpdate,
        (|mut count: ResMut<Count>| count.0 += 1000).run_if(at_rate(TickRate::hz(hz))),
    );
    frames(&mut app, 50, ms(20));
    assert_eq!(count(&app) / 1000, runs);
}

fn walk(step: FixedStep, mut walkers: Query<&mut InterpolatedTransform>) {
    for mut walker in &mut walkers {
        let place = walker.get(step.now());
        walker.set(step.now(), place.with_translation(place.translation + *place.right()));
    }
}

#[test]
fn an_arrival_and_a_single_step_are_drawn() {
    let mut app = app(50.0);
    let walker = app
        .world_mut()
        .spawn(InterpolatedTransform::new(Transform::from_xyz(100.0, 0.0, 0.0)))
        .id();
    let x = |app: &App| app.world().get::<Transform>(walker).unwrap().translation.x;
    assert_eq!(x(&app), 100.0);
    app.add_systems(FixedUpdate, walk);
    clock(&mut app).pause_at(Tick::new(10)).unwrap();
    frame(&mut app, ms(65));
    assert_eq!(x(&app), 102.25);
    frames(&mut app, 9, ms(33));
    assert!(x(&app) == 110.0 && time::<Virtual>(&mut app).is_paused());
    assert!(time::<Fixed>(&mut app).overstep_fraction() > 0.9999);

    clock(&mut app).request_ticks(Ticks::ONE);
    frame(&mut app, ms(5));
    assert_eq!((x(&app), time::<Virtual>(&mut app).delta()), (111.0, ms(20)));
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Footstep(u64);

#[rstest]
fn a_reset_drops_waiting_cues_and_draws_no_old_move(#[values(50, 55)] new_hz: u32) {
    let mut app = app(50.0);
    let walker = app.world_mut().spawn(InterpolatedTransform::new(Transform::IDENTITY)).id();
    let tread = |count: Res<Count>, mut cues: CueWriter<Footstep>| cues.raise(Footstep(count.0));
    app.add_cue::<Footstep>()
        .add_cue::<Footstep>()
        .add_systems(FixedPostUpdate, (tread, walk.run_if(|count: Res<Count>| count.0 <= 2)));
    let heard = |app: &mut App| {
        frame(app, ms(50));
        app.world_mut().resource_mut::<Messages<Footstep>>().drain().collect::<Vec<_>>()
    };
    assert_eq!(heard(&mut app), [Footstep(1)]);
    _ = clock(&mut app).set_rate(TickRate::hz(new_hz));
    clock(&mut app).reset();
    assert_eq!(heard(&mut app), [Footstep(3)]);
    assert_eq!(app.world().get::<Transform>(walker).unwrap().translation.x, 2.0);
    assert_eq!(heard(&mut app), [Footstep(4), Footstep(5), Footstep(6)]);
}

#[cfg(feature = "visibility")]
#[rstest]
fn a_life_gives_back_the_visibility_that_it_found(
    #[values(Visibility::Visible, Visibility::Hidden)] own: Visibility,
) {
    let mut app = app(50.0);
    let born = Life(Lifetime::new(clock(&mut app).time()));
    let entity = app.world_mut().spawn((born, own)).id();
    frame(&mut app, ms(30));
    assert_eq!(app.world().get(entity), Some(&Visibility::Hidden));
    frame(&mut app, ms(10));
    assert_eq!(app.world().get(entity), Some(&own));
}

#[test]
fn lives_that_end_in_one_tick_go_in_the_order_of_their_births() {
    #[derive(Component)]
    struct Rank(u64);

    for unrelated in [0, 200, 333] {
        let mut app = app(50.0);
        let others: Vec<_> = (0..unrelated).map(|_| app.world_mut().spawn_empty().id()).collect();
        others.into_iter().for_each(|other| _ = app.world_mut().despawn(other));
        let mut life = Lifetime::existing();
        life.end(clock(&mut app).time());
        (1..4).for_each(|rank| _ = app.world_mut().spawn((Rank(rank), Life(life))));
        app.add_observer(
            |gone: On<Despawn<Rank>>, ranks: Query<&Rank>, mut beats: CueWriter<Beat>| {
                beats.raise(Beat(ranks.get(gone.entity).unwrap().0));
            },
        );
        frame(app.add_cue::<Beat>(), ms(60));
        assert_eq!(heard(&mut app), [1, 2, 3]);
    }
}

#[test]
fn systems_at_another_rate_have_its_delta_and_its_ticks() {
    #[derive(Resource, Default)]
    struct Walked(f64, Vec<u64>);

    for rate in [10, 100] {
        let mut app = app(64.0);
        app.init_resource::<Walked>().add_systems_at_rate(
            TickRate::hz(rate),
            |time: Res<Time>, step: FixedStep, mut walked: ResMut<Walked>| {
                walked.0 += time.delta_secs_f64();
                walked.1.push(step.tick().get());
            },
        );
        frames(&mut app, 50, ms(20));
        let Walked(metres, ticks) = app.world().resource();
        assert!((metres - 1.0).abs() < 1e-6 && ticks.iter().copied().eq(0..rate.into()));
    }
}

#[test]
fn limits_that_were_set_stay_through_a_change_of_rate() {
    let mut app = app(50.0);
    let limits = clock(&mut app).limits().max_steps(Ticks::new(2));
    clock(&mut app).set_limits(limits).unwrap();
    time::<Fixed>(&mut app).set_timestep_hz(100.0);
    frame(&mut app, ms(200));
    assert_eq!((count(&app), clock(&mut app).rate()), (2, TickRate::hz(100)));
}

#[rstest::rstest]
fn a_second_writer_of_a_transform_is_told_once(#[values(false, true)] writes: bool) {
    testing_logger::setup();
    let mut app = app(50.0);
    let walk =
        |now: SimNow, mut places: Query<&mut InterpolatedTransform>, mut commands: Commands| {
            places.iter_mut().for_each(|mut place| {
                place.set(*now, Transform::from_xyz(now.tick().get() as f32, 0.0, 0.0))
            });
            commands.spawn((
                Transform::from_xyz(0.0, 5.0, 0.0),
                InterpolatedTransform::new(Transform::IDENTITY),
            ));
        };
    let grow = |mut transforms: Query<&mut Transform>| {
        transforms.iter_mut().for_each(|mut transform| transform.scale *= 2.0)
    };
    app.add_systems(FixedUpdate, walk).add_systems(Update, grow.run_if(move || writes));
    frames(&mut app, 20, ms(13));
    let errors = logged_errors();
    assert!(
        errors.len() == usize::from(writes)
            && errors.iter().all(|error| error.contains("`InterpolatedTransform`"))
    );
}
