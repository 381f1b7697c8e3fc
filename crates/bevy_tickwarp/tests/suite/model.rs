//! Everything at once, under random frames, pauses, warps and single steps.

use std::time::Duration;

use rstest::rstest;

use crate::common::*;

/// A shot is born in each step that leaves a multiple of this, flies a metre a tick, and hits.
const EVERY: u64 = 50;
const RANGE: u64 = 5;

#[derive(Component)]
struct Shot(u64);

#[derive(Message, Clone, PartialEq)]
struct Hit(u64);

#[derive(Resource, Default)]
struct Heard {
    hits: Vec<u64>,
    presses: Vec<u64>,
    is_held: bool,
}

fn fly(
    step: FixedStep,
    mut commands: Commands,
    mut hits: CueWriter<Hit>,
    mut shots: Query<(&Shot, &mut Life, &mut InterpolatedTransform)>,
) {
    let (now, tick) = (step.now(), step.tick().get());
    for (shot, mut life, mut place) in shots.iter_mut().filter(|shot| shot.1.is_alive()) {
        place.set(now, Transform::from_xyz((tick - shot.0) as f32, 0.0, 0.0));
        if tick - shot.0 == RANGE {
            life.end(now);
            hits.raise(Hit(shot.0));
        }
    }
    if tick % EVERY == 0 {
        let place = InterpolatedTransform::new(Transform::IDENTITY);
        commands.spawn((Shot(tick), Life(Lifetime::new(now)), place, Visibility::default()));
    }
}

fn listen(step: FixedStep, keys: FixedInput<KeyCode>, mut heard: ResMut<Heard>) {
    heard.presses.extend(keys.just_pressed(KeyCode::Space).then_some(step.tick().get()));
    heard.is_held = keys.pressed(KeyCode::Space);
}

fn while_nothing_flies(In(from): In<SimTime>, lives: Query<&Life>) -> Ticks {
    let tick = from.tick().get();
    Ticks::new(if lives.iter().any(|life| life.is_alive()) {
        0
    } else {
        tick.next_multiple_of(EVERY) - tick
    })
}

#[rstest]
fn the_picture_the_keys_and_bevys_times_agree(#[values(1, 2, 3, 4, 5, 6)] seed: u64) {
    let mut app = with(
        TickwarpPlugin::new(move |clock| {
            clock.smoothing(seed.is_multiple_of(2)).catch_up(ms(seed % 3 * 400))
        }),
        50.0,
    );
    app.init_resource::<Heard>()
        .init_resource::<ButtonInput<KeyCode>>()
        .add_fixed_input::<KeyCode>()
        .add_cue::<Hit>()
        .add_coast_limit(while_nothing_flies)
        .add_systems(FixedUpdate, (fly, listen))
        .add_systems(Update, |mut hits: MessageReader<Hit>, mut heard: ResMut<Heard>| {
            heard.hits.extend(hits.read().map(|hit| hit.0))
        });

    let (mut rng, mut presses, mut coasted) = (fastrand::Rng::with_seed(seed), Vec::new(), 0);
    for _ in 0..1500 {
        let next_tick = clock(&mut app).tick().get();
        match rng.u8(..40) {
            0 => time::<Virtual>(&mut app).toggle(),
            1 => clock(&mut app).set_paused(false),
            2 => {
                time::<Virtual>(&mut app).set_relative_speed([0.3, 1.0, 1.0, 20.0][rng.usize(..4)])
            }
            3 => clock(&mut app).request_ticks(Ticks::new(rng.u64(1..4))),
            4 => clock(&mut app).pause_at(Tick::new(next_tick + 30)).unwrap(),
            _ => {}
        }
        let mut keys = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
        keys.clear();
        for _ in 0..rng.u8(..12).saturating_sub(8) {
            match rng.u8(..5) {
                0 | 1 if !keys.pressed(KeyCode::Space) => keys.press(KeyCode::Space),
                2 if !keys.just_pressed(KeyCode::Space) => keys.reset_all(),
                _ => keys.release(KeyCode::Space),
            }
        }
        let is_down = keys.pressed(KeyCode::Space);
        presses.extend(keys.just_pressed(KeyCode::Space).then_some(next_tick));
        presses.dedup();
        frame(
            &mut app,
            Duration::from_micros(if rng.u8(..50) == 0 { 700_000 } else { rng.u64(..30_000) }),
        );

        let (tick, shown) = (
            clock(&mut app).tick().get(),
            clock(&mut app).render_time().as_secs_f64() * 50.0 + 1e-9,
        );
        coasted += clock(&mut app).report().coasted.get();
        let heard = app.world().resource::<Heard>();
        assert!(heard.presses.iter().eq(presses.iter().filter(|press| **press < tick)));
        assert!(tick == next_tick || heard.is_held == is_down);
        let hits =
            (0..).map(|shot| shot * EVERY).take_while(|born| (born + RANGE + 1) as f64 <= shown);
        assert!(heard.hits.iter().copied().eq(hits));

        let flown = (shown - 1.0).rem_euclid(EVERY as f64);
        let mut shots = app.world_mut().query::<(&Transform, &Visibility)>();
        assert!(shots.iter(app.world()).count() <= 1);
        let drawn = shots
            .iter(app.world())
            .find(|shot| shot.1 != Visibility::Hidden)
            .map(|shot| f64::from(shot.0.translation.x));
        if cfg!(feature = "visibility") {
            assert_eq!(drawn.is_some(), flown < RANGE as f64, "at {shown}");
            assert!(drawn.is_none_or(|x| (x - flown).abs() < 1e-4));
        }

        let fixed = *time::<Fixed>(&mut app);
        assert_eq!(fixed.elapsed(), ms(20 * tick));
        assert!(
            time::<Virtual>(&mut app).elapsed().abs_diff(fixed.elapsed() + fixed.overstep())
                < ms(1) / 100
        );
    }
    assert!(coasted > 100);
}
