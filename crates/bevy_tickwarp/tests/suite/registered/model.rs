//! Every call in any order. Each tick has one state, and what is no state stays in step with it.

use std::collections::BTreeMap;

use bevy_tickwarp::tickwarp::sync::Moment;
use rstest::rstest;

use super::towers::*;
use crate::common::*;

/// The others must keep their ids.
fn is_for_sale(tower: &Tower) -> bool {
    tower.kind < 100
}

fn act(app: &mut App, rng: &mut fastrand::Rng, file: &mut Vec<u8>) -> bool {
    let span = app.world().timeline_span().unwrap();
    let target = Tick::new(rng.u64(span.start.get()..=span.end.get()));
    match rng.u8(..24) {
        0..=2 => order(app, Order::Build(rng.u8(..))),
        3 => {
            let mut towers = app.world_mut().query::<(&Saved, &Tower)>();
            let sold = towers
                .iter(app.world())
                .filter(|(_, tower)| is_for_sale(tower))
                .map(|(saved, _)| *saved)
                .min();
            sold.into_iter().for_each(|sold| order(app, Order::Sell(sold)));
        }
        4 => order(app, Order::StartTheWave),
        5 => app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(KeyCode::Space),
        6 => app.world_mut().resource_mut::<ButtonInput<KeyCode>>().release(KeyCode::Space),
        7 | 8 => _ = app.insert_resource(NextState::Pending(Menu(rng.u8(..3) == 0))),
        9 => clock(app).set_time_scale(TimeScale::of([0.3, 1.0, 30.0][rng.usize(..3)])),
        10 => seek(app, target.get()),
        11 if target < span.end => {
            app.world_mut().seek_to_moment(Moment::new(target, rng.f64())).unwrap()
        }
        12 => app.world_mut().rewind(TimeScale::of([0.2, 3.0][rng.usize(..2)])),
        13 | 14 => app.world_mut().branch_timeline(),
        15 => *file = app.world_mut().save_game(),
        16 => {
            app.world_mut().load_game(file).unwrap();
            assert_eq!(app.world_mut().save_game(), *file);
            return true;
        }
        _ => {
            for _ in 0..rng.u8(1..5) {
                frame(app, ms(rng.u64(..60)));
                app.world_mut().resource_mut::<ButtonInput<KeyCode>>().clear();
            }
        }
    }
    false
}

#[rstest]
fn the_game_stays_whole(#[values(0, 1000)] first_seed: u64) {
    for seed in first_seed..first_seed + 15 {
        let (mut app, mut rng) = (towers(), fastrand::Rng::with_seed(seed));
        let (mut file, mut states) = (app.world_mut().save_game(), BTreeMap::new());
        for _ in 0..150 {
            let born = |app: &mut App| -> BTreeMap<_, _> {
                let towers = all::<Tower>(app)
                    .into_iter()
                    .filter(|tower| !is_for_sale(app.world().get(*tower).unwrap()));
                towers
                    .map(|tower| {
                        (
                            (
                                *app.world().get::<Saved>(tower).unwrap(),
                                app.world().get::<Tower>(tower).unwrap().stamp.to_string(),
                            ),
                            tower,
                        )
                    })
                    .collect()
            };
            let before = born(&mut app);
            let has_loaded = act(&mut app, &mut rng, &mut file);
            let (after, end) = (born(&mut app), app.world().timeline_span().unwrap().end.get());
            assert!(
                has_loaded
                    || after
                        .iter()
                        .all(|(name, tower)| before.get(name).is_none_or(|old| old == tower)),
                "seed {seed}"
            );

            // Input can still change the state at the end.
            states.split_off(&if has_loaded { 0 } else { end });
            let state = (purse(&app).jumps, purse(&app).held);
            assert_eq!(*states.entry(tick(&app)).or_insert(state), state, "seed {seed}");
            assert_eq!(app.world().timeline_fault(), None, "seed {seed}");
            assert_eq!(all::<Sprite>(&mut app).len(), all::<Tower>(&mut app).len(), "seed {seed}");
            assert_eq!(
                all::<Banner>(&mut app).len(),
                usize::from(super::towers::state::<InCombat>(&app).is_some()),
                "seed {seed}"
            );
        }
        let span = app.world().timeline_span().unwrap();
        app.world_mut().make_recording_with_buttons::<KeyCode, Order>(span, World::digest).unwrap();
    }
}
