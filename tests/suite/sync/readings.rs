//! `Playout` and `InputLead` with readings, through all that a server may do.

use std::time::Duration;

use proptest::prelude::*;
use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::sync::{Playout, Reading};
use tickwarp::testing::MockLink;

use super::game::{Calls, Game, Message};
use super::scenes::{Scene, Seen, rough, steady};
use crate::common::*;

const OLDEST: Duration = Duration::from_millis(95);
/// With the frames that wait at each end.
const ROUND_TRIP: Duration = Duration::from_millis(100);

fn settled(rate: u32) -> Game {
    let mut game = Game::new(hz(rate), Calls::Readings, steady);
    game.play(5.0);
    game.take_tally();
    game
}

/// After `within` seconds, all is as in steady play at real time.
#[track_caller]
fn assert_level(game: &mut Game, within: f64, oldest: Duration) {
    game.play(within);
    game.take_tally();
    game.play(2.0);
    let tally = game.take_tally();
    assert_eq!((tally.still, tally.own_still, tally.late), (0, 0, 0), "{tally:?}");
    let lead = game.client.time().secs_since(game.server.time());
    assert!(
        tally.oldest <= oldest && lead < 0.08 + game.client.rate().tick_secs_f64(),
        "{tally:?}, {lead}"
    );
}

#[rstest]
fn every_change_is_followed(
    #[values(1, 5, 60, 128)] rate: u32,
    #[values(
        Scene::Join,
        Scene::Pause { secs: 0.3 },
        Scene::Pause { secs: 5.0 },
        Scene::SlowMotion,
        Scene::Warp { brakes: true },
        Scene::Warp { brakes: false },
        Scene::NewRate,
        Scene::NewEra
    )]
    scene: Scene,
) {
    for delay in [0.0, 0.03, 0.07] {
        let seen @ Seen { tally, late_for } = scene.play(hz(rate), Calls::Readings, steady, delay);
        assert!(tally.oldest <= OLDEST && tally.oldest > ms(40), "{seen:?}");
        assert_eq!((tally.still, tally.went_back), (0, 0), "{seen:?}");
        match scene {
            Scene::Pause { .. } | Scene::SlowMotion => {
                assert_eq!((tally.late, tally.own_still), (0, 0), "{seen:?}");
            }
            _ => assert!(late_for <= ROUND_TRIP, "{seen:?}"),
        }
        assert!(tally.furthest <= 0.545 + 1.0 / f64::from(rate), "{seen:?}");
    }
}

#[rstest]
fn a_rough_link_costs_little_more(
    #[values(Scene::Pause { secs: 5.0 }, Scene::SlowMotion, Scene::Warp { brakes: true })]
    scene: Scene,
) {
    let seen @ Seen { tally, .. } = scene.play(hz(60), Calls::Readings, rough, 0.0);
    assert!(tally.still < 10 && tally.oldest < ms(150) && tally.late <= 2, "{seen:?}");
}

#[test]
fn a_long_pause_is_waited_out_without_a_tick() {
    let mut game = settled(60);
    game.server.set_paused(true);
    game.play(0.2);
    let tick = game.client.tick();
    game.play(600.0);
    assert_eq!((game.client.tick(), game.client.time_scale()), (tick, TimeScale::ZERO));
    assert!(game.shown.unwrap().secs_after(game.server.render_time()).abs() < 1e-6);
    game.server.set_paused(false);
    game.play(2.0);
    let tally = game.take_tally();
    assert_eq!((tally.still, tally.own_still, tally.late), (0, 0, 0), "{tally:?}");
}

#[rstest]
fn the_client_takes_the_servers_speed(#[values(0.001, 0.5, 3.0, 1e9)] factor: f64) {
    let mut game = settled(60);
    game.server.set_time_scale(scale(factor));
    game.play(3.0);
    game.take_tally();
    game.play(1.0);
    let tally = game.take_tally();
    assert_eq!(game.client.time_scale(), scale(factor));
    assert!(tally.furthest <= 0.545 && (factor > 3.0 || tally.late == 0), "{tally:?}");
}

#[test]
fn a_server_that_is_stepped_in_a_pause_is_followed() {
    let mut game = settled(60);
    game.server.set_paused(true);
    for ticks in [1, 1, 100] {
        game.server.run_ticks(Ticks::new(ticks), &mut Stepping);
        game.play(1.0);
        assert_eq!(game.playout.moment(), Some(game.server.tick().into()));
        assert!(game.client.tick() > game.server.tick());
    }
}

#[rstest]
fn it_is_level_soon_after_a_silence(
    #[values(1.0, 3.0, 20.0)] secs: f64,
    #[values(0, 1, 2)] kind: u8,
) {
    let mut game = settled(60);
    let span = game.now..game.now + Duration::from_secs_f64(secs);
    match kind {
        0 => {
            game.up = game.up.clone().outage(span.clone());
            game.down = game.down.clone().outage(span);
        }
        1 => game.is_frozen = true,
        _ => game.is_hidden = true,
    }
    game.play(secs);
    (game.is_frozen, game.is_hidden) = (false, false);
    assert_level(&mut game, 2.8, ms(100));
}

#[test]
fn a_new_era_is_on_the_instants_and_the_old_one_does_not_come_back() {
    let mut game = settled(60);
    let straggler = game.server.reading();
    game.play(0.01);
    game.server.restore(Tick::new(30));
    game.play(0.2);
    game.playout.observe_reading(straggler, game.client.source().now());
    game.play(0.01);
    assert_eq!([game.playout.era().unwrap(), game.shown.unwrap().era()], [game.server.era(); 2]);
}

#[test]
fn a_restarted_process_has_another_era() {
    let mut game = settled(60);
    let era = game.shown.unwrap().era();
    game.restart_the_server();
    game.play(0.2);
    assert_eq!(game.playout.era(), Some(game.server.era()));
    assert_ne!(game.shown.unwrap().era(), era);
    assert_level(&mut game, 1.0, OLDEST);
}

#[test]
fn a_reading_is_small_after_a_day_at_any_speed() {
    let mut clock = clock(60);
    clock.source().advance(Duration::from_secs(1_800_000_000));
    clock.discard_wall_time();
    clock.set_time_scale(scale(1e6));
    for _ in 0..2 {
        clock.restore(clock.tick() + Ticks::new(30 * 86_400 * 1_000_000));
        frame(&mut clock, ms(7), &mut Coasting);
    }
    clock.source().advance(ms(100));
    assert!(postcard::to_stdvec(&clock.reading()).unwrap().len() <= 48);
}

/// With one of its integers changed, if it then still reads.
fn corrupted(reading: Reading, choice: u64) -> Reading {
    const FIELDS: [&str; 7] =
        ["/time/tick", "/alpha", "/speed", "/era_start/tick", "/era_number", "/wall", "/overdue"];
    let mut json = serde_json::json!(reading);
    let field = json.pointer_mut(FIELDS[(choice % 7) as usize]).unwrap();
    *field = (field.as_u64().unwrap() ^ 1 << (choice / 7 % 64)).into();
    serde_json::from_value(json).unwrap_or(reading)
}

#[test]
fn one_corrupted_reading_of_each_kind_does_no_lasting_harm() {
    for choice in (0..7 * 64).filter(|choice| choice / 7 % 4 == 2) {
        let mut game = Game::new(hz(60), Calls::Readings, steady);
        game.play(1.0);
        let (era, mut has_hit) = (game.shown.unwrap().era(), [false; 2]);
        while has_hit != [true; 2] {
            game.frame(|mut message| {
                if !std::mem::replace(&mut has_hit[usize::from(message.is_a_snapshot())], true) {
                    message.reading = corrupted(message.reading, choice);
                }
                message
            });
        }
        // As after a lost snapshot, the margin may be larger for a while.
        assert_level(&mut game, 2.0, OLDEST + ms(50));
        assert_eq!(game.shown.unwrap().era(), era, "{choice}");
    }
}

#[test]
fn a_state_that_is_sent_on_change_does_not_jump() {
    let (mut server, mut playout, mut x) = (clock(60), Playout::new(hz(60)), History::new(16));
    let place = |now: SimTime| 6.0 * (now.as_secs_f64() - 6.0).max(0.0);
    let (mut sent, mut latest, mut drawn) = (None, 0.0, Vec::new());
    for index in 0..1000 {
        frame(&mut server, ms(10), &mut Stepping);
        let now = server.source().now();
        if index % 10 == 0 {
            let (reading, here) = (server.reading(), place(server.time()));
            let changed = (sent.replace(here) != Some(here)).then_some(here);
            // The manual's recipe.
            playout.observe_reading(reading, now);
            latest = changed.unwrap_or(latest);
            x.insert(reading.time(), latest);
        }
        drawn.extend(playout.render_time(now).and_then(|at| x.sample(at)));
    }
    assert!(drawn.windows(2).all(|pair| pair[1] - pair[0] < 0.07) && drawn[999] > 20.0);
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The model is the server's own picture: the playout never passes it or goes back within an
    /// era, and once all is calm it is a steady time behind.
    #[test]
    fn any_mix_of_changes_ends_level(
        seed: u64,
        rate in prop::sample::select(vec![1, 20, 60, 128]),
        events in prop::collection::vec((0..10_u8, 0..1000_u64), 1..10),
    ) {
        let mut game = Game::new(hz(rate), Calls::Readings, steady);
        let mut dice = fastrand::Rng::with_seed(seed);
        for (kind, amount) in events {
            match kind {
                0 => game.server.set_paused(amount < 500),
                1 => game.server.set_time_scale(scale(10_f64.powi(amount as i32 % 9 - 2))),
                2 => _ = game.server.set_rate(hz(1 + amount as u32 % 128)),
                3 => game.server.restore(Tick::new(amount * amount)),
                4 => game.is_frozen = amount < 500,
                5 => game.is_hidden = amount < 500,
                6 => game.up = bad_link(amount, seed).carrying(),
                7 => game.down = bad_link(amount, seed).carrying(),
                _ => {}
            }
            for _ in 0..amount / 5 {
                game.frame(|mut message: Message| {
                    if kind == 8 && dice.u8(..) < 5 {
                        message.reading = corrupted(message.reading, dice.u64(..));
                    }
                    message
                });
            }
            prop_assert_eq!(game.take_tally().went_back, 0);
        }
        (game.up, game.down) = (steady(1).carrying(), steady(2).carrying());
        (game.is_frozen, game.is_hidden) = (false, false);
        game.server.set_paused(false);
        game.server.set_time_scale(TimeScale::REAL_TIME);
        game.play(8.0);
        game.take_tally();
        game.play(2.0);
        let tally = game.take_tally();
        prop_assert!(tally.still + tally.own_still == 0 && tally.late == 0, "{:?}", tally);
        // A bad link is remembered for longer, as margin.
        prop_assert!((ms(40)..ms(600)).contains(&tally.oldest), "{:?}", tally);
    }
}

fn bad_link(amount: u64, seed: u64) -> MockLink {
    let link = MockLink::steady(ms(amount / 5), seed).jittery(ms(amount % 30));
    link.bursty(ms(amount / 2)).lossy(0.05).repeating(0.2)
}
