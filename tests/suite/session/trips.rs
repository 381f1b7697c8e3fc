use rstest::rstest;
use tickwarp::prelude::*;

use super::town::{Game, Order, Player, Town};
use crate::common::*;

#[rstest]
#[case::load(|game: &mut Game| game.load(&game.save()).unwrap())]
#[case::restart(|game: &mut Game| game.restart(Town::default()))]
#[case::rewind(|game: &mut Game| { game.rewind(scale(1.0)); game.stop() })]
#[case::kill_cam(|game: &mut Game| game.seek(Tick::new(5)))]
#[case::stop(Game::stop)]
#[case::branch(Game::branch)]
#[case::step(Game::step)]
fn a_warp_does_not_outlive_what_ends_it(
    #[case] end: fn(&mut Game),
    #[values(false, true)] paused: bool,
) {
    let mut player = Player::new();
    player.game.set_time_scale(scale(2.0));
    player.game.set_paused(paused);
    player.game.warp_to(Tick::new(1 << 40), scale(1e5));
    player.frames(3);
    let status = player.game.status();
    assert_eq!(
        (status.paused, status.time_scale, status.pause_at),
        (false, scale(1e5), Some(Tick::new(1 << 40)))
    );
    end(&mut player.game);
    player.frame();
    let (status, before) = (player.game.status(), player.tick());
    assert_eq!((status.paused, status.time_scale, status.pause_at), (paused, scale(2.0), None));
    player.frames(10);
    assert!((player.tick() - before).abs_diff(if paused { 0 } else { 12 }) <= u64::from(!paused));
}

#[test]
fn a_warp_shows_the_tick_at_which_it_arrives_or_halts() {
    let mut player = Player::new();
    player.game.set_paused(true);
    player.send([Control::Event(Order::Alarm(70_000))]);
    for (target, end) in [(50_000, 50_000), (90_000, 70_001), (3, 70_001)] {
        player.game.warp_to(Tick::new(target), scale(1e5));
        player.frames(9);
        assert_eq!((player.tick(), player.game.render_time().secs_since(at(end))), (end, 0.0));
        assert!(player.game.status().paused);
    }
}

#[test]
fn no_frame_of_a_warp_a_seek_or_a_rewind_steps_for_over_25_ms() {
    let mut player = Player::slow(1000);
    let longest = |player: &mut Player, frames| {
        let work = (0..frames).map(|_| {
            let start = player.time.now() + ms(10);
            player.frame();
            player.time.now() - start
        });
        work.max().unwrap()
    };
    player.game.set_paused(true);
    player.game.warp_to(Tick::new(1000), scale(1e5));
    assert_eq!(longest(&mut player, 50), ms(25));

    player.game.seek(Tick::new(950));
    assert_eq!(longest(&mut player, 3), ms(25));
    let progress = player.game.seek_progress().unwrap();
    assert!((0.1..0.9).contains(&progress.fraction()) && !player.game.is_live());
    assert_eq!((longest(&mut player, 10), player.tick()), (ms(25), 950));

    player.game.rewind(scale(4.0));
    assert_eq!((longest(&mut player, 900), player.tick()), (ms(25), 0));
}

#[test]
fn what_is_asked_during_a_seek_begins_where_it_arrives() {
    let mut player = Player::slow(1000);
    player.game.set_paused(true);
    player.play_to(500);
    player.game.seek(Tick::new(200));
    player.frame();
    player.game.set_time_scale(scale(3.0));
    player.game.branch();
    player.game.warp_to(Tick::new(210), scale(50.0));
    assert_eq!(*player.game.held().end(), Tick::new(500));
    player.frames(30);
    assert_eq!(
        (player.tick(), player.game.held().end().get(), player.game.status().time_scale),
        (210, 210, scale(3.0))
    );
}

#[rstest]
fn a_rewind_is_even_and_has_no_cut_and_no_sound(#[values(0.1, 1.0, 50.0)] speed: f64) {
    let mut player = Player::new();
    for id in 0..60 {
        player.build(id);
        player.play_to(100 * id + 99);
    }
    player.frames(30);
    let mut last = player.game.render_time();
    player.game.rewind(scale(speed));
    for _ in 0..150 {
        player.frame();
        let at = player.game.render_time();
        let expected = (last.as_secs_f64() - 0.01 * speed).max(0.0);
        assert!((at.as_secs_f64() - expected).abs() < 1e-4 * speed, "{at} after {last}");
        assert!((player.game.world().seconds.sample(at) - at.as_secs_f64()).abs() < 1e-9);
        assert!(!at.is_cut() && at.era() == last.era());
        last = at;
    }
    assert_eq!((player.heard.len(), player.game.status().time_scale), (60, scale(speed)));
}

#[rstest]
fn a_house_that_a_rewind_has_undone_stays_gone(#[values(false, true)] built_in_a_pause: bool) {
    let mut player = Player::new();
    player.frames(20);
    player.game.set_paused(built_in_a_pause);
    player.build(1);
    player.game.set_paused(false);
    player.frames(20);
    player.game.rewind(scale(0.05));
    while player.seen() == [1] {
        player.frame();
    }
    player.game.branch();
    assert!(player.game.is_live());
    player.frames(30);
    assert_eq!((player.game.world().houses.len(), &player.heard), (0, &vec![1]));
}

#[test]
fn a_rewind_does_not_hide_what_a_loaded_save_already_had() {
    let mut player = Player::new();
    player.game.set_paused(true);
    player.build(1);
    player.game.load(&player.game.save()).unwrap();
    player.play_to(2);
    player.game.rewind(scale(0.1));
    for _ in 0..50 {
        player.frame();
        assert_eq!(player.seen(), [1]);
    }
    assert_eq!(player.tick(), 0);
}

#[test]
fn a_rewind_stands_while_it_plays_from_a_far_keyframe() {
    let mut player = Player::slow(1000);
    player.build(1);
    player.play_to(700);
    player.frames(3);
    let (before, state) = (player.game.render_time(), player.game.world().save());
    player.game.rewind(scale(2.0));
    player.frames(4);
    assert_eq!((player.game.render_time(), player.game.world().save()), (before, state));
    assert_eq!(player.game.status().achieved_time_scale, 0.0);

    player.game.branch();
    assert!(!player.game.is_live());
    while !player.game.is_live() {
        assert_eq!(player.game.render_time(), before);
        player.frame();
    }
    assert!((0.0..1.0 / 60.0).contains(&before.secs_since(player.game.time())));
    assert_eq!(player.heard, [1]);
}

/// It is paused, and its rewind plays from a far keyframe while the picture stands.
fn in_a_costly_rewind(frames: u32) -> Player {
    let mut player = Player::slow(2000);
    player.game.set_paused(true);
    player.play_to(1000);
    player.game.rewind(scale(4.0));
    player.frames(frames);
    player
}

#[rstest]
fn a_seek_that_ends_a_rewind_comes_before_what_is_asked_next(
    #[values(false, true)] branches_first: bool,
) {
    for frames in 1..40 {
        let mut player = in_a_costly_rewind(frames);
        if branches_first {
            player.game.branch();
        }
        player.game.seek(Tick::new(10));
        player.game.branch();
        player.game.step();
        player.frames(100);
        assert_eq!((player.tick(), player.game.held().end().get()), (11, 11), "after {frames}");
    }
}

#[test]
fn a_command_can_follow_the_branch_that_ends_a_costly_rewind() {
    for frames in 1..60 {
        let mut player = in_a_costly_rewind(frames);
        player.game.branch();
        assert!(player.game.is_live(), "after {frames}");
    }
}

#[rstest]
fn input_that_waits_gives_a_rewind_no_sound_and_no_move_forwards(
    #[values(0, 2000)] micros: u64,
    #[values(0, 301)] frames: u32,
) {
    let mut player = Player::slow(micros);
    player.frames(frames);
    let before = player.game.render_time();
    player.build(1);
    player.game.rewind(scale(0.1));
    player.frame();
    assert!(player.heard.is_empty() && (micros > 0 || player.game.render_time() <= before));
}

#[test]
fn a_tap_of_rewind_is_no_error_when_the_past_has_just_been_forgotten() {
    let mut player = Player::with(|_| super::town::Rules { padding: 10_000, ..Default::default() });
    player.game = player.game.with_memory(8000);
    for _ in 0..2000 {
        player.send([Control::Motion([1, 0])]);
        player.frame();
        if player.game.held().start() == player.game.held().end() {
            player.game.rewind(scale(1.0));
            player.game.stop();
        }
    }
    assert!(*player.game.held().start() > Tick::ZERO);
}

#[test]
fn a_step_makes_presses_only_of_what_is_down_when_it_runs() {
    let mut player = Player::new();
    player.frames(50);
    player.game.set_paused(true);
    player.game.step();
    player.send([Control::Motion([5, 0]), Control::Press('f'), Control::Release('f')]);
    player.frame();
    player.send([Control::Press('f')]);
    player.game.step();
    player.game.stop();
    player.play_to(60);
    assert_eq!((player.game.world().turned, player.game.world().shots), (0, 0));

    player.seek(10);
    player.send([Control::Release('f'), Control::Press('f')]);
    player.game.branch();
    player.game.step();
    player.frame();
    assert_eq!(player.game.world().shots, 1);
}
