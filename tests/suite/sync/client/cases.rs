use rstest::rstest;
use tickwarp::sync::InputRefused;

use super::*;

#[rstest]
fn a_right_guess_is_never_corrected_and_no_input_is_late(#[values(5, 40, 800, 1500)] one_way: u64) {
    let mut game = Game::settled(one_way);
    let late = game.server.seat.late();
    game.input(Control::Press('d'));
    game.assert_shots_arrive();
    assert_eq!((game.joins, game.corrections, game.server.seat.late()), (1, 0, late));
    assert_eq!(game.heard, game.fired);
    assert!(game.client.status().delay.abs_diff(ms(2 * one_way)) <= ms(20));
    let frame = game.frame.unwrap();
    assert!((frame.view - frame.view_at.as_secs_f64()).abs() < 1e-9);
    assert!(
        (frame.view * 60.0 - frame.seen.tick().get() as f64 - frame.seen.fraction()).abs() < 1e-6
    );
}

#[test]
fn a_round_trip_that_is_too_long_shows_in_the_status() {
    assert!(Game::settled(2500).client.status().delay.abs_diff(ms(5000)) <= ms(20));
}

#[test]
fn before_is_the_world_of_this_frame_without_its_correction() {
    let mut game = Game::settled(40);
    game.input(Control::Press('d'));
    for knocks in 1..=12 {
        game.server.hero.state.place += 7000;
        while game.corrections < knocks {
            game.input(Control::Motion([3, 0]));
            game.run_a_frame();
        }
        let before = game.frame.clone().unwrap().before.unwrap();
        assert_eq!(game.client.world().state.place - before.state.place, 7000);
        game.play(200 + 10 * u64::from(knocks));
    }
    assert_eq!(game.corrections, 12);
}

#[rstest]
#[case::a_new_client(Game::restart_the_client)]
#[case::a_new_seat(|game: &mut Game| game.server.seat = Seat::new())]
#[case::both(|game: &mut Game| { game.restart_the_client(); game.server.seat = Seat::new() })]
#[case::a_restarted_server(Game::restart_the_server)]
#[case::a_new_match(|game: &mut Game| game.new_match(0))]
#[case::a_far_load(|game: &mut Game| game.new_match(17_000_000))]
#[case::a_rollback(|game: &mut Game| game.clock.rewind(Tick::new(5)))]
#[case::another_rate(|game: &mut Game| _ = game.clock.set_rate(hz(25)))]
fn it_joins_once_after_a_change_and_keeps_its_stick(#[case] change: fn(&mut Game)) {
    let mut game = Game::settled(40);
    for _ in 0..20 {
        game.shoot();
        game.input(Control::Axis('x', 9));
        game.play(10);
    }
    let old_packets = game.up.clone();
    change(&mut game);
    game.input(Control::Axis('x', 9));
    game.play(600);
    assert!(game.server.shots.is_sorted_by(|a, b| a < b));

    game.corrections = 0;
    for packet in { old_packets }.receive(Duration::MAX) {
        game.up.send(game.now + ms(100), packet);
    }
    game.assert_shots_arrive();
    let sticks = [game.client.world(), &game.server.hero].map(|hero| hero.controls.axis(&'x'));
    assert_eq!((game.joins, game.corrections, sticks), (2, 0, [9, 9]));
}

#[test]
fn a_new_match_takes_no_shot_of_the_old_one_and_has_the_keys_at_once() {
    let mut game = Game::settled(40);
    game.input(Control::Press('j'));
    game.play(200);
    game.shoot();
    game.play(20);
    game.new_match(game.clock.tick().get());
    game.server.seat.header(&game.clock);
    game.play(20);
    assert!(game.server.hero.controls.is_held(&'j'));
    game.play(1000);
    assert_eq!((game.server.shots.len(), game.server.hero.state.jumps), (0, 0));
}

#[rstest]
#[case::a_volley(40, 33)]
#[case::more_than_a_frame_carries(40, 500)]
fn a_long_queue_arrives_in_time(#[case] one_way: u64, #[case] count: u32) {
    let mut game = Game::settled(one_way);
    let late = game.server.seat.late();
    (0..count).for_each(|_| game.shoot());
    game.play(500);
    assert_eq!((game.server.seat.late(), &game.server.shots), (late, &game.fired));
}

#[rstest]
fn a_full_queue_arrives_in_bounded_packets(#[values(0.0, 0.2)] loss: f64) {
    let mut game = Game::on(|seed| MockLink::steady(ms(300), seed).jittery(ms(20)).lossy(loss));
    game.play(3000);
    (0..5000).for_each(|_| game.shoot());
    assert_eq!(game.client.input(Control::Event(0)), Err(InputRefused::TooMany));
    for _ in 0..300 {
        let mut link = game.up.clone();
        game.run_a_frame();
        let old = link.receive(Duration::MAX).collect::<Vec<_>>();
        let sent = game
            .up
            .clone()
            .receive(Duration::MAX)
            .filter(|packet| !old.contains(packet))
            .collect::<Vec<_>>();
        let sizes = sent
            .iter()
            .map(|packet| serde_json::json!(packet)["inputs"]["events"].as_array().unwrap().len());
        assert!(sizes.inspect(|size| assert!(*size <= 64)).sum::<usize>() <= 512);
    }
    assert_eq!((game.fired.len(), &game.server.shots), (4096, &game.fired));
}

#[test]
fn a_mouse_and_two_sticks_are_in_time_at_a_round_trip_of_3_s() {
    let mut game = Game::settled(1500);
    let late = game.server.seat.late();
    for frame in 0..1000 {
        [Control::Motion([1, 0]), Control::Axis('y', frame), Control::Axis('z', frame)]
            .into_iter()
            .for_each(|control| game.input(control));
        game.run_a_frame();
    }
    game.play(2000);
    assert_eq!(
        (game.server.hero.state.place, game.server.seat.late(), game.corrections),
        (1000, late, 0)
    );
}

#[rstest]
fn an_outage_loses_nothing_and_repeats_no_sound(
    #[values((true, false), (false, true), (true, true))] ways: (bool, bool),
    #[values(40, 1500)] one_way: u64,
) {
    let mut game = Game::settled(one_way);
    game.outage(ways.0, ways.1, 2000);
    for _ in 0..100 {
        game.shoot();
        game.play(50);
    }
    game.play(6000);
    assert_eq!((game.joins, &game.server.shots, &game.heard), (1, &game.fired, &game.fired));
}

#[test]
fn a_busy_player_is_taken_again_soon_after_an_outage() {
    let mut game = Game::settled(40);
    game.outage(true, false, 2000);
    for _ in 0..300 {
        (0..5).for_each(|_| game.shoot());
        game.run_a_frame();
    }
    assert!(game.fired.len() - game.server.shots.len() < 100);
}

#[test]
fn a_dead_servers_late_snapshots_are_not_believed() {
    let mut game = Game::settled(40);
    game.play(9000);
    let late = [(); 2].map(|()| {
        (0..5).for_each(|_| game.serve());
        game.server.seat.header(&game.clock)
    });
    game.restart_the_server();
    game.play(500);
    assert_eq!(late.map(|header| game.client.receive(header, 0.0, |_| {})), [false; 2]);
}

#[test]
fn sending_before_the_frame_makes_no_input_late() {
    let mut game = Game::on(|seed| MockLink::steady(ms(40), seed));
    let mut late = 0;
    for frame in 0..300 {
        (0..3).for_each(|_| game.serve());
        while let Some(packet) = game.client.poll_transmit() {
            game.up.send(game.now, packet);
        }
        for (header, _) in game.down.receive(game.now) {
            game.client.receive(header, 0.0, |_| {});
        }
        game.shoot();
        game.client.advance();
        late = if frame == 100 { game.server.seat.late() } else { late };
    }
    assert!(game.server.seat.late() == late && game.server.shots.len() > 280);
}

#[test]
fn a_silent_players_keys_are_let_go_and_held_again_with_no_press() {
    let mut game = Game::settled(40);
    [Control::Press('j'), Control::Press('d'), Control::Axis('x', 4)]
        .into_iter()
        .for_each(|control| game.input(control));
    game.play(300);
    let held = |game: &Game| {
        let Hero { controls, state, .. } = &game.server.hero;
        (controls.is_held(&'j'), controls.is_held(&'d'), controls.axis(&'x'), state.jumps)
    };
    game.outage(true, false, 2000);
    game.play(900);
    assert_eq!((held(&game), game.server.seat.is_silent()), ((true, true, 4, 1), false));
    game.input(Control::Release('d'));
    game.play(300);
    assert_eq!((held(&game), game.server.seat.is_silent()), ((false, false, 0, 1), true));
    game.play(1000);
    assert_eq!(held(&game), (true, false, 4, 1));
}

#[rstest]
fn a_hidden_tab_is_level_within_half_a_second(
    #[values(300, 1000, 2900, 3200, 30_000, 300_000)] millis: u64,
    #[values(false, true)] keeps_packets: bool,
) {
    let mut game = Game::settled(40);
    game.input(Control::Press('d'));
    game.play(500);
    let usual = game.offsets();
    game.is_hidden = true;
    game.play(millis);
    if !keeps_packets {
        game.down.receive(game.now).count();
    }
    game.is_hidden = false;
    game.play(500);
    let (own, view) = game.offsets();
    assert!(
        (own - usual.0).abs() < 0.03 && (view - usual.1).abs() < 0.03,
        "{own}, {view} and {usual:?}"
    );
    assert!(game.server.hero.controls.is_held(&'d') && (millis < 4000 || game.joins == 2));
    game.assert_shots_arrive();
}

#[test]
fn nothing_is_fired_in_a_pause_or_before_the_join() {
    let mut game = Game::on(|seed| MockLink::steady(ms(40), seed));
    assert_eq!(game.client.input(Control::Event(0)), Err(InputRefused::NotJoined));
    game.input(Control::Press('j'));
    game.play(2000);
    assert!(game.server.hero.controls.is_held(&'j'));

    game.clock.set_paused(true);
    game.play(150);
    for _ in 0..25 {
        assert_eq!(game.client.input(Control::Event(0)), Err(InputRefused::Paused));
        [Control::Release('j'), Control::Motion([5, 0]), Control::Press('j')]
            .into_iter()
            .for_each(|control| game.input(control));
        game.play(50);
    }
    game.input(Control::Press('w'));
    game.clock.set_paused(false);
    game.play(1000);
    assert_eq!((game.server.hero.state, game.server.shots.len()), (State::default(), 0));
    assert!(game.server.hero.controls.is_held(&'w') && game.joins == 1);
}

#[rstest]
fn it_follows_a_warp_with_no_join(#[values(3.0, 100.0, 100_000.0)] speed: f64) {
    let mut game = Game::settled(40);
    game.clock.set_time_scale(scale(speed));
    game.assert_shots_arrive();
    game.clock.set_time_scale(scale(1.0));
    game.assert_shots_arrive();
    assert_eq!(game.joins, 1);
}

#[test]
fn it_says_which_snapshots_it_has_used() {
    let mut game = Game::settled(40);
    let headers = [(); 2].map(|()| {
        game.clock.source().advance(ms(20));
        game.clock.advance(&mut game.server);
        game.server.seat.header(&game.clock)
    });
    let used = [1, 1, 0].map(|which| game.client.receive(headers[which], 0.0, |_| {}));
    assert_eq!(used, [true, false, false]);
}

#[test]
fn a_steady_frame_allocates_only_its_packets() {
    #[derive(Clone, Default, PartialEq)]
    struct Sum(i64);
    impl InputHandler<Control<()>> for Sum {
        fn handle(&mut self, _: Input<Control<()>>, _: &mut Step) {
            self.0 += 1;
        }
    }
    impl FixedStepper for Sum {
        fn step(&mut self, _: &mut Step) {}
    }

    let (mut clock, mut seat, mut sum) = (clock(60), Seat::new(), Sum(0));
    let mut client = Client::new(Sum(0), clock.source().clone());
    let mut play = || {
        let mut packets = 0;
        for frame in 0..1000 {
            clock.source().advance(FRAME);
            clock.advance(&mut step_fn(|step| {
                while let Some(input) = seat.pop_due(step.tick()) {
                    sum.handle(input, step);
                }
            }));
            if frame % 5 == 0 {
                client.receive(seat.header(&clock), 0.0, |own| own.0 = sum.0);
            }
            client.input(Control::Motion([1, 0])).unwrap();
            client.advance();
            while let Some(packet) = client.poll_transmit() {
                seat.receive(packet, &clock);
                packets += 1;
            }
        }
        packets
    };
    play();
    let mut packets = 0;
    let allocations = allocation_counter::measure(|| packets = play()).count_total;
    assert!(allocations <= packets, "{allocations} for {packets} packets");
}

#[test]
fn a_world_that_halts_keeps_up() {
    #[derive(Clone, PartialEq)]
    struct Halting;
    impl InputHandler<Control<()>> for Halting {
        fn handle(&mut self, _: Input<Control<()>>, _: &mut Step) {}
    }
    impl FixedStepper for Halting {
        fn step(&mut self, step: &mut Step) {
            step.halt();
        }
    }

    let (mut clock, mut seat) = (clock(1000), Seat::new());
    let mut client = Client::new(Halting, clock.source().clone());
    let ahead = (0..100).map(|_| {
        frame(&mut clock, FRAME, &mut Stepping);
        client.receive(seat.header(&clock), 0.0, |_| {});
        let own_at = client.advance().unwrap().own_at;
        std::iter::from_fn(|| client.poll_transmit())
            .for_each(|packet| seat.receive(packet, &clock));
        own_at.secs_after(clock.render_time())
    });
    assert!(ahead.collect::<Vec<_>>()[20..].iter().all(|secs| *secs >= 0.0));
}
