use rstest::rstest;

use super::common::*;

/// Ann's steps would fill a second at `speed`.
fn room_for(speed: f64, machine: Machine) -> Room {
    let mut room = Room::with_ann(machine);
    room.restart(ANN, |machine| machine.step_cost = ms(1000).div_f64(60.0 * speed));
    room.settle();
    room
}

#[test]
fn the_host_slows_to_its_slowest_player_and_says_who() {
    let mut room = room_for(8.0, Machine::default());
    room.join(BO, 0.05);
    assert_eq!(room.host.slowed_by(), None);
    room.session().set_time_scale(scale(100.0));
    assert!((6.0..8.0).contains(&room.speed(10_000)));
    let asked = room.session().status().time_scale;
    assert_eq!((room.host.slowed_by(), asked, room.counts(ANN)), (Some(ANN), scale(100.0), (1, 0)));
    room.build(ANN, [1]);
    assert!(room.run_until(ms(600), |room| room.heard_by(ANN) == [1]).is_some());

    room.cut(ANN, true);
    room.run(ms(1200));
    assert!(room.speed(3000) > 95.0, "a silent player is not waited for");
    room.cut(ANN, false);
    room.run(ms(3000));
    assert_eq!(room.counts(ANN), (2, 0), "joining is quicker than catching up");
    room.assert_in_sync();
}

#[test]
fn no_player_holds_the_game_below_a_quarter() {
    let mut room = room_for(0.05, Machine::default());
    assert!((0.24..0.3).contains(&room.speed(30_000)));
    room.session().set_time_scale(scale(0.1));
    assert!((0.09..0.11).contains(&room.speed(10_000)));
}

#[test]
fn a_slow_watcher_is_not_waited_for() {
    let mut room = room_for(8.0, Machine::default());
    room.host.connect_watcher(ANN);
    room.settle();
    room.session().set_time_scale(scale(100.0));
    assert!(room.speed(5000) > 95.0);
    room.assert_in_sync();
}

#[rstest]
fn a_slow_player_costs_nothing_while_the_world_coasts(#[values(100.0, 100_000.0)] speed: f64) {
    let mut room = room_for(8.0, Machine { coasts: true, ..Machine::default() });
    room.session().set_time_scale(scale(speed));
    room.run(ms(1000));
    assert!(room.speed(3000) > 0.95 * speed);
    assert_eq!(room.counts(ANN), (1, 0));
}

#[test]
fn a_player_who_can_barely_step_follows_a_coasting_warp() {
    let mut room = room_for(1.5, Machine { coasts: true, ..Machine::default() });
    room.session().set_time_scale(scale(100_000.0));
    room.run(ms(2000));
    assert!(room.speed(3000) > 95_000.0);
}

#[test]
fn a_player_whose_world_is_not_ready_is_waited_for_and_joins_again() {
    let mut room = Room::with_ann(Machine::default());
    room.restart(ANN, |machine| machine.unready = 300..301);
    room.run(ms(7000));
    assert!(room.speed(1000) < 0.5 || room.counts(ANN).0 > 1);
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (2, 0));
}

#[test]
fn a_load_may_take_longer_than_a_player_may_be_silent() {
    let mut room = Room::new(Machine { load_cost: ms(15_000), ..Machine::default() });
    room.call(ANN, 0.0);
    room.run(ms(20_000));
    assert_eq!((room.counts(ANN), &room.village().players), ((1, 0), &vec![OWN, ANN]));
}

#[test]
fn a_hosts_memory_does_not_grow_with_the_game() {
    let mut room = Room::with_session(Machine::default(), |session| session.with_memory(20_000));
    room.join(ANN, 0.05);
    room.join(BO, 0.0);
    room.visitor(BO).is_running = false;
    let mut play = |rounds| {
        for _ in 0..rounds {
            room.act(ANN, Order::Say(vec![0; 500])).unwrap();
            room.run(ms(100));
        }
    };
    let _first = allocation_counter::measure(|| play(300));
    let growth = allocation_counter::measure(|| play(1200)).bytes_current;
    assert!(growth < 40_000, "{growth} bytes, for 600,000 of actions");
}
