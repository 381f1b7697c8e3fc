use rstest::rstest;
use tickwarp::lockstep::Host;

use super::common::*;

#[rstest]
fn a_late_joiner_plays_on_in_sync(
    #[values(0.0, 1.0, 100.0)] speed: f64,
    #[values(0.0, 0.05)] loss: f64,
) {
    let mut room = Room::with_ann(Machine { ballast: 300_000, ..Machine::default() });
    room.session().set_time_scale(scale(speed));
    room.call(BO, loss);
    let mut progress = vec![0.0];
    for house in 0..40 {
        room.build(ANN, [house]);
        room.run(ms(50));
        if let Phase::Joining { progress: now } = room.visitor(BO).guest.status().phase {
            progress.push(now);
        }
    }
    assert!(progress.is_sorted() && progress.iter().any(|share| (0.4..0.7).contains(share)));
    assert_eq!(room.village().players, [OWN, ANN, BO]);
    room.assert_in_sync();
    assert_eq!((room.counts(ANN), room.counts(BO)), ((1, 0), (1, 0)));
    assert_eq!(room.visitor(BO).guest.status().player, Some(BO));
}

#[test]
fn a_player_who_is_disconnected_is_out_until_connected() {
    let mut room = Room::with_ann(Machine::default());
    room.join(BO, 0.05);
    room.build(BO, [1]);
    room.host.disconnect(BO);
    room.run(ms(2000));
    assert_eq!(room.village().players, [OWN, ANN]);
    assert!(matches!(room.errors[..], [Error::NotConnected { guest: 2, .. }, ..]));

    room.host.connect(BO);
    room.settle();
    room.build(BO, [2]);
    room.assert_in_sync();
    assert_eq!((room.houses_of(BO), room.counts(ANN)), (vec![2], (1, 0)));
}

#[rstest]
fn actions_wait_through_silence(#[values(500, 5000, 60_000)] millis: u64) {
    let mut room = Room::with_ann(Machine::default());
    room.build(ANN, [1]);
    room.run(ms(20));
    room.cut(ANN, true);
    room.build(ANN, [2]);
    assert!((room.speed(millis) - 1.0).abs() < 0.05);
    assert_eq!(room.village().players.contains(&ANN), millis < 10_000);
    assert!(room.visitor(ANN).guest.status().silence > ms(millis - 100));
    room.build(ANN, [3]);
    room.cut(ANN, false);
    room.settle();
    assert_eq!((room.houses_of(ANN), &room.village().players), (vec![1, 2, 3], &vec![OWN, ANN]));
    room.assert_in_sync();
}

#[rstest]
fn a_new_process_takes_the_place_of_the_old(#[values(0, 2000, 15_000)] millis: u64) {
    let mut room = Room::with_ann(Machine::default());
    room.build(ANN, [1]);
    room.run(ms(500));
    let old_packet = room.visitor(ANN).up.last.clone();
    room.visitor(ANN).is_running = false;
    room.run(ms(millis));
    room.restart(ANN, |_| {});
    room.settle();
    for house in 2..6 {
        room.host.receive(ANN, &old_packet).unwrap();
        room.build(ANN, [house]);
        room.run(ms(100));
    }
    room.assert_in_sync();
    assert_eq!((room.houses_of(ANN), room.counts(ANN)), (vec![1, 2, 3, 4, 5], (1, 0)));
}

#[test]
fn guests_come_back_to_a_restarted_host() {
    let mut room = Room::with_ann(Machine::default());
    let save = room.session().save();
    room.run(ms(3000));
    let old_packet = room.visitor(ANN).down.last.clone();
    let mut session = Session::new(Village::default(), room.screen.time.clone(), hz(60));
    session.load(&save).unwrap();
    room.host = Host::new(session, Some(OWN));
    room.host.connect(ANN);
    room.settle();
    room.visitor(ANN).guest.receive(&old_packet).unwrap();
    room.build(ANN, [1]);
    room.assert_in_sync();
    assert_eq!((room.houses_of(ANN), room.counts(ANN)), (vec![1], (2, 0)));
}

#[test]
fn a_watcher_follows_and_cannot_act() {
    let mut room = Room::new(Machine::default());
    room.call(ANN, 0.0);
    room.host.connect_watcher(ANN);
    room.settle();
    assert!(matches!(room.act(ANN, Order::Build(0)), Err(Error::NotAPlayer)));
    room.build(OWN, [1]);
    room.assert_in_sync();
    assert_eq!((room.heard_by(ANN), &room.village().players), (vec![1], &vec![OWN]));
}

#[test]
fn a_desync_heals_and_names_its_field() {
    let mut room = Room::with_ann(Machine::default());
    room.restart(ANN, |machine| machine.glitch = 300..301);
    room.settle();
    for house in 0..60 {
        room.build(ANN, [house]);
        room.run(ms(100));
    }
    room.assert_in_sync();
    assert_eq!((room.counts(ANN), room.houses_of(ANN)), ((2, 1), Vec::from_iter(0..60)));
    assert_eq!(room.heard_by(ANN), Vec::from_iter(0..60));
    let desync = room.visitor(ANN).guest.take_desync().unwrap();
    assert_eq!(desync.own.rent, desync.host.rent + 1);
    let diff = tickwarp::testing::diff(&desync.own, &desync.host).unwrap_err().to_string();
    assert!(diff.contains("rent") && !diff.contains("history"), "{diff}");
}

#[rstest]
fn a_guest_that_keeps_differing_joins_less_and_less_often(#[values(0, 60)] digest_millis: u64) {
    let mut room = Room::with_ann(Machine { digest_cost: ms(digest_millis), ..Machine::default() });
    room.restart(ANN, |machine| machine.glitch = 0..u64::MAX);
    let [first, second] = [(); 2].map(|()| {
        room.run(ms(60_000));
        room.counts(ANN).0
    });
    assert!((4..10).contains(&first) && second - first <= 2, "{first}, {second}");
    assert_eq!(room.village().players, [OWN, ANN]);
}

#[rstest]
#[case(Phase::SaveRefused("a mod is missing".into()), 0)]
#[case(Phase::SaveTooLarge, 64_000_001)]
fn a_guest_that_cannot_join_says_why_and_stops_asking(
    #[case] phase: Phase,
    #[case] ballast: usize,
) {
    let mut room = Room::new(Machine { ballast, ..Machine::default() });
    room.call(ANN, 0.05);
    room.restart(ANN, |machine| machine.refuses_saves = ballast == 0);
    room.run(ms(2000));
    let bytes = |room: &mut Room| room.visitor(ANN).up.bytes + room.visitor(ANN).down.bytes;
    let before = bytes(&mut room);
    room.run(ms(20_000));
    assert_eq!((room.visitor(ANN).guest.status().phase, bytes(&mut room)), (phase, before));
    assert_eq!(room.village().players, [OWN]);
    assert_eq!(matches!(room.errors[..], [Error::TooLarge { .. }]), ballast > 0);

    room.session().restart(Village::default());
    room.run(ms(2000));
    assert_eq!(room.all_play(), ballast > 0);
}

#[test]
fn a_guest_that_has_given_up_tries_a_host_that_connects_it_anew() {
    let mut room = Room::new(Machine { ballast: 64_000_001, ..Machine::default() });
    room.call(ANN, 0.05);
    room.run(ms(15_000));
    room.host = Host::new(Session::new(Village::default(), room.screen.time.clone(), hz(60)), None);
    room.host.connect(ANN);
    room.settle();
    assert_eq!(room.village().players, [ANN]);
}
