//! One pause, one speed and one order of actions for all.

use rstest::rstest;

use super::common::*;
use super::room::Shared;

#[test]
fn a_guest_pauses_builds_in_the_pause_and_resumes() {
    let mut room = Room::with_ann(Machine::default());
    room.join(BO, 0.05);
    let obey = |room: &mut Room| {
        for _ in 0..100 {
            let wanted = room.village().wants_a_pause;
            room.session().set_paused(wanted);
            room.run(FRAME);
        }
    };
    room.act(ANN, Order::Pause(true)).unwrap();
    obey(&mut room);
    let paused_at = room.tick();
    for (player, house) in [(BO, 1), (OWN, 2), (ANN, 3)] {
        room.build(player, [house]);
        obey(&mut room);
    }
    assert_eq!(room.tick(), paused_at);
    for player in [OWN, ANN, BO] {
        assert_eq!(room.heard_by(player), [1, 2, 3]);
    }
    let drawn = room.host.session().render_time();
    assert_eq!(room.visitor(ANN).screen.last.unwrap().as_secs_f64(), drawn.as_secs_f64());

    room.act(BO, Order::Pause(false)).unwrap();
    obey(&mut room);
    assert!(room.tick() > paused_at);
    room.assert_in_sync();
    assert_eq!((room.heard_by(ANN), room.counts(ANN)), (vec![1, 2, 3], (1, 0)));
}

#[test]
fn the_hosts_action_in_a_pause_is_handled_in_the_call() {
    let mut room = Room::with_ann(Machine::default());
    room.session().set_paused(true);
    room.build(OWN, [5]);
    assert_eq!(room.houses_of(OWN), [5]);
}

#[rstest]
fn many_orders_in_a_tick_are_all_taken(
    #[values(33, 4096)] count: u32,
    #[values(0.0, 0.2)] loss: f64,
) {
    let mut room = Room::new(Machine::default());
    room.join(ANN, loss);
    for player in [OWN, ANN] {
        room.build(player, 0..count);
    }
    room.run(ms(3000));
    for player in [OWN, ANN] {
        assert_eq!(room.houses_of(player), Vec::from_iter(0..count));
    }
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (1, 0));
}

#[test]
fn every_speed_is_reached_with_the_same_lag() {
    let mut room = Room::with_ann(Machine { coasts: true, ..Machine::default() });
    for (house, speed) in (0..).zip([3.0, 100.0, 1.0, 100_000.0, 0.5, 1.0]) {
        room.session().set_time_scale(scale(speed));
        room.run(ms(500));
        assert!((room.speed(2000) / speed - 1.0).abs() < 0.04, "at {speed}");
        room.build(ANN, [house]);
        let heard = room.run_until(ms(200), |room| room.heard_by(ANN).contains(&house));
        assert!(heard.is_some(), "at {speed}");
    }
    room.assert_in_sync();
    assert_eq!((room.counts(ANN), room.visitor(ANN).screen.cuts), ((1, 0), 1));
}

#[test]
fn a_warp_from_a_pause_ends_on_its_tick_everywhere() {
    let mut room = Room::with_ann(Machine::default());
    room.session().set_paused(true);
    room.session().warp_to(Tick::new(30_000), scale(1000.0));
    room.run(ms(1500));
    let guest = &room.visitor(ANN).guest;
    assert_eq!((guest.time().tick(), guest.status().speed), (Tick::new(30_000), TimeScale::ZERO));
}

#[test]
fn guests_wait_while_the_host_looks_back_and_their_actions_wait_too() {
    let mut room = Room::with_ann(Machine::default());
    room.run(ms(2000));
    let end = room.tick();
    room.session().seek(Tick::new(end - 120));
    room.run(ms(300));
    room.build(ANN, [1]);
    room.build(OWN, [2]);
    room.run(ms(1000));
    assert_eq!(room.visitor(ANN).guest.time().tick().get(), end);
    assert!(room.village().houses.is_empty());
    room.run(ms(1500));
    assert_eq!((room.houses_of(ANN), room.houses_of(OWN)), (vec![1], vec![2]));
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (1, 0));
}

#[rstest]
#[case::load(|session: &mut Shared, save: &[u8]| session.load(save).unwrap())]
#[case::restart(|session: &mut Shared, _: &[u8]| session.restart(Village::default()))]
#[case::branch(|session: &mut Shared, _: &[u8]| { session.seek(Tick::new(3)); session.branch() })]
fn guests_join_the_hosts_new_game(#[case] change: fn(&mut Shared, &[u8])) {
    let mut room = Room::new(Machine::default());
    room.run(ms(100));
    let save = room.session().save();
    room.join(ANN, 0.0);
    room.build(ANN, [1]);
    room.run(ms(500));
    room.build(ANN, [2]);
    change(room.session(), &save);
    room.settle();
    room.build(ANN, [3]);
    room.run(ms(500));
    assert_eq!((room.houses_of(ANN), &room.village().players), (vec![3], &vec![OWN, ANN]));
    room.assert_in_sync();
    assert_eq!((room.counts(ANN), room.visitor(ANN).screen.cuts), ((2, 0), 2));
}

#[test]
fn a_branch_in_live_play_changes_nothing() {
    let mut room = Room::with_ann(Machine::default());
    room.session().branch();
    room.assert_in_sync();
    assert_eq!(room.counts(ANN), (1, 0));
}

#[test]
fn a_guest_takes_the_hosts_tick_rate() {
    let time = ManualSource::new();
    let mut room = Room::with_session(Machine::default(), |_| {
        Session::new(Village::default(), time.clone(), hz(25))
    });
    room.screen.time = time;
    room.join(ANN, 0.0);
    room.assert_in_sync();
    assert_eq!(room.visitor(ANN).guest.time().rate(), hz(25));
}

#[test]
fn a_session_that_keeps_no_past_still_tells_every_input() {
    let mut room = Room::with_session(Machine::default(), |session| session.with_memory(0));
    room.join(ANN, 0.05);
    room.session().set_time_scale(scale(1000.0));
    for round in 0..20 {
        room.build(OWN, 100 * round..100 * (round + 1));
        room.run(ms(50));
    }
    room.assert_in_sync();
    assert_eq!((room.houses_of(OWN).len(), room.counts(ANN)), (2000, (1, 0)));
}

#[test]
fn an_action_is_refused_with_its_cause() {
    let mut room = Room::new(Machine::default());
    room.call(ANN, 0.0);
    assert!(matches!(room.act(ANN, Order::Build(0)), Err(Error::NotJoined)));
    room.settle();
    room.session().seek(Tick::ZERO);
    for player in [OWN, ANN] {
        assert!(matches!(room.act(player, Order::Say(vec![0; 1200])), Err(Error::TooLarge { .. })));
        room.act(player, Order::Say(vec![0; 1090])).unwrap();
        room.build(player, 1..4096);
        assert!(matches!(room.act(player, Order::Build(0)), Err(Error::TooManyInputs { .. })));
    }
    room.run(ms(4000));
    assert_eq!((room.village().words, room.houses_of(ANN).len()), (2180, 4095));
}

#[test]
fn the_golden_replay_of_a_shared_game_plays_in_a_plain_session() {
    let path = "golden/lockstep-replay-v1.tickwarp";
    if std::env::var_os("ADD_GOLDEN").is_some() && !std::fs::exists(path).unwrap() {
        let mut room = Room::with_ann(Machine::default());
        room.build(ANN, [7]);
        room.run(ms(1000));
        std::fs::write(path, room.session().save_replay()).unwrap();
    }
    let time = ManualSource::new();
    let mut session: Shared = Session::new(Village::default(), time.clone(), hz(60));
    session.watch(&std::fs::read(path).unwrap()).unwrap();
    while !session.status().paused {
        time.advance(ms(16));
        session.advance().unwrap();
    }
    assert_eq!(
        (&session.world().players, &session.world().houses[&ANN]),
        (&vec![OWN, ANN], &vec![7])
    );
}

#[test]
fn a_host_with_no_window_can_sleep_between_its_frames() {
    let time = ManualSource::new();
    let session: Shared = Session::new(Village::default(), time.clone(), hz(60));
    let mut host = tickwarp::lockstep::Host::new(session, None);
    assert!(matches!(host.act(Order::Build(0)), Err(Error::NotAPlayer)));
    for (speed, most_frames) in [(1.0, 125), (0.0, 55), (100.0, 260)] {
        host.session_mut().set_time_scale(scale(speed));
        let (end, mut frames) = (time.now() + ms(1000), 0);
        while time.now() < end && frames <= most_frames {
            host.advance().unwrap();
            assert!(host.time_until_next_frame() <= ms(20));
            time.advance(host.time_until_next_frame());
            frames += 1;
        }
        assert!(frames <= most_frames, "at {speed}");
    }
}
