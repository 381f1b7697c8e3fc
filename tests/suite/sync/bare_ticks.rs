//! What the calls without readings must get right by guessing.

use std::time::Duration;

use rstest::rstest;
use tickwarp::prelude::*;
use tickwarp::sync::Playout;
use tickwarp::testing::MockLink;

use super::game::{Calls, Game};
use super::scenes::steady;
use crate::common::*;

#[rstest]
fn inputs_are_in_time_at_a_low_rate(#[values(Calls::Readings, Calls::BareTicks)] calls: Calls) {
    let link = |seed| MockLink::steady(ms(if seed == 1 { 150 } else { 40 }), seed);
    let mut game = Game::new(hz(5), calls, link);
    game.play(2.0);
    game.take_tally();
    let tick = game.client.tick();
    game.play(20.0);
    assert_eq!((game.take_tally().late, tick.until(game.client.tick()).get()), (0, 100));
}

#[rstest]
fn a_slow_server_is_level_after_a_pause(#[values(Calls::Readings, Calls::BareTicks)] calls: Calls) {
    let mut game = Game::new(hz(1), calls, steady);
    game.play(10.0);
    game.server.set_paused(true);
    game.play(4.0);
    game.server.set_paused(false);
    game.play(20.0);
    game.take_tally();
    game.play(20.0);
    assert_eq!(game.take_tally().late, 0);
    assert!(game.server.tick().until(game.client.tick()) <= Ticks::ONE);
}

#[rstest]
fn a_wavering_scale_does_not_stop_it_catching_up(
    #[values(Calls::Readings, Calls::BareTicks)] calls: Calls,
) {
    let mut game = Game::new(hz(60), calls, steady);
    game.down = game.down.clone().outage(ms(8000)..ms(11_000));
    for turn in 0..300 {
        game.server.set_time_scale(scale([0.999, 1.0][turn % 2]));
        game.play(0.05);
    }
    assert!(game.age_of(game.shown.unwrap()) < ms(110));
    game.take_tally();
    for turn in 0..40 {
        game.server.set_time_scale(scale([0.999, 1.0][turn % 2]));
        game.play(0.05);
    }
    assert_eq!(game.take_tally().late, 0);
}

#[rstest]
fn repeated_snapshots_never_take_the_picture_back(
    #[values(false, true)] has_readings: bool,
    #[values(false, true)] is_newest_first: bool,
) {
    let (mut server, mut playout) = (clock(2), Playout::new(hz(2)));
    let mut link = steady(1).jittery(ms(8)).lossy(0.1).carrying();
    let (mut sent, mut shown) = (Vec::new(), Vec::new());
    for _ in 0..6000 {
        let ran = frame(&mut server, ms(10), &mut Stepping).ran();
        let now = server.source().now();
        if ran > Ticks::ZERO {
            sent.push(server.reading());
            let mut packet = sent[sent.len().saturating_sub(7)..].to_vec();
            if is_newest_first {
                packet.reverse();
            }
            link.send(now, packet);
        }
        for reading in link.receive(now).flatten() {
            if has_readings {
                playout.observe_reading(reading, now);
            } else {
                playout.observe(reading.tick(), now);
            }
        }
        shown.extend(playout.render_time(now));
    }
    assert!(shown.is_sorted() && shown.last().unwrap().as_secs_f64() > 58.0);
}

#[rstest]
fn a_new_round_is_believed_after_three_snapshots(#[values(1, 3, 30)] every: u64) {
    let (mut playout, mut now) = (Playout::new(hz(60)), Duration::ZERO);
    let mut send = |tick: u64| {
        now += hz(60).duration_of(Ticks::new(every));
        playout.observe(Tick::new(tick * every), now);
        playout.render_time(now).unwrap()
    };
    let old = (0..600).map(&mut send).last().unwrap();
    let eras = [0, 1, 2].map(|tick| send(tick).era() == old.era());
    assert_eq!(eras, [true, true, false]);
}
