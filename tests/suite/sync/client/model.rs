//! Every change of connection and of time, on bad links.

use fastrand::Rng;

use super::*;

fn play(seed: u64) {
    let mut dice = Rng::with_seed(seed);
    let (one_way, loss) = ([5, 40, 150, 1300][dice.usize(..4)], 0.1 * dice.f64());
    let mut game = Game::on(|way| {
        MockLink::steady(ms(one_way), 2 * seed + way).jittery(ms(15)).lossy(loss).repeating(0.2)
    });
    let (mut runs, mut stick) = (false, 0);
    for _ in 0..6 {
        // Shots since the last join must all arrive, unless another join follows.
        let (mut joins, mut owed_from) = (game.joins, game.fired.len());
        for _ in 0..dice.u8(1..5) {
            match dice.u8(..12) {
                0 => game.clock.set_paused(dice.bool()),
                1 => game.clock.set_time_scale(scale([0.1, 1.0, 4.0, 50.0][dice.usize(..4)])),
                2 => game.new_match(dice.u64(..1000).pow(3)),
                3 => _ = game.clock.set_rate(hz([10, 60, 128][dice.usize(..3)])),
                4 => {
                    game.restart_the_client();
                    (runs, stick) = (false, 0);
                }
                5 => game.server.seat = Seat::new(),
                6 => game.restart_the_server(),
                7 => game.outage(dice.bool(), dice.bool(), dice.u64(..6000)),
                8 => {
                    game.is_hidden = true;
                    game.play(dice.u64(..8000));
                    game.is_hidden = false;
                }
                _ => game.server.hero.state.place += 1000,
            }
            for _ in 0..dice.u32(..300) {
                match dice.u8(..30) {
                    0 => runs = dice.bool(),
                    1 => stick = dice.i32(-1..2),
                    2 | 3 => game.shoot(),
                    4 => game.input(Control::Motion([dice.i32(-9..9), 0])),
                    _ => {}
                }
                game.input(if runs { Control::Press('d') } else { Control::Release('d') });
                game.input(Control::Axis('x', stick));
                game.run_a_frame();
                if std::mem::replace(&mut joins, game.joins) != game.joins {
                    owed_from = game.fired.len();
                }
            }
        }
        game.clock.set_paused(false);
        game.clock.set_time_scale(scale(1.0));
        game.play(12_000 + 4 * one_way);
        assert!(game.joins > joins || game.server.shots.ends_with(&game.fired[owed_from..]));
        assert!(game.server.shots.is_sorted_by(|a, b| a < b), "{:?}", game.server.shots);
        assert!(game.heard.is_sorted_by(|a, b| a < b), "{:?}", game.heard);
        for hero in [game.client.world(), &game.server.hero] {
            assert_eq!((hero.controls.is_held(&'d'), hero.controls.axis(&'x')), (runs, stick));
        }
        let (own, view) = game.offsets();
        let most = one_way as f64 / 1000.0 + 0.5;
        assert!((0.0..most).contains(&own) && (0.0..most).contains(&view), "{own}, {view}");
    }
    game.client.release_all();
    game.play(2000 + 3 * one_way);
    assert_eq!(game.client.world().state, game.server.hero.state);
}

#[test]
fn each_shot_is_taken_at_most_once_and_the_two_ends_come_to_agree() {
    for_each_seed(20, play);
}
